package load_test

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console/consoletest"
)

const shortScenario = `{"yaml":"steps: [{at: 1s, player: ana, fault: cut}]"}`

// timeStudio runs what reads neither reports nor large scenarios, in a console
// that has nine sources, keys, policies, cases, devices and actions for each
// step of size, and a tap.
func timeStudio(b *testing.B, w *stopwatch, size int) {
	b.Helper()
	data, sim := b.TempDir(), freeAddress(b)
	c := caller{w, serve(b, data, "--bots", "0", "--sim-listen", sim)}
	c.must("POST /sources", `{"name":"game"}`)
	tap := c.call("PUT /sources/{source}/tap", `{"protocol":"rejoin","upstream":"ws://`+sim+`"}`, "game").Get("url").Str
	leave := w.playBot(b, data, tap)
	consoletest.Until(b, "the bot plays", func() bool { return c.total("/sources/game/players?status=connected") == 1 })
	match := c.must("GET /sources/sim/players", nil).Get("items.0.match").Str

	for i := range 9 * size {
		c.must("POST /sources", fmt.Sprintf(`{"name":"s%d"}`, i))
		c.must("POST /keys", fmt.Sprintf(`{"name":"k%d","role":"viewer"}`, i))
		c.must("PATCH /sources/sim/policy", fmt.Sprintf(`{"grace_ms":%d}`, 31_000+i))
		c.must("POST /lab/cases", shortScenario)
		c.must(fmt.Sprintf("PUT /sources/game/devices/192.0.%d.%d", i/256, i%256), `{"name":"a phone"}`)
		c.must("PUT /sources/sim/matches/"+match+"/bugs", `{"bugs":[]}`)
	}
	c.timeLists()
	c.timeSettings()
	c.call("PUT /sources/sim/matches/{match}/bugs", `{"bugs":[]}`, match)
	c.call("POST /sources/{source}/checklists", `{"player":"ana"}`, "game")
	c.call("GET /sources/{source}/checklists", nil, "game")
	c.time("POST /sources/{source}/checklists/continue, refused", func() {
		refused := c.Do("POST /sources/game/checklists/continue", `{"player":"ana","as":"nobody"}`)
		require.Contains(b, refused.Body, "nobody")
	})
	c.call("DELETE /sources/{source}/checklists?player=ana", nil, "game")
	lag := c.call("POST /sources/{source}/faults", `{"player":"ana","fault":"lag","delay_ms":10,"for_ms":600000}`, "sim")
	c.call("GET /sources/{source}/faults/{id}", nil, "sim", lag.Get("id").Str)
	c.call("POST /sources/{source}/faults/{id}/cancel", nil, "sim", lag.Get("id").Str)
	c.call("POST /sources/sim/free-name", `{"player":"mira"}`)
	c.exchange("GET /sources/sim/play", "/sources/sim/play?player=ben", `{"type":"join"}`, "welcome")
	c.call("POST /lab/results", nil)
	c.call("POST /lab/performances", shortScenario)
	leave()
	c.call("DELETE /sources/{source}/tap", nil, "game")

	w.run(b, data, "key add extra --role viewer")
	w.run(b, data, "key list")
	w.run(b, data, "key revoke extra")
	w.run(b, data, "openapi")
	w.run(b, data, "init", filepath.Join(b.TempDir(), "rejoin.yaml"))
	w.run(b, data, "explore --runs", fmt.Sprint(10*size))
	w.run(b, data, "check", "--upstream", "ws://"+sim, "--protocol", "rejoin", "--grace", "30s", "--only", "cut", "--", rejoin(data).Path, "bot")
}

func (c caller) timeLists() {
	for _, job := range []string{
		"GET /me", "GET /sources", "GET /keys", "GET /taps", "GET /lab/cases", "GET /phone", "GET /webhook", "GET /protocols",
		"GET /sources/sim/bugs", "GET /sources/sim/recipes", "GET /sources/{source}/faults", "GET /sources/{source}/actions",
		"GET /sources/{source}/policy", "GET /sources/{source}/policy/history", "GET /sources/{source}/policy/status",
		"GET /sources/{source}/policy/reach?players=platform:ios",
	} {
		c.call(job, nil, "sim")
	}
	c.call("GET /kit/{name}", nil, c.call("GET /kit", nil).Get("items.0.name").Str)
	c.time("GET /metrics", func() {
		request, err := http.NewRequest(http.MethodGet, c.Base+"/metrics", nil)
		require.NoError(c.TB, err)
		request.Header.Set("Authorization", "Bearer "+c.Key)
		response, err := http.DefaultClient.Do(request)
		require.NoError(c.TB, err)
		defer response.Body.Close()
		require.Equal(c.TB, http.StatusOK, response.StatusCode)
	})
}

func (c caller) timeSettings() {
	chat := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer chat.Close()
	c.call("POST /sources", `{"name":"another"}`)
	c.call("PATCH /sources/{source}", `{"body_days":30}`, "another")
	c.call("PATCH /sources/{source}/policy", `{"grace_ms":30000}`, "sim")
	c.call("POST /keys", `{"name":"another","role":"viewer"}`)
	c.call("DELETE /keys/{name}", nil, "another")
	c.call("PUT /sources/{source}/devices/{address}", `{"name":"a tablet"}`, "game", "198.51.100.1")
	c.call("PUT /phone", `{"open":false}`)
	c.call("PUT /webhook", `{"format":"json","url":"`+chat.URL+`"}`)
	c.call("POST /webhook/test", nil)
	c.call("POST /simulated-day", nil)
	var alert string // the day's bugs raise some
	consoletest.Until(c.TB, "an alert", func() bool { alert = c.must("GET /alerts", nil).Get("items.0.id").Raw; return alert != "" })
	c.call("POST /alerts/{id}/resend", nil, alert)
	c.must("PUT /webhook", `{"format":"json","url":""}`)
	c.call("POST /alerts/dismiss", `{"first":1,"last":500}`)
}

// playBot runs `rejoin bot` as ana, and times it when it leaves.
func (w *stopwatch) playBot(b *testing.B, data, url string) (leave func()) {
	b.Helper()
	command := rejoin(data, "bot", "--player", "ana", url)
	printed, err := command.StdoutPipe()
	require.NoError(b, err)
	require.NoError(b, command.Start())
	b.Cleanup(func() { _ = command.Process.Kill() }) // it has left, unless the benchmark failed
	require.True(b, bufio.NewScanner(printed).Scan(), "the bot said nothing")
	return func() {
		require.NoError(b, command.Process.Signal(os.Interrupt))
		require.NoError(b, command.Wait())
		w.noteExit("bot", command)
	}
}

func freeAddress(b *testing.B) string {
	b.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(b, err)
	defer listener.Close()
	return listener.Addr().String()
}
