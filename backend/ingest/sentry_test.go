package ingest_test

import (
	"fmt"
	"strings"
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
		"client_id": "9ec79c33ec9942ab8353589fcb2e04dc",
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

func envelopeReport(t *testing.T, body string) reconnect.Report {
	t.Helper()
	envelope, err := ingest.OpenEnvelope([]byte(body))
	require.NoError(t, err)
	require.True(t, envelope.HasReport())
	report, err := envelope.Report()
	require.NoError(t, err)
	assert.Equal(t, []reconnect.Report{report}, readClean(t, body), "as a file")
	return report
}

func eventReport(t *testing.T, fields string) reconnect.Report {
	t.Helper()
	return envelopeReport(t, `{"event_id": "ab-12"}`+"\n"+`{"type": "event"}`+"\n{"+strings.ReplaceAll(fields, "\n", "")+"}")
}

func TestWhichErrorsBlameTheServer(t *testing.T) {
	const (
		match     = `"tags": {"match": "m-7"}, `
		unhandled = `"exception": {"values": [{"type": "Cause"}, {"type": "E", "mechanism": {"handled": false}}]}`
		installed = `"user": {"id": "0d1c9f3e-5f0a-4c57-9a55-7f6d2f1b8a11"}, `
		dotnet    = `"sdk": {"name": "sentry.dotnet"}, `
		unity     = `"sdk": {"name": "sentry.dotnet.unity"}, `
	)
	for fields, want := range map[string]string{
		match + unhandled:                                                                        "server",
		match + `"exception": [{"type": "E"}]`:                                                   "server",
		match + dotnet + installed + unhandled:                                                   "server",
		match + installed + `"sdk": {"name": "sentry.native"}, "level": "fatal"`:                 "server",
		match + unity + installed + `"contexts": {"gpu": {"name": "Null Device"}}, ` + unhandled: "server",
		`"tags": {"match": "m-7", "role": "server"}, "user": {"id": "ana"}, ` + unhandled:        "server",

		match + dotnet + `"user": {"id": "ana"}, ` + unhandled:                                "crash",
		match + `"sdk": {"name": "sentry.go"}, ` + installed + unhandled:                      "crash",
		match + unity + installed + `"contexts": {"gpu": {"name": "RTX 4060"}}, ` + unhandled: "crash",
		match + `"sdk": {"name": "sentry.javascript.browser"}, ` + unhandled:                  "crash",
		`"tags": {"match": "m-7", "role": "client"}, ` + unhandled:                            "crash",

		match + `"level": "warning", "exception": [{"type": "E"}]`:             "unrelated",
		match + `"exception": [{"type": "E", "mechanism": {"handled": true}}]`: "unrelated",
		`"message": "Texture not found"`:                                       "unrelated",
		unhandled:                                                              "crash unrelated",
		`"message": "Reconnect failed"`:                                        "",
		`"message": "No luck", "contexts": {"reconnect": {"player": "ana"}}`:   "",
		`"contexts": {"feedback": {"message": "Mein Schwert ist weg"}}`:        "",
	} {
		report := eventReport(t, fields)
		var got []string
		for _, mark := range []string{reconnect.CrashAttribute, reconnect.UnrelatedAttribute} {
			if report.Attributes[mark] == true {
				got = append(got, mark)
			}
		}
		if report.Reason == reconnect.ServerError {
			assert.Equal(t, []string{"crash"}, got)
			assert.Empty(t, report.Player)
			got = []string{"server"}
		}
		assert.Equal(t, want, strings.Join(got, " "), fields)
	}
}

func TestSentryMessages(t *testing.T) {
	for fields, want := range map[string]string{
		`"logentry": {"message": "%s lost %d%% of %s", "params": ["ana", 5]}`:    "ana lost 5% of %s",
		`"logentry": {"message": "%(who)s left", "params": {"who": "ana"}}`:      "ana left",
		`"message": {"message": "{1} hit {0}", "params": ["ana", "bo"]}`:         "bo hit ana",
		`"logentry": {"message": "{Who} left {}", "params": ["ana", "m-7"]}`:     "ana left m-7",
		`"logentry": {"message": "%s", "formatted": "done", "params": ["ana"]}`:  "done",
		`"exception": [{"type": "Cause"}, {"type": "TypeError", "value": "no"}]`: "TypeError: no",
		`"exception": {"values": [{"value": "no room"}]}`:                        "no room",
		`"exception": {"values": [{"stacktrace": {}}]}`:                          "A crash with no message",
	} {
		report := eventReport(t, fields)
		assert.Equal(t, want, report.Message)
		assert.Equal(t, "ab12", report.ClientID, "the envelope's id makes a resend harmless")
	}
}

func TestAnEventWithNoIDImports(t *testing.T) {
	reports := readClean(t, `{"timestamp": 1798884000, "sdk": {"name": "sentry.php"}, "logentry": {"message": "Rejoin failed"}}`)
	require.Len(t, reports, 1)
	assert.Equal(t, "Rejoin failed", reports[0].Message)
}

func TestAUserReportIsFeedback(t *testing.T) {
	report := envelopeReport(t, `{}
{"type": "user_report"}
{"event_id": "ab12", "name": "Ana", "email": "ana@example.com", "comments": "My sword is gone"}`)
	assert.Equal(t, reconnect.Report{
		ClientID: "ab12-feedback", Kind: reconnect.Filed, Message: "My sword is gone", Attributes: reconnect.Attributes{"user": "Ana"},
	}, report)
}
