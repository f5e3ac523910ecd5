package inbox

import (
	"context"
	"crypto/sha256"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// leaseLength is how long a process trusts a key that it has looked up. A
// revocation waits as long, so that no process trusts the key once it returns.
const leaseLength = 50 * time.Millisecond

type lease struct {
	key   Key
	until time.Time
}

// KeyOf returns the valid key that has a secret, or reconnect.ErrNotFound.
func (in *Inbox) KeyOf(ctx context.Context, secret string) (Key, error) {
	hash, now := [sha256.Size]byte(hashOf(secret)), time.Now()
	if held, ok := in.leases.Load(hash); ok && now.Before(held.(lease).until) {
		return held.(lease).key, nil
	}
	found, err := collect(ctx, in.readers, keyFields, selectValidKeys+"AND hash = ?", now.UnixMilli(), hash[:])
	if err != nil {
		return Key{}, err
	}
	if len(found) == 0 {
		in.leases.Delete(hash)
		return Key{}, reconnect.Errorf(reconnect.ErrNotFound, "no valid key has this secret")
	}
	key, until := found[0], now.Add(leaseLength)
	if key.ExpiresAt.IsZero() || key.ExpiresAt.After(until) {
		in.leases.Store(hash, lease{key, until})
	}
	return key, nil
}
