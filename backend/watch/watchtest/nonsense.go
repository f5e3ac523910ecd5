package watchtest

import (
	"time"

	"pgregory.net/rapid"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline/timelinetest"
)

// Nonsense generates one player's events as no real server would send them.
func Nonsense(player string) *rapid.Generator[[]reconnect.Event] {
	return rapid.Custom(func(t *rapid.T) []reconnect.Event {
		events := []reconnect.Event{{At: timelinetest.At(0), Step: reconnect.TokenIssued, Player: player}}
		for i, event := range timelinetest.Jumble().Draw(t, "timeline") {
			if event.Step == reconnect.Changed {
				event.At = event.At.Add(time.Duration(i + 1)) // changes of one instant keep their order of arrival
			}
			event.Player, event.Match = player, rapid.SampledFrom([]string{"m1", "m1", "m2", ""}).Draw(t, "match")
			events = append(events, event)
		}
		return events
	})
}
