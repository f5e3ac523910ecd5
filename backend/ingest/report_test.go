package ingest_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

var ten = time.Date(2027, 1, 2, 10, 0, 0, 0, time.UTC)

func sample(tb testing.TB) string {
	tb.Helper()
	data, err := os.ReadFile("testdata/stale-restore.json")
	require.NoError(tb, err)
	return string(data)
}

func parse(t *testing.T, body string) reconnect.Report {
	t.Helper()
	report, err := ingest.Report([]byte(body))
	require.NoError(t, err)
	return report
}

func asJSON(tb testing.TB, value any) string {
	tb.Helper()
	data, err := json.Marshal(value)
	require.NoError(tb, err)
	return string(data)
}

func TestReportKeepsEveryField(t *testing.T) {
	want := strings.NewReplacer(
		`"value": "secret"`, `"fingerprint": "2bb80d537b1da3e3"`,
		`"client_id"`, `"kind": "filed", "findings": null, "client_id"`,
		"0Z\", \"step\": \"accepted", "Z\", \"step\": \"accepted",
		"0Z\", \"step\": \"restored", "Z\", \"step\": \"restored",
		"00Z\", \"step\": \"synced", "Z\", \"step\": \"synced",
	).Replace(sample(t))
	assert.JSONEq(t, want, asJSON(t, parse(t, sample(t))))
}

func TestDerivedFieldsAreNotTakenFromASender(t *testing.T) {
	report := parse(t, `{"message": "hi", "id": "r1", "kind": "capture", "slot_held": true, "findings": [{"name": "no_recovery"}]}`)
	assert.Equal(t, reconnect.Report{Kind: reconnect.Filed, Message: "hi"}, report)
}

func TestReportReadsWhatSerializersWrite(t *testing.T) {
	report := parse(t, "\uFEFF"+`{"Player": 76561198000000001, "Outcome": "NeverReturned", "Reason": "GraceExpired", "Cause": "WiFi Off",
		"gapMs": 1200.4, "noticed_ms": "8s", "token_age_ms": null, "match": "", "grace_ms": "30000", "region": "eu",
		"attributes": {"device": {"model": "Pixel"}, "mods": [1, 2], "steam": 76561198000000001, "gone": null}}`)
	assert.JSONEq(t, `{"kind": "filed", "player": "76561198000000001", "outcome": "never_returned", "reason": "grace_expired",
		"cause": "WiFi Off", "gap_ms": 1200, "noticed_ms": 8000, "policy": {"grace_ms": 30000}, "findings": null,
		"attributes": {"region": "eu", "device.model": "Pixel", "mods": "[1,2]", "steam": "76561198000000001"}}`, asJSON(t, report))
}

func TestTimelineIsSortedAndLendsItsPlayer(t *testing.T) {
	report := parse(t, `{"timeline": [{"at": 1798884002, "step": "held", "player": "ana"}, {"at": 1798884000, "step": "dropped"}]}`)
	assert.Equal(t, "ana", report.Player)
	assert.Equal(t, []reconnect.Event{{At: ten, Step: reconnect.Dropped}, {At: ten.Add(2 * time.Second), Step: reconnect.Held}}, report.Timeline)
}

func TestTimeSpellings(t *testing.T) {
	for _, written := range []string{
		`"2027-01-02T10:00:00Z"`, `"2027-01-02T11:00:00+01:00"`, `"2027-01-02T10:00:00"`, `"2027-01-02 10:00:00.000 UTC"`,
		`"2027-01-02 12:00:00+02"`, `"2027/1/2 10:00"`, `"2.1.2027 10:00"`, `"Jan 2, 2027, 10:00 am"`, `"02-Jan-27 10:00"`,
		`"Sat, 02 Jan 2027 10:00:00 GMT"`, `1798884000`, `1798884000.0`, `1798884000000`, `"1798884000000"`,
		`1798884000000000`, `1798884000000000000`, `1.798884e9`,
	} {
		assert.Equal(t, ten, parse(t, `{"message": "hi", "at": `+written+`}`).At, written)
	}
	assert.Equal(t, ten.Add(123*time.Millisecond), parse(t, `{"message": "hi", "at": 1798884000.123}`).At)
}

func TestBadReportsNameTheCause(t *testing.T) {
	var attributes []string
	for i := range 101 {
		attributes = append(attributes, fmt.Sprintf(`"a%d": 1`, i))
	}
	const step = `{"at": 1798884000, "step": "held"}`
	for cause, body := range map[string]string{
		`needs a "timeline", a "message" or an "outcome"`: `{"player": "ana"}`,
		"not valid JSON: unexpected end":                  `{"message": "hi"`,
		"expected a JSON object, not a list":              `[]`,
		`outcome: "won" is not one of resumed,`:           `{"outcome": "won"}`,
		"gap_ms: -5 is not between 0 and":                 `{"outcome": "resumed", "gap_ms": -5}`,
		"gap_ms: +Inf is not between":                     `{"outcome": "resumed", "gap_ms": 1e999}`,
		`at: "12" is not a time`:                          `{"outcome": "resumed", "at": 12}`,
		"between the years 1970 and 2200":                 `{"outcome": "resumed", "at": "9999-01-01T00:00:00Z"}`,
		`timeline: item 2: step: "lost" is not one of`:    `{"timeline": [` + step + `, {"step": "lost"}]}`,
		`timeline: item 1: "at" is missing`:               `{"timeline": [{"step": "held"}]}`,
		"patch: expected an RFC 6902 patch":               `{"timeline": [{"patch": [{"op": "double"}]}]}`,
		"player: expected text, not an object":            `{"player": {}}`,
		"player: longer than the limit of 256 bytes":      `{"player": "` + strings.Repeat("x", 257) + `"}`,
		"limit of 100 attributes":                         `{"attributes": {` + strings.Join(attributes, ",") + `}}`,
		"limit of 10000 items":                            `{"timeline": [` + strings.Repeat(step+",", 10_000) + step + `]}`,
		"limit of 64 levels":                              `{"state": ` + strings.Repeat("[", 100_000),
	} {
		_, err := ingest.Report([]byte(body))
		require.ErrorIs(t, err, reconnect.ErrInvalid, cause)
		require.ErrorContains(t, err, cause)
	}
	_, err := ingest.Report([]byte(`{"message": "` + strings.Repeat("x", ingest.MaxReportBytes) + `"}`))
	assert.ErrorIs(t, err, reconnect.ErrTooLarge)
}
