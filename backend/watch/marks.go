package watch

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/rejoin-console/rejoin/backend/packed"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// Instant is a time in Unix microseconds.
type Instant int64

// Never is later than any event.
const Never Instant = 1 << 62

// InstantOf converts a time.
func InstantOf(at time.Time) Instant { return Instant(at.UnixMicro()) }

// Time converts back.
func (i Instant) Time() time.Time { return time.UnixMicro(int64(i)).UTC() }

// Add moves an instant by a duration.
func (i Instant) Add(d time.Duration) Instant { return i + Instant(d.Microseconds()) }

// Marks are the little that must be known of a page without reading it: which
// captures it makes, and what other players' captures learn from it.
type Marks struct {
	Drops []Drop `json:"drops,omitempty"`
	Stays []Stay `json:"stays,omitempty"`
}

// unknown stands for a duration that the events do not give.
const unknown reconnect.Millis = -1

// Drop stands for one capture.
type Drop struct {
	ID       string           `json:"id"`
	Player   string           `json:"player"`
	Match    string           `json:"match,omitempty"`
	Node     string           `json:"node,omitempty"` // where its session opened
	At       Instant          `json:"at"`
	LostLink bool             `json:"lost_link,omitempty"` // a connection failed, and nobody injected that
	Age      reconnect.Millis `json:"age_ms"`              // of its session
	Gap      reconnect.Millis `json:"gap_ms"`              // until the first attempt to return
	Digest   int64            `json:"digest"`              // of its evidence
}

// Stay is the time for which one session held a player's slot in a match.
type Stay struct {
	Match  string  `json:"match,omitempty"`
	Node   string  `json:"node,omitempty"`
	Since  Instant `json:"since"`
	Until  Instant `json:"until"`
	Joined bool    `json:"joined,omitempty"` // it began with a new slot

	// Hostless makes it the time in which the match's players lose their links because its host has left.
	Hostless bool `json:"hostless,omitempty"`
}

// With gives the marks of both.
func (m Marks) With(more Marks) Marks {
	return Marks{slices.Concat(m.Drops, more.Drops), slices.Concat(m.Stays, more.Stays)}
}

// Marks gives those that no later page can change, and those that stand only
// until the player's next page is read.
func (r *Reading) Marks() (settled, open Marks) {
	for _, m := range r.matches {
		for _, e := range m.episodes {
			if m.isOpen(e) {
				open.Drops = append(open.Drops, r.drop(e))
			} else {
				settled.Drops = append(settled.Drops, r.drop(e))
			}
		}
		carried := r.carriedSessions(m)
		for _, s := range m.Sessions {
			switch {
			case s.Opened == nil && s.Next == nil && s != m.Holder:
			case carried[s]:
				open.Stays = m.appendStays(open.Stays, s)
			default:
				settled.Stays = m.appendStays(settled.Stays, s)
			}
		}
	}
	return settled, open
}

func (r *Reading) drop(e *episode) Drop {
	report, began := &e.report, e.first().At
	drop := Drop{
		ID: report.ID, Player: report.Player, Match: report.Match, At: InstantOf(began),
		LostLink: e.lostLink() && e.fault() == "", Age: unknown, Gap: unknown, Digest: r.digest(e),
	}
	if e.origin != nil && e.origin.Opened != nil {
		drop.Node, drop.Age = nodeOf(e.origin), max(reconnect.Between(e.origin.Opened.At, began), unknown)
	}
	arrives := func(entry *timeline.Entry) bool { return entry.Owner != e.origin && entry == entry.Owner.Arrival() }
	if i := slices.IndexFunc(e.entries, arrives); i > 0 {
		drop.Gap = reconnect.Between(began, e.entries[i].At)
	}
	return drop
}

// nodeOf is the server that let a session in, if it named itself.
func nodeOf(s *timeline.Session) string {
	if s.Opened == nil || !s.Opened.FromServer() {
		return ""
	}
	return s.Opened.Node
}

// appendStays adds a session's stay and, if it ended with the host's leaving, the time that others take to notice.
func (m *match) appendStays(stays []Stay, s *timeline.Session) []Stay {
	const longestTimeout = time.Minute
	for _, end := range [...]*timeline.Entry{s.Ended, s.Released} {
		if end.Why().Meaning() == reconnect.HostLeft {
			at := InstantOf(end.At) // a drop is dated when the link was last heard, which may be earlier
			hostless := Stay{Match: m.id, Since: at.Add(-timeline.Skew), Until: at.Add(longestTimeout), Hostless: true}
			return append(stays, m.stay(s), hostless)
		}
	}
	return append(stays, m.stay(s))
}

// stay ends just before the next session's begins, so that a player counts once.
func (m *match) stay(s *timeline.Session) Stay {
	stay := Stay{Match: m.id, Node: nodeOf(s), Since: InstantOf(cmp.Or(s.Opened, s.First).At), Joined: s.Opened.Is(reconnect.Joined)}
	// Rounded, so that ordinary play seldom changes it.
	stay.Until = InstantOf(m.newest().At.Truncate(time.Hour).Add(LongestSilence))
	if end := s.SlotEnd(); end != nil {
		stay.Until = InstantOf(end.At)
	}
	if s.Next != nil {
		stay.Until = min(stay.Until, InstantOf(s.Next.Opened.At)-1)
	}
	return stay
}

// captureID names a drop by the session that dropped, which is the part of it
// least likely to change as evidence comes in. It depends on the events alone.
func (r *Reading) captureID(m *match, e *episode) string {
	anchor := e.anchor()
	sum := sha256.Sum256(fmt.Appendf(nil, "%q%q%q%q%t%d",
		r.source.Name, r.page.Player, m.id, anchor.Owner.ID, anchor == e.first(), anchor.At.UnixNano()))
	binary.BigEndian.PutUint32(sum[:], uint32(anchor.At.Unix())) // keeps new IDs together in an index
	return hex.EncodeToString(sum[:12])
}

// digest covers the evidence in a report. The policy is left out, because a
// change to it is for later drops.
func (r *Reading) digest(e *episode) int64 {
	var buffer [256]byte
	sum := xxhash.New()
	flags := strconv.AppendBool(strconv.AppendBool(strconv.AppendBool(buffer[:0], e.foreign), r.syncs), e.report.SendsSynced)
	_, _ = sum.Write(packed.AppendAttributes(flags, e.report.Attributes)) // a hash takes every write
	for event := range e.timeline {
		_, _ = sum.Write(packed.Append(buffer[:0], &event))
	}
	return int64(sum.Sum64())
}
