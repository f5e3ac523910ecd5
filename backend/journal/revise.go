package journal

import (
	"errors"
	"maps"
	"slices"

	"github.com/rejoin-console/rejoin/backend/packed"
	"github.com/rejoin-console/rejoin/backend/store"
	"github.com/rejoin-console/rejoin/backend/watch"
)

// revision is how one player's pages change.
type revision struct {
	player        string
	pages         []written
	unusable      []*unusablePage
	before, after watch.Marks     // of the pages that were read
	presence      *watch.Presence // nil unless their last page was one of them
}

// written is a page that is new or has changed, in the form in which it is stored.
type written struct {
	pageRow
	growth int // in bytes
}

// unusablePage is a page to set aside.
type unusablePage struct {
	aside
	minute   watch.Minute
	withNews bool // it had taken its new events, which go with it
}

func (u *unusablePage) Error() string { return u.cause.Error() }

// voided lists the captures that the new events merged into others or showed to be no drops.
func (r *revision) voided() (ids []string) {
	kept := map[string]bool{}
	for _, drop := range r.after.Drops {
		kept[drop.ID] = true
	}
	for _, drop := range r.before.Drops {
		if !kept[drop.ID] {
			ids = append(ids, drop.ID)
		}
	}
	return ids
}

// revise works out what an arrival changes. If a page proves unusable, it starts again without it.
func (c *Cutter) revise(db store.Querier, a *arrival) (*revision, error) {
	var unusable []*unusablePage
	for {
		w := newWalk(c, db, a, unusable)
		var err error
		for len(w.minutes) > 0 && err == nil {
			err = guard(w.run)
		}
		if errors.Is(err, errPanic) && w.current != nil {
			err = w.unusableBecause(err)
		}
		page, found := errors.AsType[*unusablePage](err)
		if !found {
			return w.revision, err
		}
		unusable = append(unusable, page)
	}
}

// walk goes through the pages of one player that an arrival touches.
type walk struct {
	*Cutter
	*revision
	db      store.Querier
	arrived int64

	events  map[watch.Minute][]packed.Event
	minutes []watch.Minute // those of events that are still to do, in order

	current *page     // the one being read
	ahead   []pageRow // the stored pages that come next
	more    bool      // there may be others after them
}

func newWalk(c *Cutter, db store.Querier, a *arrival, unusable []*unusablePage) *walk {
	w := &walk{Cutter: c, revision: &revision{player: a.player, unusable: unusable}, db: db, arrived: a.at}
	w.events = map[watch.Minute][]packed.Event{}
	for _, minute := range a.reread {
		w.events[minute] = nil
	}
	for _, event := range packed.Entries(string(a.events)) {
		minute := watch.MinuteOf(event.At())
		w.events[minute] = append(w.events[minute], event)
	}
	for _, page := range unusable {
		if page.withNews || len(w.events[page.minute]) == 0 {
			delete(w.events, page.minute)
		}
	}
	w.minutes = slices.Sorted(maps.Keys(w.events))
	return w
}

// run reads on from the last page at or before the next minute with events. It
// stops at the first page that gets neither events nor another carry.
func (w *walk) run() error {
	if err := w.fetch(`minute >= coalesce(
		(SELECT max(minute) FROM pages WHERE source = ?1 AND player = ?2 AND minute <= ?3), ?3)`, w.minutes[0]); err != nil {
		return err
	}
	var before, after []*page
	var reading *watch.Reading // of the last page in after
	for {
		p, err := w.next()
		if err != nil {
			return err
		}
		if p == nil {
			w.conclude(before, after, nil)
			if reading != nil {
				w.presence = reading.Presence(after[len(after)-1].heard())
			}
			return nil
		}
		stored := *p
		mustScrub := p.mayRevealCopies(w.events[p.Minute])
		changed := w.takeEvents(p)
		if reading != nil {
			carried := takeCarry(p, after[len(after)-1], reading)
			if !changed && !carried {
				w.conclude(before, after, &p.Minute)
				return nil
			}
			changed, mustScrub = true, mustScrub || (carried && p.key != 0)
		}
		if w.current = p; mustScrub {
			p.scrub()
		}
		if reading, err = w.read(p, changed); err != nil {
			return err
		}
		if after = append(after, p); p.key != 0 {
			before = append(before, &stored)
		}
	}
}

func (w *walk) fetch(condition string, minute watch.Minute) (err error) {
	w.ahead, err = pageRows(w.db, "player = ?2 AND "+condition+" ORDER BY minute LIMIT 3", w.source.Name, w.player, minute)
	w.more = len(w.ahead) == 3
	return err
}

// next gives the next page, stored or new, or nil after the player's last.
func (w *walk) next() (*page, error) {
	for len(w.ahead) > 0 && (len(w.minutes) == 0 || w.ahead[0].minute <= w.minutes[0]) {
		row := w.ahead[0]
		if w.ahead = w.ahead[1:]; len(w.ahead) == 0 && w.more {
			if err := w.fetch("minute > ?3", row.minute); err != nil {
				return nil, err
			}
		}
		if slices.ContainsFunc(w.unusable, func(u *unusablePage) bool { return u.minute == row.minute }) {
			continue
		}
		p, damage := row.decode()
		if damage != nil {
			return nil, &unusablePage{aside{w.player, row.body, damage}, row.minute, false}
		}
		return p, nil
	}
	if len(w.minutes) == 0 {
		return nil, nil
	}
	return &page{Page: watch.Page{Player: w.player, Minute: w.minutes[0]}}, nil
}

// takeEvents gives a page its new events, and reports whether it must be cut again.
func (w *walk) takeEvents(p *page) bool {
	if len(w.minutes) == 0 || w.minutes[0] != p.Minute {
		return false
	}
	w.minutes = w.minutes[1:]
	known := p.Events
	if p.Add(w.events[p.Minute]...); len(known) == 0 || known[len(known)-1] != p.Events[len(p.Events)-1] {
		p.HeardAt = w.arrived
	}
	return true
}

// takeCarry gives a page what the one before it hands on, and reports whether that differs.
func takeCarry(p, previous *page, reading *watch.Reading) bool {
	after := p.Minute - previous.Minute
	if !previous.Minute.CarriesTo(p.Minute) || (p.After != 0 && p.After < after) {
		return false // any carry that it has is from a nearer page, which has expired
	}
	carry := reading.Carry()
	differs := !carry.Equal(p.Carried)
	p.Carried, p.After = carry, after
	return differs
}

// read cuts a page, and notes it for storing if it has changed.
func (w *walk) read(p *page, changed bool) (*watch.Reading, error) {
	if err := p.checkSize(); err != nil {
		return nil, w.unusableBecause(err)
	}
	reading := w.source.Read(p.Page)
	if !changed && len(p.Open.Drops)+len(p.Settled.Drops) == 0 {
		return reading, nil
	}
	// New terms can settle a drop that was open. The carry then leaves it out, so the marks must follow.
	settled, open := reading.Marks()
	if !changed && slices.Equal(settled.Drops, p.Settled.Drops) && slices.Equal(open.Drops, p.Open.Drops) {
		return reading, nil
	}
	p.Settled, p.Open = settled, open
	body := p.encode()
	w.pages = append(w.pages, written{pageRow{p.key, p.Player, p.Minute, body}, len(body) - p.stored})
	return reading, nil
}

func (w *walk) unusableBecause(cause error) error {
	return &unusablePage{aside{w.player, w.current.encode(), cause}, w.current.Minute, true}
}

// conclude notes the marks of a run's pages as they were and as they are. The page in the minute next follows both.
func (w *walk) conclude(before, after []*page, next *watch.Minute) {
	w.before, w.after = appendMarks(w.before, before, next), appendMarks(w.after, after, next)
}

func appendMarks(all watch.Marks, pages []*page, next *watch.Minute) watch.Marks {
	for _, p := range slices.Backward(pages) {
		marks := p.marks(next)
		all.Drops, all.Stays, next = append(all.Drops, marks.Drops...), append(all.Stays, marks.Stays...), &p.Minute
	}
	return all
}
