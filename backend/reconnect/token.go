package reconnect

import (
	"crypto/sha256"
	"encoding/hex"
	"time"
)

// Token describes a resume token. It has no field for the secret itself, so
// nothing built from this vocabulary can store, log or show one.
type Token struct {
	Fingerprint string    `json:"fingerprint,omitempty" doc:"First 16 hex digits of the token's SHA-256."`
	IssuedAt    time.Time `json:"issued_at,omitzero" required:"false"`
	ExpiresAt   time.Time `json:"expires_at,omitzero" required:"false"`
}

// Fingerprint names a secret without revealing it.
func Fingerprint(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:8])
}
