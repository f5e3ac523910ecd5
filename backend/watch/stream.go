package watch

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/backend/packed"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Captures cuts all of a source's events, given in any order, into captures,
// oldest first. It is the measure for everything that cuts them piece by piece.
func (s Source) Captures(events []reconnect.Event) []Capture {
	stream := NewStream(s)
	stream.Add(events...)
	return stream.Close()
}

// Reports is Captures for a run that is over, when nothing is worth waiting for.
func (s Source) Reports(events []reconnect.Event) []reconnect.Report {
	reports := []reconnect.Report{}
	for _, capture := range s.Captures(events) {
		reports = append(reports, capture.Report)
	}
	return reports
}

// Stream cuts events in memory. A caller that adds them in order of time, and
// calls Advance, keeps that memory to the players of the last half day and
// the drops of the last two days.
type Stream struct {
	source  Source
	players map[string]*follower
	unread  map[Minute][]*follower // who has a page in each minute
	settled Marks
	drafts  map[string]*Draft // of the drops that have yet to be handed out
	swept   time.Time         // when Advance last read pages
	today   Instant           // the first day that has yet to be handed out
}

// follower is one player's place in a Stream.
type follower struct {
	pages map[Minute]*Page // unread

	// What is left of the last page that was read.
	read  *Minute
	carry Carry
	open  Marks
}

// NewStream starts with no events.
func NewStream(source Source) *Stream {
	return &Stream{
		source: source, players: map[string]*follower{}, unread: map[Minute][]*follower{},
		drafts: map[string]*Draft{},
	}
}

// Add takes events, and ignores those that name no player.
func (s *Stream) Add(events ...reconnect.Event) {
	for i := range events {
		event := &events[i]
		if event.Player == "" {
			continue
		}
		if event.Step == reconnect.Synced && event.By != reconnect.ByTap {
			s.source.NoteSynced(event.At)
		}
		page := s.pageFor(event.Player, MinuteOf(event.At))
		page.Events = append(page.Events, packed.Pack(event))
	}
}

func (s *Stream) pageFor(player string, minute Minute) *Page {
	f := s.players[player]
	if f == nil {
		f = &follower{pages: map[Minute]*Page{}}
		s.players[strings.Clone(player)] = f
	}
	if f.read != nil {
		minute = max(minute, *f.read) // later than Advance allowed for, and still read
	}
	if f.pages[minute] == nil {
		f.pages[minute] = &Page{Player: strings.Clone(player), Minute: minute}
		s.unread[minute] = append(s.unread[minute], f)
	}
	return f.pages[minute]
}

// Advance promises that no event to come is over ten minutes older than a time.
// It gives the captures that nothing can change any more, oldest first.
func (s *Stream) Advance(now time.Time) []Capture {
	if now.Sub(s.swept).Abs() < lateReturn {
		return nil
	}
	s.swept = now
	before := MinuteOf(now.Add(-lateReturn))
	s.readPages(func(minute Minute) bool { return minute < before })
	for player, f := range s.players {
		if len(f.pages) == 0 && !f.read.CarriesTo(before) {
			s.settle(f.open)
			delete(s.players, player)
		}
	}
	// A drop is stamped by its whole day, so it waits until that day is settled.
	today := dayOf(InstantOf(now.Add(-LongestSilence - dayMargin - time.Hour)))
	if today == s.today {
		return nil
	}
	s.today = today
	return s.handOut(today)
}

// View is the live view of a player, on a clock that the caller shares with their events.
func (s *Stream) View(player string, now time.Time) (reconnect.Player, bool) {
	f := s.players[player]
	if f == nil {
		return reconnect.Player{}, false
	}
	page := Page{Player: player, Minute: MinuteOf(now), Carried: Carry{Context: f.carry.Context}, Events: slices.Clone(f.carry.Events)}
	for _, unread := range f.pages {
		page.Events = append(page.Events, unread.Events...)
	}
	if len(page.Events) == 0 {
		page.Carried, page.Events = Carry{}, f.carry.Context
	}
	if page.Add(); len(page.Events) == 0 {
		return reconnect.Player{}, false
	}
	return s.source.View([]Page{page}, now.Sub(page.Newest())), true
}

// Close gives the remaining captures, oldest first.
func (s *Stream) Close() []Capture {
	s.readPages(func(Minute) bool { return true })
	for _, f := range s.players {
		s.settle(f.open)
	}
	clear(s.players)
	return s.handOut(Never)
}

func (s *Stream) readPages(ready func(Minute) bool) {
	for _, minute := range slices.Sorted(maps.Keys(s.unread)) {
		if !ready(minute) {
			return
		}
		for _, f := range s.unread[minute] {
			s.readPage(f, *f.pages[minute])
			delete(f.pages, minute)
		}
		delete(s.unread, minute)
	}
}

func (s *Stream) readPage(f *follower, page Page) {
	page.Add()
	if f.read != nil && f.read.CarriesTo(page.Minute) {
		page.Carried = f.carry
		for _, drop := range f.open.Drops {
			delete(s.drafts, drop.ID)
		}
	} else {
		s.settle(f.open)
	}
	reading := s.source.Read(page)
	settled, open := reading.Marks()
	for _, drop := range settled.With(open).Drops {
		s.drafts[drop.ID] = reading.Draft(drop.ID)
	}
	s.settle(settled)
	f.read, f.carry, f.open = new(page.Minute), reading.Carry(), open
}

func (s *Stream) settle(marks Marks) {
	s.settled.Drops = append(s.settled.Drops, marks.Drops...)
	s.settled.Stays = append(s.settled.Stays, marks.Stays...)
}

// handOut stamps and diagnoses the settled drops before a time, and lets go of
// the marks that no later drop needs.
func (s *Stream) handOut(before Instant) (captures []Capture) {
	all := Marks{}.With(s.settled)
	for _, f := range s.players {
		all.Drops, all.Stays = append(all.Drops, f.open.Drops...), append(all.Stays, f.open.Stays...)
	}
	slices.SortFunc(all.Drops, func(a, b Drop) int { return inDropOrder(&a, &b) })
	stamper, firstJoin, limits := NewStamper(all), firstJoins(all.Stays), map[Instant]AgeLimits{}
	for _, drop := range s.settled.Drops {
		draft := s.drafts[drop.ID]
		if draft == nil || drop.At >= before {
			continue
		}
		if _, searched := limits[drop.Day()]; !searched {
			limits[drop.Day()] = FindAgeLimits(sampleOf(all.Drops, drop.Day()))
		}
		captures = append(captures, draft.Capture(stamper.Stamps(drop, firstJoin(drop), limits[drop.Day()])))
		delete(s.drafts, drop.ID)
	}
	s.settled.Drops = slices.DeleteFunc(s.settled.Drops, func(drop Drop) bool { return drop.At < before.Add(-dayMargin) })
	s.settled.Stays = slices.DeleteFunc(s.settled.Stays, func(stay Stay) bool { return stay.Until < before.Add(-JoinReach/2) })
	slices.SortFunc(captures, func(a, b Capture) int {
		return cmp.Or(a.At.Compare(b.At), strings.Compare(a.Player, b.Player), strings.Compare(a.ID, b.ID))
	})
	return captures
}

// firstJoins makes a function that finds the first join of a drop's match.
func firstJoins(stays []Stay) func(Drop) Instant {
	joins := map[string][]Instant{}
	for _, stay := range stays {
		if stay.Joined {
			joins[stay.Match] = append(joins[stay.Match], stay.Since)
		}
	}
	for _, times := range joins {
		slices.Sort(times)
	}
	return func(drop Drop) Instant {
		if i, _ := slices.BinarySearch(joins[drop.Match], drop.JoinsSince()); i < len(joins[drop.Match]) {
			return joins[drop.Match][i]
		}
		return Never
	}
}
