package follow_test

import (
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/rejoin-console/rejoin/app/console"
	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/app/follow"
	"github.com/rejoin-console/rejoin/app/kit/reporter"
	"github.com/rejoin-console/rejoin/backend/format"
	"github.com/rejoin-console/rejoin/backend/settings"
)

// An end names only its session, so a follower that forgot a join would lose the drop.
const rules = `
name: mygame
zone: UTC
time: {match: '^\S+', layout: '%H:%M:%S'}
prefix: '\S+ '
rules:
  - {match: '^(?P<player>\w+) is #(?P<session>\d+)', step: joined, new_slot: true}
  - {match: '^#(?P<session>\d+) kicked', step: closed, reason: kicked}`

func join(n int) string { return fmt.Sprintf("00:%02d:00 p%d is #%[1]d\n", n, n) }
func kick(n int) string { return fmt.Sprintf("00:%02d:30 #%[1]d kicked\n", n) }

type rig struct {
	*testing.T
	console *consoletest.Console
	key     string
	dir     string
}

func newRig(t *testing.T) *rig {
	t.Helper()
	c := consoletest.Start(t)
	return &rig{T: t, console: c, key: c.As(settings.Server, "eu").Key, dir: t.TempDir()}
}

func (r *rig) path(name string) string { return filepath.Join(r.dir, name) }

func (r *rig) config() follow.Config {
	rules, err := format.Parse([]byte(rules))
	require.NoError(r, err)
	say := func(message string) { r.Log(message) }
	return follow.Config{
		Reporter: reporter.New(reporter.Config{URL: r.console.URL, Key: r.key, Source: "eu", Warn: say}), Format: rules, Say: say,
	}
}

// start follows server.log until it is stopped.
func (r *rig) start() (stop func()) {
	ctx, cancel := context.WithCancel(r.Context())
	config, ended := r.config(), make(chan error)
	go func() { ended <- follow.File(ctx, config, r.path("server.log"), r.path("data/place.json")) }()
	return func() {
		cancel()
		require.NoError(r, <-ended)
		_ = config.Reporter.Close(ctx)
	}
}

func (r *rig) append(name string, lines ...string) {
	file, err := os.OpenFile(r.path(name), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	require.NoError(r, err)
	defer file.Close()
	_, err = file.WriteString(strings.Join(lines, ""))
	require.NoError(r, err)
}

func (r *rig) rename(from, to string) { require.NoError(r, os.Rename(r.path(from), r.path(to))) }

func (r *rig) read(name string) string {
	text, err := os.ReadFile(r.path(name))
	require.NoError(r, err)
	return string(text)
}

func (r *rig) gzip(from, to string) {
	var zipped strings.Builder
	zipper := gzip.NewWriter(&zipped)
	_, _ = io.WriteString(zipper, r.read(from))
	require.NoError(r, zipper.Close())
	r.append(to, zipped.String())
	require.NoError(r, os.Remove(r.path(from)))
}

// expect waits for the last drop, and requires one report for each of the players up to it.
func (r *rig) expect(last int) {
	r.Helper()
	r.console.Await(fmt.Sprint("player:p", last))
	var want, got []string
	for n := 1; n <= last; n++ {
		want = append(want, fmt.Sprint("p", n))
	}
	require.NoError(r, r.console.Hub.Flush(r.Context()))
	for _, report := range r.console.Reports("source:eu") {
		got = append(got, report.Player)
	}
	slices.Sort(got)
	require.Equal(r, want, got)
}

func TestEveryKindOfRotation(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	defer r.start()()
	r.append("server.log", join(1), kick(1), join(2), kick(2)[:12])
	r.expect(1)

	r.rename("server.log", "server.log.1")
	r.append("server.log")
	r.append("server.log.1", kick(2)[12:], join(3)) // the server has yet to reopen its log
	r.expect(2)
	r.append("server.log", kick(3), join(4))
	r.expect(3)

	r.append("server.log-20270102", r.read("server.log"), kick(4)) // copied, then truncated
	require.NoError(t, os.Truncate(r.path("server.log"), 0))
	r.append("server.log", join(5), kick(5), join(6))
	r.expect(5)

	r.append("server.log", kick(6))
	require.NoError(t, os.Remove(r.path("server.log")))
	r.append("server.log", join(7), kick(7))
	r.expect(7)
}

func TestRotationsWhileItIsStopped(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	stop := r.start()
	r.append("server.log", join(1), kick(1), join(2))
	r.expect(1)
	consoletest.Until(t, "the place is kept", func() bool {
		kept, _ := os.ReadFile(r.path("data/place.json"))
		return strings.Contains(string(kept), "p2")
	})
	stop()

	r.append("server.log", kick(2), join(3))
	r.gzip("server.log", "server.log.2.gz")
	r.append("server.log.1", kick(3), join(4))
	r.append("server2.log", join(9), kick(9)) // another server's
	r.append("server.log", kick(4))
	defer r.start()()
	r.expect(4)
}

func TestARestartOfTheConsoleAndALostPlace(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	stop := r.start()
	r.append("server.log", join(1), kick(1))
	r.expect(1)

	require.NoError(t, r.console.Close())
	r.append("server.log", join(2), kick(2))
	old := r.console
	r.console = consoletest.Start(t, func(options *console.Options) {
		*options = old.Options
		options.Listen = strings.TrimPrefix(old.URL, "http://")
	})
	r.expect(2)

	stop()
	require.NoError(t, os.RemoveAll(r.path("data")))
	r.append("server.log", join(3), kick(3))
	defer r.start()()
	r.expect(3)
}

func TestALogWithNoDateEndsWhenItsFileWasWritten(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.append("server.log", "23:59:00 p1 is #1\n23:59:50 #1 kicked\n00:00:10 tick\n")
	written := time.Date(2027, time.January, 2, 0, 0, 11, 0, time.UTC)
	require.NoError(t, os.Chtimes(r.path("server.log"), written, written))
	defer r.start()()
	assert.Equal(t, written.Add(-21*time.Second), r.console.Await("player:p1").At)
}

func TestALogInUTF16IsFollowedWhereverAWriteEnds(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	lines := strings.ReplaceAll(join(1)+kick(1)+join(2)+"\u0a05\u4e00\n"+kick(2), "\n", "\r\n")
	text, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(lines)
	require.NoError(t, err)
	half := strings.Index(text, "\x4e") + 1 // after bytes that look like the end of a line
	defer r.start()()
	r.append("server.log", text[:half])
	r.expect(1)
	r.append("server.log", text[half:])
	r.expect(2)
}

func TestAPipeIsRecognisedAndSentToItsEnd(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	config := r.config()
	defer config.Reporter.Close(t.Context())
	config.Format = nil
	const output = "starting\nREJOIN joined {\"player\": \"p1\", \"session\": 1}\nREJOIN closed {\"session\": 1, \"reason\": \"kicked\"}"
	require.NoError(t, follow.Stream(t.Context(), config, "pipe", strings.NewReader(output)))
	r.expect(1)

	require.ErrorContains(t, follow.Stream(t.Context(), config, "pipe", strings.NewReader("starting\n")), "The built-in formats are")
}

func TestAKeyThatIsRefusedEndsIt(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.key = r.console.As(settings.Server, "us").Key
	r.append("server.log", join(1))
	config := r.config()
	defer config.Reporter.Close(t.Context())
	require.ErrorIs(t, follow.File(t.Context(), config, r.path("server.log"), r.path("place.json")), reporter.ErrDenied)
}
