package settings

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/store"
)

// Role says what a key may do.
type Role string

// The roles.
const (
	Admin    Role = "admin"
	Operator Role = "operator" // a tester who may also change policy
	Tester   Role = "tester"   // looks, injects faults, runs scenarios, triages
	Viewer   Role = "viewer"
	Server   Role = "server"   // sends events to one source and reads its policy
	Reporter Role = "reporter" // files reports to one source; ships inside games, so it is public
)

// Roles lists every role.
var Roles = []Role{Admin, Operator, Tester, Viewer, Server, Reporter}

// OwnerName stands in the history for whoever owns the data folder. No key may take it.
const OwnerName = "owner"

var keyName = regexp.MustCompile(`^[\p{L}\p{N}][\p{L}\p{N} ._@-]{0,63}$`)

// Key is a named right of access. Its secret is kept only as a hash.
type Key struct {
	Name      string    `json:"name"`
	Role      Role      `json:"role" enum:"admin,operator,tester,viewer,server,reporter"`
	Source    string    `json:"source,omitempty" doc:"The one source that a server or reporter key is for."`
	CreatedAt time.Time `json:"created_at"`
	ExpiresAt time.Time `json:"expires_at,omitzero" required:"false"`
}

// NewSecret makes a secret of word characters only, as a Sentry DSN demands.
func NewSecret() string {
	return "rj_" + strings.ToLower(rand.Text())
}

// AddKey stores a key and returns its secret. Its source is made if it is new.
func (s *Settings) AddKey(ctx context.Context, key Key) (string, error) {
	if err := key.validate(); err != nil {
		return "", err
	}
	if key.Source != "" {
		if _, err := s.EnsureSource(ctx, key.Source); err != nil {
			return "", err
		}
	}
	secret, now := NewSecret(), time.Now().UnixMilli()
	expires := sql.Null[int64]{V: key.ExpiresAt.UnixMilli(), Valid: !key.ExpiresAt.IsZero()}
	err := s.db.Write(ctx, func(tx *store.Tx) error {
		if err := tx.Exec("DELETE FROM keys WHERE expires_at <= ?", now); err != nil {
			return err
		}
		taken := reconnect.Errorf(reconnect.ErrConflict, "there is already a key named %q", key.Name)
		return changeOr(tx, taken, "INSERT OR IGNORE INTO keys VALUES (?, ?, ?, ?, ?, ?)",
			key.Name, hashOf(secret), key.Role, key.Source, now, expires)
	})
	if err != nil {
		return "", err
	}
	return secret, nil
}

func (k Key) validate() error {
	bound := k.Role == Server || k.Role == Reporter
	switch {
	case !keyName.MatchString(k.Name):
		return reconnect.Errorf(reconnect.ErrInvalid, "%.80q cannot name a key: use up to 64 letters, digits, spaces and . _ @ -", k.Name)
	case strings.EqualFold(k.Name, OwnerName):
		return reconnect.Errorf(reconnect.ErrInvalid, "the name %q is kept for the sign-in link", OwnerName)
	case !slices.Contains(Roles, k.Role):
		return reconnect.Errorf(reconnect.ErrInvalid, "there is no role %.80q; choose from %v", k.Role, Roles)
	case bound && k.Source == "":
		return reconnect.Errorf(reconnect.ErrInvalid, "a %s key is for one source: name it", k.Role)
	case !bound && k.Source != "":
		return reconnect.Errorf(reconnect.ErrInvalid, "the role %s covers every source; only server and reporter keys name one", k.Role)
	}
	return nil
}

const selectValidKeys = "SELECT name, role, source, created_at, expires_at FROM keys WHERE (expires_at IS NULL OR expires_at > ?) "

func keyFields(k *Key) []any {
	return []any{&k.Name, &k.Role, &k.Source, store.Millis(&k.CreatedAt), store.Millis(&k.ExpiresAt)}
}

// Keys lists the valid keys by name.
func (s *Settings) Keys(ctx context.Context) ([]Key, error) {
	return store.All(s.db.Reader(ctx), keyFields, selectValidKeys+"ORDER BY name", time.Now().UnixMilli())
}

// KeyOf returns the valid key that has a secret, or reconnect.ErrNotFound.
func (s *Settings) KeyOf(ctx context.Context, secret string) (Key, error) {
	// The query is so quick that watching for its cancellation would cost more than it does.
	reader := s.db.Reader(context.WithoutCancel(ctx))
	key, found, err := store.One(reader, keyFields, selectValidKeys+"AND hash = ?", time.Now().UnixMilli(), hashOf(secret))
	if err == nil && !found {
		err = reconnect.Errorf(reconnect.ErrNotFound, "no valid key has this secret")
	}
	return key, err
}

// RevokeKey ends a key for good, in every process.
func (s *Settings) RevokeKey(ctx context.Context, name string) error {
	missing := reconnect.Errorf(reconnect.ErrNotFound, "there is no key named %.80q", name)
	return s.db.Write(ctx, func(tx *store.Tx) error { return changeOr(tx, missing, "DELETE FROM keys WHERE name = ?", name) })
}

// hashOf needs no salt or stretching: a secret is 130 random bits.
func hashOf(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}
