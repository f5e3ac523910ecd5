package format

import (
	"cmp"
	"errors"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Options supply what a log's lines leave out.
type Options struct {
	Date time.Time      // the day on which the log starts, at midnight UTC
	Zone *time.Location // of the times that name none; by default the format's, or else UTC
	// Now gives the time of a line that has none. It is for a log that is read as it
	// is written: without it, such a line is an error.
	Now func() time.Time
}

// ErrUnknownPlayer is why a line gives no event if it names only a session, and no
// earlier line said whose. A log that starts in mid-play has a few such lines.
var ErrUnknownPlayer = errors.New("no earlier line says whose session this is")

// Reader makes events of one server's matched lines, which it must see in order. Its
// memory follows the players who are online.
//
// An event depends on its own line wherever it can, and never on a line's number,
// so that an overlapping copy of the log gives the same events again.
type Reader struct {
	format *Format
	now    func() time.Time
	clock  clock
	roster roster

	latest  time.Time      // the time that the last line was stamped with
	instant time.Time      // of the latest event
	ties    map[string]int // how many events each player has had at that instant
	events  []reconnect.Event
}

// NewReader starts on a log.
func (f *Format) NewReader(options Options) *Reader {
	return &Reader{
		format: f, now: options.Now, roster: newRoster(), ties: map[string]int{},
		clock: clock{zone: cmp.Or(options.Zone, f.zone), day: options.Date},
	}
}

// NextFile goes on to the next file of the same log, which starts on the given day if that is known.
func (r *Reader) NextFile(date time.Time) {
	if !date.IsZero() {
		r.clock.day, r.clock.wall = date, time.Time{}
	}
}

// Latest is how far the log's own clock has come. An event's "at" does not move it.
func (r *Reader) Latest() time.Time { return r.latest }

// AssumedUTC reports whether a time was read as UTC because nobody named its zone.
func (r *Reader) AssumedUTC() bool { return r.clock.zoneless && r.clock.zone == nil }

// AssumedDate reports whether a time took its day from the options.
func (r *Reader) AssumedDate() bool { return r.clock.dayless }

// SteppedBack reports whether times with no zone went backwards, as they do when summer time ends.
func (r *Reader) SteppedBack() bool { return r.clock.steppedBack }

// Read gives the events of the next line. They are valid until the next call.
func (r *Reader) Read(m *Match) ([]reconnect.Event, error) {
	if m == nil || m.Typed || m.Rule != nil && m.Rule.Ignore {
		return nil, nil
	}
	if m.Err != nil {
		return nil, m.Err
	}
	at, err := r.Time(m)
	if err != nil || !m.Known() {
		return nil, err
	}
	event := m.event
	event.At = at
	r.events = r.events[:0]
	r.roster.forgetOld(at)
	switch {
	case m.Printed:
		err = r.readPrinted(event, !m.event.At.IsZero())
	case event.Step == "":
		r.roster.introduce(event, m.name)
	case m.Rule.Everyone:
		for _, c := range r.roster.endAll(at) {
			r.emit(c.stamped(event))
		}
	case event.Step == reconnect.Joined || event.Step == reconnect.Returned || event.Step == reconnect.Accepted:
		err = r.readJoin(event, m)
	default:
		err = r.readStep(event, m)
	}
	return r.events, err
}

// Time gives the moment of the next line, and makes no event of it.
func (r *Reader) Time(m *Match) (time.Time, error) {
	switch {
	case !m.event.At.IsZero():
		return m.event.At, nil
	case m.stamp.found:
		at, err := r.clock.resolve(m.stamp)
		r.latest = cmp.Or(at, r.latest)
		return at, err
	case r.now != nil:
		return r.now().UTC(), nil
	case m.Printed:
		return time.Time{}, invalid(`the event has no "at", and its line has no time`)
	default:
		return time.Time{}, invalid(`the line has no time where the format's "time" looks for one`)
	}
}

// readPrinted takes an event as the game gave it, and adds only whose it is.
func (r *Reader) readPrinted(event reconnect.Event, ownTime bool) error {
	c := r.roster.byID[event.Session]
	switch {
	case event.Player == "" && event.Session == "":
		return invalid(`"player" is missing`)
	case event.Player == "" && (c == nil || c.Player == ""):
		return ErrUnknownPlayer
	case event.Player == "":
		event.Player, event.Match = c.Player, cmp.Or(event.Match, c.Match)
	case event.Session != "" && (c == nil || c.Player != event.Player):
		c = r.roster.add(event)
	}
	if c != nil {
		// The log's own line about the same end is still wanted, so the session stays open.
		c.Seen, c.Lapsing = event.At, c.Lapsing || endsSession(event.Step)
	}
	if ownTime {
		r.events = append(r.events, event) // it must equal the same event sent over HTTP
	} else {
		r.emit(event)
	}
	return nil
}

func (r *Reader) readJoin(event reconnect.Event, m *Match) error {
	c := r.roster.arriving(event, m.name)
	if c == nil {
		return ErrUnknownPlayer
	}
	if c.Joined {
		return nil // announced again, as at a change of map
	}
	if event.Step == reconnect.Joined {
		switch {
		case m.Rule.Resumes && r.roster.wasHere(c):
			event.Step = reconnect.Accepted
		case m.Rule.Resumes && c.Introduced.IsZero(), !m.Rule.Resumes && !m.Rule.NewSlot:
			event.Step = reconnect.Returned
		}
	}
	if c.ID == "" && r.format.namesSessions { // its end will have to be told from that of another
		c.ID, c.Guessed = event.At.Format("15:04:05.000"), true
	}
	r.roster.admit(c, event.At)
	r.emit(c.stamped(event))
	return nil
}

func (r *Reader) readStep(event reconnect.Event, m *Match) error {
	c := r.roster.subject(event, m)
	ends := endsSession(event.Step)
	switch {
	case c == nil:
		return ErrUnknownPlayer
	case c.Ended && ends:
		return nil // servers log one end in several lines, and the first has the cause
	}
	// Whoever never got in has no session to lose, and a stranger who is turned away is not coming back.
	unwanted := c.Player == "" || r.roster.isWaiting(c) && ends &&
		(event.Step != reconnect.Refused || m.Rule.Follows && !r.roster.wasHere(c))
	if c.Seen = event.At; ends {
		r.roster.end(c, event)
	}
	if unwanted {
		return nil
	}
	if m.silence > 0 {
		r.events = append(r.events, c.stamped(reconnect.Event{At: event.At.Add(-m.silence), Step: reconnect.Dropped}))
	}
	r.emit(c.stamped(event))
	if event.Step == reconnect.Attempted && event.Session == "" {
		r.events[len(r.events)-1].Session = "" // an attempt is not the open session's doing
	}
	return nil
}

// emit keeps the order of a player's lines where the log's clock is too coarse to:
// each further event of one instant comes a microsecond later.
func (r *Reader) emit(event reconnect.Event) {
	if !event.At.Equal(r.instant) {
		r.instant = event.At
		clear(r.ties)
	}
	event.At = event.At.Add(time.Duration(r.ties[event.Player]) * time.Microsecond)
	r.ties[event.Player]++
	r.events = append(r.events, event)
}
