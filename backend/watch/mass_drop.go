package watch

import (
	"slices"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

const (
	smallestMassDrop = 10 // players

	// Retries are in step if most of them come equally long after their drops, to within this.
	stepWidth reconnect.Millis = 250
	// fewestRetries is how many it takes to tell.
	fewestRetries = 5
)

// burstKey names a burst by its crowd and its first loss.
type burstKey struct {
	node  string
	first *Drop
}

// massDrop describes the mass drop that a lost link was part of, on the whole source or else on its node.
func (s *Stamper) massDrop(drop Drop) reconnect.MassDrop {
	mass := s.massDropIn(s.source.count(), "", drop.At)
	if drop.Node == "" {
		return mass
	}
	// If the node's players are all who dropped, the node is the closer cause.
	if onNode := s.massDropIn(s.nodes[drop.Node].count(), drop.Node, drop.At); onNode.Players >= mass.Players {
		return onNode
	}
	return mass
}

func (s *Stamper) massDropIn(c *crowd, node string, at Instant) reconnect.MassDrop {
	burst := c.burst(at)
	if len(burst) < smallestMassDrop {
		return reconnect.MassDrop{}
	}
	key := burstKey{node, burst[0]}
	mass, judged := s.massDrops[key]
	if !judged {
		online := max(c.present(burst[0].At), len(burst))
		if 2*len(burst) > online && acrossMatches(burst) && seenToJoin(burst) {
			mass = reconnect.MassDrop{Players: len(burst), Online: online, Node: node, Retries: retriesOf(burst)}
		}
		s.massDrops[key] = mass
	}
	return mass
}

// acrossMatches leaves the loss of one match to server_failure.
func acrossMatches(burst []*Drop) bool {
	return slices.ContainsFunc(burst, func(drop *Drop) bool { return drop.Match == "" || drop.Match != burst[0].Match })
}

// seenToJoin reports whether most of the sessions' openings were seen. If they
// were not, then nor were those of the players who stayed.
func seenToJoin(burst []*Drop) bool {
	seen := 0
	for _, drop := range burst {
		if drop.Age != unknown {
			seen++
		}
	}
	return 2*seen > len(burst)
}

func retriesOf(burst []*Drop) reconnect.Retries {
	var gaps []reconnect.Millis
	for _, drop := range burst {
		if drop.Gap != unknown {
			gaps = append(gaps, drop.Gap)
		}
	}
	if len(gaps) < fewestRetries {
		return ""
	}
	slices.Sort(gaps)
	half := len(gaps) / 2
	for i, gap := range gaps[half:] {
		if gap-gaps[i] <= stepWidth {
			return reconnect.RetriesInStep
		}
	}
	return reconnect.RetriesSpread
}
