package watchtest

import (
	"fmt"
	"testing"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// MassDrop is the events of players in duels, who all drop within a second and all retry 5 s later.
func MassDrop(tb testing.TB, players int) (events []reconnect.Event) {
	tb.Helper()
	for i := range players {
		lost := 300 + float64(i)/float64(players)
		script := fmt.Sprintf("%d joined s1 match=duel%d; %g held s1 match=duel%[2]d; %[4]g accepted s2 match=duel%[2]d", i, i/2, lost, lost+5)
		events = append(events, Events(tb, fmt.Sprint("mass", i), script)...)
	}
	return events
}

// FixedAgeCuts is the events of players, each in a match of their own, whose every link is cut after 30 s.
func FixedAgeCuts(tb testing.TB, players, cuts int) (events []reconnect.Event) {
	tb.Helper()
	for i := range players {
		script := fmt.Appendf(nil, "%d joined s0 match=solo%d;", 7*i, i)
		for n := range cuts {
			lost := 7*i + 31*n + 30
			script = fmt.Appendf(script, "%d held s%d match=solo%d; %d accepted s%d match=solo%[3]d;", lost, n, i, lost+1, n+1)
		}
		events = append(events, Events(tb, fmt.Sprint("aged", i), string(script))...)
	}
	return events
}
