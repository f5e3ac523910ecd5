package session

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"hash"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Claims are what a token says. The player's name is signed along with them.
type Claims struct {
	Run    int64 // names the run of the server. A restart loses every match, and keeps the key
	Match  int   // the match's number
	Epoch  int   // how often that match's server had crashed
	Slot   int
	Serial int // counts the slot's tokens from 1

	issuedAt, expiresAt int64 // Unix milliseconds
}

const claimsSize = 7 * 8

type token struct {
	Claims
	secret string
}

// grant is as much of a token as must be kept once a newer one may exist.
type grant struct {
	serial int
	secret string
}

func (t token) grant() grant { return grant{t.Serial, t.secret} }

func (t token) describe() reconnect.Token {
	described := reconnect.Token{Fingerprint: reconnect.Fingerprint(t.secret)}
	if t.Serial != 0 {
		described.IssuedAt, described.ExpiresAt = time.UnixMilli(t.issuedAt).UTC(), time.UnixMilli(t.expiresAt).UTC()
	}
	return described
}

type signer struct{ mac hash.Hash }

func newSigner(key []byte) signer { return signer{hmac.New(sha256.New, key)} }

func (s signer) sign(player string, claims Claims) token {
	signed := make([]byte, 0, claimsSize+sha256.Size)
	for _, field := range [...]int64{
		int64(claims.Match), int64(claims.Epoch), int64(claims.Slot), int64(claims.Serial),
		claims.issuedAt, claims.expiresAt, claims.Run,
	} {
		signed = binary.BigEndian.AppendUint64(signed, uint64(field))
	}
	return token{claims, base64.RawURLEncoding.EncodeToString(s.appendMAC(signed, player))}
}

// verify gives a token with no claims unless this signer made it for the player.
func (s signer) verify(player, secret string) (token, bool) {
	signed, err := base64.RawURLEncoding.Strict().DecodeString(secret)
	if err != nil || len(signed) < claimsSize || !hmac.Equal(signed, s.appendMAC(signed[:claimsSize:claimsSize], player)) {
		return token{secret: secret}, false
	}
	field := func(i int) int64 { return int64(binary.BigEndian.Uint64(signed[8*i:])) }
	return token{Claims{
		Match: int(field(0)), Epoch: int(field(1)), Slot: int(field(2)), Serial: int(field(3)),
		issuedAt: field(4), expiresAt: field(5), Run: field(6),
	}, secret}, true
}

func (s signer) appendMAC(claims []byte, player string) []byte {
	s.mac.Reset()
	s.mac.Write(claims)
	s.mac.Write([]byte(player))
	return s.mac.Sum(claims)
}
