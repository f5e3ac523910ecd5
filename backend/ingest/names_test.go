package ingest_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

func TestOtherToolsNamesMeanTheSameInEveryFormat(t *testing.T) {
	want := reconnect.Summary{At: ten, Outcome: reconnect.OutcomeResumed, Gap: new(reconnect.Millis(12_500))}
	for _, file := range []string{
		`{"timestamp": "2027-01-02T10:00:00Z", "player_id": "ana", "match_id": "m1", "outcome": "resumed", "gap_s": 12.5}`,
		`{"Date": "2027-01-02", "Time": "10:00", "userId": "ana", "matchId": "m1", "outcome": "resumed", "gap": "12.5s"}`,
		`{"Time (UTC+2)": "2027-01-02 12:00", "player": "ana", "match": "m1", "outcome": "resumed", "Gap (ms)": 12500}`,
		"Time (UTC),Player ID,Match ID,Outcome,Gap (s)\n2027-01-02 10:00,ana,m1,resumed,12.5",
		"Time (Europe/Berlin);Player;Match;Outcome;Gap in seconds\n02.01.2027 11:00;ana;m1;resumed;12,5",
		"Date (yyyy-mm-dd),Time [GMT-5],Player,Match,Outcome,Gap [sec]\n2027-01-02,05:00,ana,m1,resumed,12.5",
		"timestamp_ms,player,match,outcome,gap_secs\n1798884000000,ana,m1,resumed,12500ms",
	} {
		reports := readClean(t, file)
		require.Len(t, reports, 1, file)
		reports[0].Kind = ""
		assert.Equal(t, reconnect.Report{Player: "ana", Match: "m1", Summary: want}, reports[0], file)
	}
}

func TestAFieldsOwnNameWinsOverAnAlias(t *testing.T) {
	for _, file := range []string{
		`{"user_id": "u7", "player": "ana", "session_id": "s1", "outcome": "resumed"}`,
		"user_id,player,session_id,outcome\nu7,ana,s1,resumed",
	} {
		report := readClean(t, file)[0]
		assert.Equal(t, "ana", report.Player)
		assert.Equal(t, reconnect.Attributes{"user_id": "u7", "session_id": "s1"}, report.Attributes)
	}
}

func TestANameThatLeavesDoubtNamesTheCause(t *testing.T) {
	_, bad := read(t, "outcome,Gap\nresumed,12\n", ingest.Locale{})
	assert.Contains(t, bad[2], `Gap: "12" has no unit`)
	_, bad = read(t, `{"outcome": "resumed", "timestamp": "soon"}`, ingest.Locale{})
	assert.Contains(t, bad[1], `timestamp: "soon" is not a time`)

	const pacific = "Time (PST),outcome\n2027-01-02 02:00,resumed\n"
	_, err := ingest.ShapeOf([]byte(pacific), ingest.Locale{})
	require.ErrorContains(t, err, "--zone")
	zone, err := ingest.Zone("America/Los_Angeles")
	require.NoError(t, err)
	reports, _ := read(t, pacific, ingest.Locale{Zone: zone})
	assert.Equal(t, ten, reports[0].At)
}

func TestASendersOwnTimeAndGapStayAttributes(t *testing.T) {
	report := parse(t, `{"message": "hi", "time": 93.5, "gap": 3}`)
	assert.Equal(t, reconnect.Attributes{"time": 93.5, "gap": 3.0}, report.Attributes)
	assert.Zero(t, report.Summary)
}

func TestVersionsKeepWhatWasWritten(t *testing.T) {
	want := reconnect.Attributes{"patch": "1.10", "build_number": "2.0", "client": "1.20", "ping_ms": 12.5, "score": 3.0}
	for _, file := range []string{
		"outcome,Patch,Build Number,Client,Ping (ms),Score\nresumed,1.10,2.0,1.20,12.50,3.0",
		`{"outcome": "resumed", "patch": 1.10, "buildNumber": 2.0, "client": 1.20, "ping_ms": 12.50, "score": 3.0}`,
	} {
		assert.Equal(t, want, readClean(t, file)[0].Attributes, file)
	}
}

func TestStrayQuotesSwallowNoRows(t *testing.T) {
	reports, bad := read(t, "player,outcome,message\nana,resumed,\"lag\nbo,refused,x\ncy,resumed,6 inch\"\ndee,resumed,\n", ingest.Locale{})
	assert.Contains(t, bad[2], "a stray quotation mark")
	assert.Len(t, bad, 1)
	assert.Len(t, reports, 3)

	reports = readClean(t, "player,outcome,message\nana,resumed,\"It froze,\nthen, later, it\nresumed\"\n")
	assert.Len(t, reports, 1)
}

func TestAnOversizedRowNamesTheLimitOfARow(t *testing.T) {
	long := strings.Repeat("x", ingest.MaxBatchBytes+1)
	for _, file := range []string{"{\"message\": \"hi\"}\n{\"message\": \"" + long + `"}`, "message\n\"" + long + `"`} {
		_, bad := read(t, file, ingest.Locale{})
		assert.Contains(t, bad[2], "the limit of 1.0 MiB")
	}
}

func TestFilesOfEvents(t *testing.T) {
	want := reconnect.Event{At: ten, Step: reconnect.Held, Player: "ana", Session: "s1", State: []byte(`{"hp":3}`)}
	const object = `{"timestamp": 1798884000, "step": "held", "player_id": "ana", "session_id": "s1", "state": {"hp": 3}}`
	for _, file := range []string{
		object, "[\n" + object + "]", `At;Step;Player;Session;State` + "\n" + `2.1.2027 10:00;Held;ana;s1;"{""hp"": 3}"`,
	} {
		var events []reconnect.Event
		for row, err := range ingest.Rows(strings.NewReader(file), ingest.Locale{}) {
			require.NoError(t, err, file)
			require.NoError(t, row.Err, file)
			events = append(events, *row.Event)
		}
		assert.Equal(t, []reconnect.Event{want}, events, file)
	}
	_, bad := read(t, `{"step": "held", "player": "ana"}`, ingest.Locale{})
	assert.Equal(t, `"at" is missing`, bad[1])
}

func TestALogIsNoFileOfReports(t *testing.T) {
	for _, log := range []string{
		`{"level":"info","time":"2027-01-02T10:00:00Z","message":"starting"}`,
		`{"level":30,"time":1798884000000,"msg":"listening"}`,
		"[2027.01.02-10.00.00:100][  7]LogInit: Build: 5.4\n",
	} {
		_, err := ingest.ShapeOf([]byte(log), ingest.Locale{})
		assert.ErrorIs(t, err, ingest.ErrNoRows, log)
	}
}

func TestAShapeSaysWhatBecomesOfEachColumn(t *testing.T) {
	shape, err := ingest.ShapeOf([]byte("Time (UTC),Outcome,Gap (s),Device\n"), ingest.Locale{Zone: time.UTC})
	require.NoError(t, err)
	assert.Equal(t, ingest.Shape{
		Syntax: ingest.CSV, Missing: []string{"player", "match"},
		Columns: []ingest.Column{
			{Name: "Time (UTC)", Field: "at", Note: "UTC"}, {Name: "Outcome", Field: "outcome"},
			{Name: "Gap (s)", Field: "gap_ms", Note: "in units of 1 s"}, {Name: "Device", Attribute: "device"},
		},
	}, shape)
}
