package session

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzToken(f *testing.F) {
	s := newSigner([]byte("key"))
	issued := s.sign("ana", Claims{Run: 4, Match: 1, Slot: 2, Serial: 3, issuedAt: 1000, expiresAt: 2000})
	f.Add("ana", issued.secret)
	f.Add("ben", issued.secret)
	f.Add("ana", issued.secret[:64])
	f.Add("ana", issued.secret+"AAAA")
	f.Add("", "")
	f.Fuzz(func(t *testing.T, player, secret string) {
		read, valid := s.verify(player, secret)
		unwrapped := strings.NewReplacer("\r", "", "\n", "").Replace(secret) // base64 allows line breaks
		require.Equal(t, player == "ana" && unwrapped == issued.secret, valid)
		if valid {
			require.Equal(t, issued.Claims, read.Claims)
		} else {
			require.Zero(t, read.Claims)
		}
	})
}
