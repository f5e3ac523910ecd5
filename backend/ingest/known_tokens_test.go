package ingest_test

import (
	"encoding/json"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

func TestCopiesOfAnEarlierBatchsTokenAreReplaced(t *testing.T) {
	for _, secret := range []string{"eyJhbGci.eyJzdWIi.dBjftJeZ-4CVP_mB92K", "q1+w2/e3r4==", "room7:hunter2", "48151623"} {
		var tokens ingest.RecentTokens
		tokens.Scrub([]reconnect.Event{{Token: reconnect.Token{Fingerprint: reconnect.Fingerprint(secret)}}})
		for _, text := range []string{
			secret, "Bearer " + secret, "it was " + secret + ".", "wss://game/play?v=2&t=" + url.QueryEscape(secret), `{"t":"` + secret + `"}`,
		} {
			state, err := json.Marshal(map[string]any{"list": []string{text}, text: 1})
			require.NoError(t, err)
			events := []reconnect.Event{{State: state, What: text, Attributes: reconnect.Attributes{"url": text}}}
			tokens.Scrub(events)
			scrubbed, err := json.Marshal(events[0])
			require.NoError(t, err)
			assert.NotContains(t, string(scrubbed), secret[len(secret)-7:len(secret)-2], text)
			assert.Contains(t, events[0].What, "token:"+reconnect.Fingerprint(secret), text)
		}
	}
}

func TestAStateWithNoTokenIsKeptAsItWasSent(t *testing.T) {
	const state = `{"z": "a\/b", "a": 1.10}`
	events, _, err := ingest.Events([]byte(`{"step": "held", "player": "ana", "token": "a-secret", "state": `+state+`}`), time.Now())
	require.NoError(t, err)
	alone, _, err := ingest.Events([]byte(`{"step": "held", "player": "ana", "state": `+state+`}`), time.Now())
	require.NoError(t, err)
	assert.Equal(t, alone[0].State, events[0].State)
}
