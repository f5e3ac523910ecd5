package checklist

import (
	"context"
	"sync"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/watch"
)

// recorder is the Evidence of a check that runs without a console.
type recorder struct {
	source watch.Source

	mu     sync.Mutex
	events []reconnect.Event
}

func newRecorder(server Server) *recorder {
	return &recorder{source: watch.Source{Name: "check", Terms: watch.Always(server.Terms())}}
}

// Terms are the server's, as far as they are known.
func (s Server) Terms() reconnect.Terms {
	return reconnect.Terms{Grace: reconnect.MillisOf(s.Grace), TokenLifetime: reconnect.MillisOf(s.TokenLifetime)}
}

func (r *recorder) observe(events ...reconnect.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.events = append(r.events, events...)
}

func (r *recorder) stream() *watch.Stream {
	r.mu.Lock()
	defer r.mu.Unlock()
	stream := watch.NewStream(r.source)
	stream.Add(r.events...)
	return stream
}

func (r *recorder) Player(id string) (reconnect.Player, bool) {
	return r.stream().View(id, time.Now())
}

func (r *recorder) Reports(_ context.Context, player string) (reports []reconnect.Report, _ error) {
	for _, capture := range r.stream().Close() {
		if capture.Player == player && !capture.Due.After(time.Now()) {
			reports = append(reports, capture.Report)
		}
	}
	return reports, nil
}
