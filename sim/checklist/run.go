package checklist

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/tap"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

const (
	// DefaultPatience is how long a client gets to connect, and to come back.
	DefaultPatience = 30 * time.Second

	// longestTimeout is how long an end gets to notice a dead link. Socket.IO,
	// the slowest known, takes 45 s.
	longestTimeout = time.Minute
	// calm is how long an outcome must stand, since the clean-up of an old
	// session can still undo it.
	calm = 3 * time.Second

	pollInterval = 50 * time.Millisecond
)

// Evidence is where a tap's events end up.
type Evidence interface {
	Player(id string) (reconnect.Player, bool)
	// Reports gives a player's latest captures, oldest first.
	Reports(ctx context.Context, player string) ([]reconnect.Report, error)
}

// Subject is a player of a tap.
type Subject struct {
	Tap      *tap.Tap
	Evidence Evidence
	Player   string

	Settle   time.Duration   // how long they play before a fault; zero for the protocol's own
	Patience time.Duration   // zero for DefaultPatience
	Exited   <-chan struct{} // closed once the client is known never to come back; may be nil
}

// trial is one run of a check.
type trial struct {
	Subject
	check  Check
	result Result

	began    time.Time // of the first fault
	upAt     time.Time // when the last fault ends
	attempts int       // that the client had made by the first fault
	earlier  []string  // IDs of the reports from before it
}

// Run puts a player through a check, and leaves their network healthy. An error
// means that there is no verdict.
func (c Check) Run(ctx context.Context, subject Subject) (Result, error) {
	t := &trial{Subject: subject, check: c, result: Result{Name: c.Name, Reports: []reconnect.Report{}}}
	t.Patience = cmp.Or(t.Patience, DefaultPatience)
	defer t.Tap.Heal(t.Player)

	t.settle(ctx)
	if !t.standing().Playing {
		t.result.fail("The client was no longer connected when the first fault was due.")
		return t.result, ctx.Err()
	}
	if err := t.strike(ctx); err != nil {
		return Result{}, err
	}
	if err := t.watch(ctx); err != nil {
		return Result{}, err
	}
	t.judge()
	return t.result, nil
}

func (t *trial) standing() tap.Standing {
	standing, _ := t.Tap.Standing(t.Player) // a forgotten player is not playing
	return standing
}

// settle waits until a client can be expected to resume. Colyseus's does not try
// in its first 5 s, and Socket.IO's cannot until it has had an event.
func (t *trial) settle(ctx context.Context) {
	const firstEvent, longestWaitForOne = 500 * time.Millisecond, 5 * time.Second
	joined, least := t.standing().JoinedAt, time.Second
	if t.Tap.Protocol().Name == protocol.Colyseus {
		least = 5200 * time.Millisecond
	}
	sleepUntil(ctx, joined.Add(max(cmp.Or(t.Settle, least), t.check.Steps[0].At)))
	await(ctx, joined.Add(longestWaitForOne), func() bool { return t.standing().HeardAt.Sub(joined) > firstEvent })
}

func (t *trial) strike(ctx context.Context) error {
	earlier, err := t.Evidence.Reports(ctx, t.Player)
	if err != nil {
		return err
	}
	for _, report := range earlier {
		t.earlier = append(t.earlier, report.ID)
	}
	t.began, t.attempts = time.Now(), t.standing().Attempts
	for _, step := range t.check.Steps {
		sleepUntil(ctx, t.began.Add(step.At-t.check.Steps[0].At))
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := t.inject(ctx, step); err != nil {
			return err
		}
	}
	return nil
}

func (t *trial) inject(ctx context.Context, step Step) error {
	if step.From == AtOnce {
		if end := time.Now().Add(step.WithDefaults().For); end.After(t.upAt) {
			t.upAt = end
		}
		return t.Tap.Inject(t.Player, step.Fault)
	}
	if err := t.Tap.Inject(t.Player, fault.Fault{Kind: step.Kind, For: fault.LongestFor}); err != nil {
		return err
	}
	gaveUp, failure := func() bool { return t.standing().Dropped }, "Neither end noticed"
	if step.From == ServerGivesUp {
		gaveUp, failure = t.uncounted, "The server did not notice"
	}
	if !await(ctx, time.Now().Add(longestTimeout), gaveUp) {
		t.result.fail("%s in %s that nothing was getting through.", failure, reconnect.MillisOf(longestTimeout))
	}
	sleepUntil(ctx, time.Now().Add(step.For))
	t.Tap.Heal(t.Player)
	t.upAt = time.Now()
	return nil
}

// watch collects reports until nothing more is to be expected.
func (t *trial) watch(ctx context.Context) (err error) {
	sleepUntil(ctx, t.upAt)
	var calmSince time.Time
	giveUpAt := t.upAt.Add(t.Patience + longestTimeout + t.Tap.Grace().Duration())
	await(ctx, giveUpAt, func() bool {
		var reports []reconnect.Report
		reports, err = t.Evidence.Reports(ctx, t.Player)
		t.result.Reports = slices.DeleteFunc(append([]reconnect.Report{}, reports...), func(r reconnect.Report) bool {
			return slices.Contains(t.earlier, r.ID)
		})
		if !t.concluded() || t.haunted() && time.Since(t.began) < longestTimeout {
			calmSince = time.Time{}
			return err != nil
		}
		calmSince = cmp.Or(calmSince, time.Now())
		return err != nil || time.Since(calmSince) > calm && !t.timerMayFire()
	})
	return cmp.Or(ctx.Err(), err)
}

// concluded reports whether the player is back, turned away or not coming.
func (t *trial) concluded() bool {
	last := t.last()
	refused := last.Outcome == reconnect.OutcomeRefused && last.Reason != reconnect.AlreadyConnected
	return t.playing() || refused || isClosed(t.Exited) || time.Since(t.upAt) > t.Patience
}

// playing asks datagrams, which have no connection, for an answer from the server.
func (t *trial) playing() bool {
	standing := t.standing()
	if t.Tap.Protocol().Transport == protocol.OverUDP {
		return standing.Playing && standing.HeardAt.After(t.upAt)
	}
	return standing.Playing
}

// haunted reports whether the server still counts a session that has been
// superseded. How long it does so is evidence.
func (t *trial) haunted() bool {
	player, _ := t.Evidence.Player(t.Player)
	for i, session := range player.Sessions {
		if session.Ghost && session.EndedAt.IsZero() && i < len(player.Sessions)-1 {
			return true
		}
	}
	return false
}

// uncounted reports whether the server has ended the player's latest session.
func (t *trial) uncounted() bool {
	player, _ := t.Evidence.Player(t.Player)
	return len(player.Sessions) > 0 && !player.Sessions[len(player.Sessions)-1].EndedAt.IsZero()
}

func (t *trial) timerMayFire() bool {
	due := t.upAt.Add(t.Tap.Grace().Duration() + time.Second)
	return t.check.Outlasts && t.playing() && len(t.bugs()) == 0 && time.Now().Before(due)
}

// await polls a condition until it is met, the deadline passes or ctx ends.
func await(ctx context.Context, deadline time.Time, met func() bool) bool {
	for ticks := time.Tick(pollInterval); !met(); <-ticks {
		if ctx.Err() != nil || time.Now().After(deadline) {
			return false
		}
	}
	return true
}

func sleepUntil(ctx context.Context, at time.Time) {
	select {
	case <-time.After(time.Until(at)):
	case <-ctx.Done():
	}
}
