package kit_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/backend/settings"
)

func TestLaterDropsInTheExampleRoomObeyEveryAppliedChange(t *testing.T) {
	t.Parallel()
	c, clients := startRoom(t, "latecomers.mjs")
	apply := func(order string) {
		applied := consoletest.Call[settings.PolicyVersion](c.Client, "POST /sources/eu/tuning/apply", order)
		consoletest.Until(t, "the room has the policy", func() bool {
			return strings.Count(c.Do("GET /sources/eu/policy/status", nil).Body, fmt.Sprintf(`"version":%d`, applied.Version)) == 2
		})
	}
	resumes := func(attributes string) bool {
		var played round
		require.NoError(t, json.Unmarshal([]byte(clients.ask(attributes+" 1500")), &played))
		return len(played.Refusals) == 0
	}

	apply(`{"terms": {"grace_ms": 100}}`)
	apply(`{"terms": {"grace_ms": 90000}, "when": [{"connection": "cellular"}]}`)
	apply(`{"terms": {"token_lifetime_ms": 900000}, "when": [{"platform": "ios"}]}`)
	assert.True(t, resumes("cellular/ios"), "the later override names no grace period")
	assert.False(t, resumes("wifi/ios"))
}
