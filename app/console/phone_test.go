package console_test

import (
	"net/http"
	"net/netip"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/app/phone"
)

func TestThePhoneSwitchLetsATesterInAndOut(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has a second loopback address to stand for the local network")
	}
	c := consoletest.Start(t)
	c.API.Phone.Addresses = func() ([]netip.Addr, error) { return []netip.Addr{netip.MustParseAddr("127.0.0.2")}, nil }

	links := consoletest.Call[phone.Invitation](c.Client, "PUT /phone", `{"open": true}`).Links
	require.Len(t, links, 1)
	base, key, _ := strings.Cut(links[0], "/#key=")
	assert.Contains(t, base, "127.0.0.2")
	assert.Equal(t, http.StatusUnauthorized, consoletest.Client{TB: t, Base: base}.Do("GET /me", nil).Status)
	assert.Contains(t, consoletest.Client{TB: t, Base: base, Key: key}.Do("GET /me", nil).Body, `"role":"tester"`)

	assert.Empty(t, consoletest.Call[phone.Invitation](c.Client, "PUT /phone", `{"open": false}`).Links)
	assert.Equal(t, http.StatusUnauthorized, consoletest.Client{TB: t, Base: c.URL, Key: key}.Do("GET /me", nil).Status)
	_, err := http.Get(base + "/healthz")
	assert.Error(t, err)
}
