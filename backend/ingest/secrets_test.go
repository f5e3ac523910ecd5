package ingest_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

func TestEveryFormOfTokenGivesOneFingerprint(t *testing.T) {
	for _, token := range []string{
		`"secret"`, `{"value": "secret"}`, `{"fingerprint": "2BB80D537B1DA3E3"}`, `{"fingerprint": "secret"}`,
		`{"fingerprint": "2bb80d537b1da3e38bd30361aa855686bde0eacd7162fef6a25fe97bf527a25b"}`,
		`{"value": "secret", "fingerprint": "0000000000000000"}`,
	} {
		report := parse(t, `{"timeline": [{"at": 1798884000, "step": "joined", "token": `+token+`}]}`)
		assert.Equal(t, "2bb80d537b1da3e3", report.Timeline[0].Token.Fingerprint, token)
	}
}

func TestCopiesOfASecretAreReplaced(t *testing.T) {
	report := parse(t, strings.ReplaceAll(`{
		"message": "my token is SECRET!", "client_id": "SECRET", "attributes": {"url": "wss://game?t=hunter2%2Fxyz", "SECRET": 1},
		"timeline": [
			{"at": 1798884000, "step": "dropped", "session": "SECRET", "active": ["SECRET"], "what": "SECRET", "reason": "no SECRET",
			 "state": {"escaped": "\u0068unter2\/xyz", "SECRET": [{"pin": 48151623}], "big": 76561198000000001},
			 "patch": [{"op": "add", "path": "/t", "value": "SECRET"}]},
			{"at": 1798884001, "step": "attempted", "token": "SECRET"},
			{"at": 1798884002, "step": "accepted", "token": 48151623}]}`, "SECRET", "hunter2/xyz"))

	stored := asJSON(t, report)
	assert.NotContains(t, stored, "unter2")
	assert.NotContains(t, stored, "48151623")
	assert.Contains(t, stored, `"big":76561198000000001`)
	assert.Equal(t, "my token is token:"+reconnect.Fingerprint("hunter2/xyz")+"!", report.Message)
}

func TestAnAttributeNamedAsATokenIsASecret(t *testing.T) {
	report := parse(t, `{"message": "sent hunter22", "attributes": {"reconnectionToken": "hunter22"}}`)
	assert.NotContains(t, asJSON(t, report), "hunter22")
	assert.Equal(t, report, parse(t, asJSON(t, report)), "a fingerprint is not hashed again")
}

func TestAShortSecretLeavesOrdinaryWordsAlone(t *testing.T) {
	report := parse(t, `{"message": "lost my score", "timeline": [{"at": 1798884000, "step": "joined", "token": "score"}]}`)
	assert.Equal(t, "lost my score", report.Message)
}

func TestSecretsInABatch(t *testing.T) {
	events, rejects, err := ingest.Events([]byte(`[
		{"step": "held", "player": "ana", "state": {"resume": "hunter22"}},
		{"step": "attempted", "player": "ana", "token": "hunter22"},
		{"step": "joined", "player": "ben", "session": "hunter33", "token": "hunter33"}]`), ten)
	require.NoError(t, err)
	assert.Len(t, events, 2)
	assert.Contains(t, rejects.Problems[0].Error, "also used as an id")
	assert.NotContains(t, asJSON(t, []any{events, rejects}), "hunter")
}
