package checklist

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/watch"
)

// recorder is the Evidence of a check that runs without a console.
type recorder struct {
	mu      sync.Mutex
	watcher *watch.Watcher
	reports []reconnect.Report
}

func newRecorder(server Server) *recorder {
	watcher := watch.New(watch.Options{Source: "check"})
	watcher.SetPolicy(time.Time{}, reconnect.Policy{Terms: server.Terms()})
	return &recorder{watcher: watcher}
}

// Terms are the server's, as far as they are known.
func (s Server) Terms() reconnect.Terms {
	return reconnect.Terms{Grace: reconnect.MillisOf(s.Grace), TokenLifetime: reconnect.MillisOf(s.TokenLifetime)}
}

func (r *recorder) observe(events ...reconnect.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.watcher.Observe(events...)
}

func (r *recorder) Player(id string) (reconnect.Player, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.watcher.Player(id)
}

func (r *recorder) Reports(_ context.Context, player string) ([]reconnect.Report, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.watcher.Advance(time.Now().UTC())
	changes := r.watcher.Drain()
	r.reports = slices.DeleteFunc(r.reports, func(old reconnect.Report) bool {
		revised := slices.ContainsFunc(changes.Captures, func(c reconnect.Report) bool { return c.ID == old.ID })
		return revised || slices.Contains(changes.Retracted, old.ID)
	})
	r.reports = append(r.reports, changes.Captures...)
	slices.SortStableFunc(r.reports, func(a, b reconnect.Report) int { return a.At.Compare(b.At) })
	return slices.DeleteFunc(slices.Clone(r.reports), func(report reconnect.Report) bool { return report.Player != player }), nil
}
