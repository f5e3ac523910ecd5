package console_test

import (
	"net/http"
	"net/netip"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/app/phone"
	"github.com/rejoin-console/rejoin/backend/settings"
)

// invite opens the switch with a second loopback address in place of the local network, and follows its link.
func invite(t *testing.T, c *consoletest.Console) consoletest.Client {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has a second loopback address")
	}
	c.API.Phone.Addresses = func() ([]netip.Addr, error) { return []netip.Addr{netip.MustParseAddr("127.0.0.2")}, nil }
	invitation := consoletest.Call[phone.Invitation](c.Client, "PUT /phone", `{"open": true}`)
	require.Len(t, invitation.Links, 1)
	assert.WithinDuration(t, time.Now().Add(8*time.Hour), invitation.ExpiresAt, time.Minute)
	base, key, _ := strings.Cut(invitation.Links[0], "/#key=")
	require.Contains(t, base, "127.0.0.2")
	return consoletest.Client{TB: t, Base: base, Key: key}
}

func TestAPhoneIsATesterFromItsLinkUntilTheEnd(t *testing.T) {
	t.Parallel()
	for ending, end := range map[string]func(*consoletest.Console, settings.Key){
		"switched off": func(c *consoletest.Console, _ settings.Key) {
			consoletest.Call[any](c.Client, "PUT /phone", `{"open": false}`)
		},
		"revoked": func(c *consoletest.Console, key settings.Key) {
			consoletest.Call[any](c.Client, "DELETE /keys/"+key.Name, nil)
		},
		"expired": func(c *consoletest.Console, _ settings.Key) {
			require.NoError(c.TB, c.Store.Exec(c.TB.Context(), "UPDATE keys SET expires_at = expires_at - ?",
				(8*time.Hour).Milliseconds()))
		},
	} {
		t.Run(ending, func(t *testing.T) {
			t.Parallel()
			c := consoletest.Start(t)
			tester := invite(t, c)
			assert.Equal(t, tester, invite(t, c), "a second press keeps the link")
			me := consoletest.Call[settings.Key](tester, "GET /me", nil)
			assert.Equal(t, settings.Tester, me.Role)
			assert.Equal(t, http.StatusForbidden, tester.Do("GET /phone", nil).Status)
			assert.Equal(t, http.StatusUnauthorized, consoletest.Client{TB: t, Base: tester.Base}.Do("GET /me", nil).Status)
			live, _, err := websocket.DefaultDialer.Dial("ws"+strings.TrimPrefix(tester.Base, "http")+"/api/v1/sources/sim/live",
				http.Header{"Authorization": {"Bearer " + tester.Key}})
			require.NoError(t, err)
			defer live.Close()

			end(c, me)
			require.NoError(t, live.SetReadDeadline(time.Now().Add(consoletest.Patience)))
			for err == nil {
				_, _, err = live.ReadMessage()
			}
			assert.NotContains(t, err.Error(), "timeout", "Live is closed")
			consoletest.Until(t, "the link is withdrawn", func() bool {
				return len(consoletest.Call[phone.Invitation](c.Client, "GET /phone", nil).Links) == 0
			})
			assert.Equal(t, http.StatusUnauthorized, consoletest.Client{TB: t, Base: c.URL, Key: tester.Key}.Do("GET /me", nil).Status)
			_, err = http.Get(tester.Base + "/healthz")
			require.Error(t, err, "nothing listens for phones")

			again := invite(t, c)
			assert.NotEqual(t, tester.Key, again.Key)
			assert.Equal(t, http.StatusOK, again.Do("GET /me", nil).Status)
		})
	}
}
