package watch

import (
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

const (
	// CrowdReach is how far apart two drops can be and still be counted in each other's stamps.
	CrowdReach = 3 * together

	// JoinReach is the longest time from a match's first join to a drop that is stamped with it.
	JoinReach = 2 * LongestSilence
)

// Stamps are what a capture learns from other players.
type Stamps struct {
	MatchSize int              `json:"match_size,omitempty"` // zero if these three are unknown
	Together  int              `json:"together,omitempty"`
	MatchTime reconnect.Millis `json:"match_time_ms,omitempty"`

	MassDrop reconnect.MassDrop `json:"mass_drop,omitzero"`
	AgeLimit reconnect.Millis   `json:"age_limit_ms,omitempty"`
}

func (s Stamps) fill(report *reconnect.Report) {
	if s.MatchSize > 0 {
		report.MatchSize, report.DroppedTogether, report.MatchTime = s.MatchSize, s.Together, new(s.MatchTime)
	}
	report.MassDrop, report.AgeLimit = s.MassDrop, s.AgeLimit
}

// Stamper works out the stamps of drops from the marks around them.
type Stamper struct {
	source         crowd
	matches, nodes map[string]*crowd
	hostless       map[string][]Stay // by match
	massDrops      map[burstKey]reconnect.MassDrop
}

// NewStamper takes marks in any order. To stamp a drop, it needs those within CrowdReach of it.
func NewStamper(marks Marks) *Stamper {
	s := &Stamper{
		matches: map[string]*crowd{}, nodes: map[string]*crowd{},
		hostless: map[string][]Stay{}, massDrops: map[burstKey]reconnect.MassDrop{},
	}
	for _, stay := range marks.Stays {
		if stay.Hostless {
			s.hostless[stay.Match] = append(s.hostless[stay.Match], stay)
			continue
		}
		for _, c := range s.crowds(stay.Match, stay.Node) {
			c.addStay(stay)
		}
	}
	for i, drop := range marks.Drops {
		for _, c := range s.crowds(drop.Match, drop.Node) {
			if drop.LostLink {
				c.losses = append(c.losses, &marks.Drops[i])
			}
		}
	}
	return s
}

func (s *Stamper) crowds(match, node string) [3]*crowd {
	if s.matches[match] == nil {
		s.matches[match] = &crowd{}
	}
	if s.nodes[node] == nil {
		s.nodes[node] = &crowd{}
	}
	return [...]*crowd{&s.source, s.matches[match], s.nodes[node]}
}

// JoinsSince is from when a join counts as the start of the drop's match.
func (d Drop) JoinsSince() Instant {
	return InstantOf(d.At.Time().Truncate(JoinReach / 2).Add(-JoinReach / 2))
}

// Stamps are for one of the drops in the marks. It takes the first join of its
// match from JoinsSince on, or Never, and the age limits of its Day.
func (s *Stamper) Stamps(drop Drop, firstJoin Instant, limits AgeLimits) (stamps Stamps) {
	// A source first heard in mid-match knows only the players who dropped, and would take them for all of it.
	if drop.Match != "" && firstJoin <= drop.At {
		match := s.matches[drop.Match].count()
		during := func(stay Stay) bool { return stay.Since <= drop.At && drop.At <= stay.Until }
		if drop.LostLink && !slices.ContainsFunc(s.hostless[drop.Match], during) {
			stamps.Together = max(len(match.burst(drop.At)), 1)
		}
		stamps.MatchSize = max(match.present(drop.At), stamps.Together, 1)
		stamps.MatchTime = reconnect.MillisOf(time.Duration(drop.At-firstJoin) * time.Microsecond)
	}
	if drop.LostLink {
		stamps.MassDrop, stamps.AgeLimit = s.massDrop(drop), limits.Of(drop)
	}
	return stamps
}
