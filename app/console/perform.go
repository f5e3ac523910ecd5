package console

import (
	"context"
	"crypto/rand"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/app/hub"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/live"
	"github.com/rejoin-console/rejoin/sim/scenario"
)

type performFunc = func(scenario.Scenario, time.Duration) (live.Performance, error)

// performer gives the function that plays a scenario on the live server. Its
// bots get the scenario's policy through an override that only they match, so
// their reports are judged by it too.
func (c *Console) performer(source *hub.Source) performFunc {
	open, cancel := context.WithCancel(context.Background())
	c.onClose(func() error { cancel(); return nil })

	return func(s scenario.Scenario, duration time.Duration) (live.Performance, error) {
		label := strings.ToLower(rand.Text()[:6])
		lift := source.Impose(reconnect.Override{When: map[string]string{"scenario": label}, Terms: s.Terms()})
		playing, err := c.Sim.Play(open, live.Address{URL: c.SimURL}, s, duration, reconnect.Attributes{"scenario": label})
		if err != nil {
			lift()
			return playing, err
		}
		go func() {
			<-playing.Done
			lift()
		}()
		return playing, nil
	}
}
