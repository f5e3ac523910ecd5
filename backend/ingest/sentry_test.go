package ingest_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

const feedbackEnvelope = `{"event_id": "9ec79c33-ec99-42ab-8353-589fcb2e04dc", "dsn": "http://abc123@localhost/1"}
{"type": "attachment", "filename": "screen.png", "length": 3}
a
b
{"type": "feedback"}
{"timestamp": 1798884000, "user": {"id": 42}, "tags": [["lobby", 7]], "contexts": {"feedback": {"message": "Lost hunter22"}}}
{"type": "attachment", "filename": "reconnect.json"}
{"match": "m-7", "timeline": [{"at": 1798884000, "step": "attempted", "token": "hunter22"}]}`

func TestFeedbackWithAnAttachment(t *testing.T) {
	envelope, err := ingest.OpenEnvelope([]byte(feedbackEnvelope))
	require.NoError(t, err)
	assert.Equal(t, "9ec79c33ec9942ab8353589fcb2e04dc", envelope.EventID)
	assert.Equal(t, "abc123", envelope.Key)

	report, err := envelope.Report()
	require.NoError(t, err)
	assert.JSONEq(t, fmt.Sprintf(`{"kind": "filed", "at": "2027-01-02T10:00:00Z", "player": "42", "match": "m-7", "findings": null,
		"message": "Lost token:%s", "attributes": {"user": "42", "lobby": 7},
		"timeline": [{"at": "2027-01-02T10:00:00Z", "step": "attempted", "token": {"fingerprint": "%[1]s"}}]}`,
		reconnect.Fingerprint("hunter22")), asJSON(t, report))
}

func TestOtherItemsMakeNoReport(t *testing.T) {
	envelope, err := ingest.OpenEnvelope([]byte("{}\n{\"type\": \"session\", \"length\": 2}\n{}\n"))
	require.NoError(t, err)
	assert.False(t, envelope.HasReport())
}

func TestBrokenEnvelopes(t *testing.T) {
	for body, cause := range map[string]string{
		"":                        "the envelope's header: not valid JSON",
		"{}\nevent":               "item 1 of the envelope: not valid JSON",
		"{}\n{\"length\": 9}\n{}": "its length is 9, but 2 bytes follow",
		"{}\n{\"length\": -1}\n":  "its length is -1",
	} {
		_, err := ingest.OpenEnvelope([]byte(body))
		require.ErrorIs(t, err, reconnect.ErrInvalid)
		assert.ErrorContains(t, err, cause)
	}
}

func TestEventsDownloadedFromSentry(t *testing.T) {
	const context = `"contexts": {"reconnect": {"type": "default", "outcome": "refused", "reason": "grace_expired"}}`
	want := reconnect.Report{
		ClientID: "ab12", Kind: reconnect.Filed, Match: "m-7", Message: "Too late",
		Attributes: reconnect.Attributes{"release": "1.4", "build": "1.4", "os.name": "iOS"},
		Summary:    reconnect.Summary{At: ten, Outcome: reconnect.OutcomeRefused, Reason: reconnect.GraceExpired},
	}
	for _, event := range []string{
		`"event_id": "ab12", "timestamp": 1798884000.0, "release": "1.4", "message": "Too late", "tags": {"os.name": "iOS", "match": "m-7"}`,
		`"event_id": "ab-12", "datetime": "2027-01-02T10:00:00Z", "release": "1.4", "message": "", "logentry": {"formatted": "Too late"},
		 "tags": [["os.name", "iOS"], ["matchId", "m-7"], null]`,
		`"eventID": "ab12", "dateCreated": "2027-01-02T10:00:00Z", "release": {"version": "1.4"}, "message": {"formatted": "Too late"},
		 "tags": [{"key": "os.name", "value": "iOS"}, {"key": "match_id", "value": "m-7"}]`,
	} {
		assert.Equal(t, []reconnect.Report{want}, readClean(t, "{"+event+","+context+"}"))
	}
}

func TestACrashBlamesTheServerOnlyIfItNamesAMatchAndNoPlayer(t *testing.T) {
	const thrown = `[{"type": "Cause"}, {"type": "TypeError", "value": "nil room"}]`
	reports := readClean(t, `{"event_id": "1", "exception": `+thrown+`, "tags": {"match": "m-7"}}
		{"event_id": "2", "exception": {"values": `+thrown+`}, "tags": {"match": "m-7"}, "user": {"id": "ana"}}`)
	require.Len(t, reports, 2)
	for _, report := range reports {
		assert.Equal(t, "TypeError: nil room", report.Message)
		assert.Equal(t, "true", report.Attributes.Text("crash"))
	}
	assert.Equal(t, reconnect.ServerError, reports[0].Reason)
	assert.Empty(t, reports[1].Reason)
}
