package inbox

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
func (in *Inbox) AddKey(ctx context.Context, key Key) (string, error) {
	if err := key.validate(); err != nil {
		return "", err
	}
	if key.Source != "" {
		if _, err := in.EnsureSource(ctx, key.Source); err != nil {
			return "", err
		}
	}
	secret, now := NewSecret(), time.Now().UnixMilli()
	expires := sql.Null[int64]{V: key.ExpiresAt.UnixMilli(), Valid: !key.ExpiresAt.IsZero()}
	err := in.write(ctx, func(tx *sql.Tx) error {
		if _, err := tx.Exec("DELETE FROM keys WHERE expires_at <= ?", now); err != nil {
			return err
		}
		result, err := tx.Exec("INSERT OR IGNORE INTO keys VALUES (?, ?, ?, ?, ?, ?)",
			key.Name, hashOf(secret), key.Role, key.Source, now, expires)
		return changedOr(result, err, reconnect.Errorf(reconnect.ErrConflict, "there is already a key named %q", key.Name))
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
	return []any{&k.Name, &k.Role, &k.Source, fromMillis{&k.CreatedAt}, fromMillis{&k.ExpiresAt}}
}

// Keys lists the valid keys by name.
func (in *Inbox) Keys(ctx context.Context) ([]Key, error) {
	return collect(ctx, in.readers, keyFields, selectValidKeys+"ORDER BY name", time.Now().UnixMilli())
}

// RevokeKey ends a key for good, in every process.
func (in *Inbox) RevokeKey(ctx context.Context, name string) error {
	err := in.write(ctx, func(tx *sql.Tx) error {
		result, err := tx.Exec("DELETE FROM keys WHERE name = ?", name)
		return changedOr(result, err, reconnect.Errorf(reconnect.ErrNotFound, "there is no key named %.80q", name))
	})
	if err == nil {
		time.Sleep(leaseLength)
	}
	return err
}

// hashOf needs no salt or stretching: a secret is 130 random bits.
func hashOf(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

// changedOr gives unchanged when a statement succeeded but touched no row.
func changedOr(result sql.Result, err, unchanged error) error {
	if err != nil {
		return err
	}
	rows, err := result.RowsAffected()
	if err == nil && rows == 0 {
		return unchanged
	}
	return err
}
