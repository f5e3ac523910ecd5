package checklist

import (
	"context"
	"os"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/tap"
)

// observed is all that a verdict on one player rests on.
type observed struct {
	game    Game
	now     time.Time
	reports []reconnect.Report // since the first fault
	said    said
	link    tap.Standing
	ending  *os.ProcessState // of the client; nil while it runs

	began     time.Time // the first fault
	upAt      time.Time // the end of the last
	endedAt   time.Time // the end of the last old session, as far as that can be seen
	backAt    time.Time // since when the link has been up; zero while it is not
	redropped time.Time // when the player, once back, was dropped with no fault

	attemptsBefore int  // that the client had made by the first fault
	attemptsBack   int  // and by backAt
	unnoticed      bool // no end gave up on a link that had to be given up
	wasPending     bool // at the look before, the second half of a fault had yet to fire
	restarted      bool // the server was
	patience       time.Duration
}

// look brings what was observed up to date.
func (p *player) look(ctx context.Context, now time.Time) error {
	o := &p.seen
	o.now, o.link = now, p.link()
	if p.client != nil {
		o.ending = p.client.ending() // first, so that its last line is among those read next
		o.said = p.client.said()
	}
	o.followLink()
	if p.client != nil && o.stalledFor() >= stallAfter && !o.said.since(o.quietSince()).has(reconnect.Stalled) {
		p.client.note(reconnect.Event{Step: reconnect.Stalled, By: reconnect.ByClient, Inferred: true})
	}
	reports, err := p.Evidence.Reports(ctx, p.Player)
	o.reports = slices.DeleteFunc(slices.Clone(reports), func(r reconnect.Report) bool {
		return slices.Contains(p.earlier, r.ID)
	})
	for _, report := range o.reports {
		o.endedAt = later(o.endedAt, said(report.Timeline).last(reconnect.Held, reconnect.Closed).At)
	}
	return err
}

func (o *observed) followLink() {
	// A return must stand for this long before another drop is one of its own.
	const steady = time.Second
	if o.oldSessionOpen() {
		o.endedAt = o.now
	}
	up := o.link.Playing && o.now.After(o.upAt) && (!o.game.Datagrams || o.link.HeardAt.After(o.upAt))
	if !o.backAt.IsZero() && (!up || o.link.Attempts > o.attemptsBack) {
		if o.attemptsBack > o.attemptsBefore && o.now.Sub(o.backAt) > steady && !o.wasPending && o.redropped.IsZero() {
			o.redropped = o.now
		}
		o.backAt = time.Time{}
	}
	if up && o.backAt.IsZero() {
		o.backAt, o.attemptsBack = o.now, o.link.Attempts
	}
	o.wasPending = o.link.Pending
}

// oldSessionOpen reports whether the server is seen to keep a session that the client has lost.
func (o *observed) oldSessionOpen() bool {
	return o.link.OldOpen > 0 || o.link.Dropped && o.link.ServerOpen && !o.game.Datagrams
}

// printsPlaying reports whether the game tells of each action that takes effect.
func (o *observed) printsPlaying() bool { return o.said.has(reconnect.Playing) }

func (o *observed) quietSince() time.Time {
	return later(o.backAt, o.said.last(reconnect.Playing).At)
}

// stalledFor is how long a player whose link is up has not played.
func (o *observed) stalledFor() time.Duration {
	if !o.printsPlaying() || o.backAt.IsZero() {
		return 0
	}
	return o.now.Sub(o.quietSince())
}

// playing reports whether the player is in the game, by the best evidence that there is.
func (o *observed) playing() bool {
	if !o.printsPlaying() {
		return !o.backAt.IsZero()
	}
	last := o.said.last(reconnect.Playing).At
	quiet := o.now.Sub(last)
	return last.After(o.upAt) && o.ending == nil && (quiet < time.Second || quiet < stallAfter && o.link.Playing)
}

// lastDrop is the report of the player's latest drop, or the zero Report.
func (o *observed) lastDrop() reconnect.Report {
	for _, report := range slices.Backward(o.reports) {
		if report.Outcome != reconnect.OutcomeNoDrop {
			return report
		}
	}
	return reconnect.Report{}
}

// refused reports whether the server has turned the player away for good.
func (o *observed) refused() bool {
	last := o.lastDrop()
	return last.Outcome == reconnect.OutcomeRefused && last.Reason != reconnect.AlreadyConnected
}

func (o *observed) quit() bool { return o.ending != nil || o.said.since(o.began).has(reconnect.GaveUp) }

// playsBy is when a player who is not playing has had time enough.
func (o *observed) playsBy() time.Time {
	const toRecover = 2 * stallAfter
	due := later(later(o.upAt, o.redropped), o.said.last(reconnect.Playing).At).Add(max(o.patience, toRecover))
	// Over UDP, a link that looks up may be one that the client has yet to find dead.
	if o.stalledFor() > 0 && o.backAt.Before(due) && (!o.game.Datagrams || o.quietSince().Add(toRecover).After(due)) {
		return o.quietSince().Add(toRecover)
	}
	return due
}

// waitingFor names what must yet happen before there can be a verdict, if anything.
func (p *player) waitingFor() string {
	o := &p.seen
	longest := o.patience + longestTimeout + min(p.run.game.grace(), longestTimeout)
	// A game whose resume was refused may yet get its slot back by joining anew.
	over := o.quit() || o.refused() && (p.part.Want != Resumption || !o.printsPlaying())
	switch {
	case o.now.Before(o.upAt):
		return "the network to return"
	case o.now.Sub(o.upAt) > longest && o.now.Sub(o.redropped) > o.patience:
		return ""
	case p.client == nil && o.lastDrop().Outcome == reconnect.OutcomeStartedOver && !o.oldSessionOpen():
		return "" // a tap with many players may know them by another name now
	case !o.playing() && !over && o.now.Before(o.playsBy()):
		return "the player to play again"
	case o.oldSessionOpen() && o.now.Sub(o.upAt) < longestTimeout:
		return "the server to end the old session"
	default:
		return ""
	}
}

// timersEnd is when every timer that an old session could have started has
// passed, with some to spare.
func (p *player) timersEnd() time.Time {
	o, game := &p.seen, p.run.game
	if !o.playing() {
		return o.upAt
	}
	// An end that keeps moving, as in a loop of takeovers, must not keep the check going.
	ended := o.endedAt
	if latest := o.upAt.Add(longestTimeout); ended.After(latest) {
		ended = latest
	}
	if game.Datagrams && !o.link.Reported {
		ended = later(ended, o.upAt)
	}
	// A library may tell its game of a close some time after the wire shows it: 5 s, for Centrifuge.
	timers := 5 * time.Second
	if !game.holdsForever() && p.part.Want != LostSlot && !o.restarted {
		timers = max(timers, game.grace()+game.grace()/20)
	}
	ended = ended.Add(timers)
	back := o.backAt
	if !o.redropped.IsZero() {
		back = o.redropped
	}
	return later(ended, later(o.upAt, back)).Add(2 * time.Second)
}

// timeToShow is how long harm to a player can take to be judged.
func (o *observed) timeToShow() time.Duration {
	if o.printsPlaying() {
		return stallAfter + time.Second
	}
	return 2 * time.Second
}
