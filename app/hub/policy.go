package hub

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"
	"sort"
	"sync"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
)

const (
	serversRemembered  = 1000
	policiesRemembered = 4000

	// changeDoubt is how near to a change of policy a drop may have happened under the other
	// one. A server's clock may be off, and it may hear of the change late.
	changeDoubt = 10 * time.Minute
)

// policyState is a source's policy, now and in the past.
type policyState struct {
	changing sync.Mutex // keeps changes in order from the disk to the history

	mu       sync.Mutex
	current  settings.PolicyVersion
	replaced chan struct{} // closed when current is
	imposed  []*reconnect.Override
	history  []policySince // oldest first; the last is current, under the imposed overrides
	fetches  map[string]Fetch
}

type policySince struct {
	reconnect.Policy
	stated  reconnect.Policy // the same, without the defaults that nobody chose
	version int
	from    time.Time
}

// Fetch is the last time that a game server asked for the policy.
type Fetch struct {
	Server  string    `json:"server"`
	Version int       `json:"version"`
	At      time.Time `json:"at"`
}

// Policy is the policy in force.
func (s *Source) Policy() reconnect.Policy {
	s.policy.mu.Lock()
	defer s.policy.mu.Unlock()
	return s.policy.history[len(s.policy.history)-1].Policy
}

// indexAt finds the policy in force at a time. The oldest describes all that came before it.
func (p *policyState) indexAt(at time.Time) int {
	return max(sort.Search(len(p.history), func(i int) bool { return p.history[i].from.After(at) })-1, 0)
}

// termsAt gives the terms by which a player's drop at some time is judged.
func (s *Source) termsAt(at time.Time, player reconnect.Attributes) reconnect.Terms {
	s.policy.mu.Lock()
	defer s.policy.mu.Unlock()
	return s.policy.history[s.policy.indexAt(at)].stated.For(player)
}

// termsNear gives the terms of the other versions that were in force at about some time.
func (s *Source) termsNear(at time.Time, player reconnect.Attributes) (others []reconnect.Terms) {
	s.policy.mu.Lock()
	defer s.policy.mu.Unlock()
	p := &s.policy
	own := p.history[p.indexAt(at)]
	for _, policy := range p.history[p.indexAt(at.Add(-changeDoubt)) : p.indexAt(at.Add(changeDoubt))+1] {
		terms := policy.stated.For(player)
		if policy.version != own.version && terms != own.stated.For(player) && !slices.Contains(others, terms) {
			others = append(others, terms)
		}
	}
	return others
}

// statedTerms are the general terms in force, or zero if nobody chose them.
func (s *Source) statedTerms() reconnect.Terms {
	s.policy.mu.Lock()
	defer s.policy.mu.Unlock()
	return s.policy.history[len(s.policy.history)-1].stated.Terms
}

// PolicyVersion gives the version in force, and a channel that closes when another replaces it.
func (s *Source) PolicyVersion() (settings.PolicyVersion, <-chan struct{}) {
	s.policy.mu.Lock()
	defer s.policy.mu.Unlock()
	return s.policy.current, s.policy.replaced
}

// ChangePolicy stores a change and then puts it in force.
func (s *Source) ChangePolicy(ctx context.Context, change settings.PolicyChange) (settings.PolicyVersion, error) {
	s.policy.changing.Lock()
	defer s.policy.changing.Unlock()
	current, _ := s.PolicyVersion()
	if s.Name != Sim && change.EndsAssumption(current) {
		// The drops are marked first, so that a crash cannot leave the policy stored and the old verdicts standing.
		defer s.wake()
		s.cutting.Lock()
		defer s.cutting.Unlock()
		if err := s.cutter.Rejudge(ctx); err != nil {
			return current, err
		}
	}
	version, err := s.data.Settings.ChangePolicy(ctx, s.Name, change)
	if err == nil && version.Version != current.Version {
		s.adopt(version)
	}
	return version, err
}

// stated is the part of a version that is evidence. The simulated server obeys even the defaults.
func (s *Source) stated(version settings.PolicyVersion) reconnect.Policy {
	if s.Name == Sim {
		return version.Policy
	}
	return version.Stated()
}

// GraceStated reports whether drops are judged by the general grace period in force.
func (s *Source) GraceStated() bool {
	return s.statedTerms().Grace != 0
}

// describesPast reports whether a version is the first to say what grace period the servers keep.
func (s *Source) describesPast(before, after settings.PolicyVersion) bool {
	return s.Name != Sim && before.AssumedGrace != 0 && after.AssumedGrace == 0
}

// backdate gives the times with no stated grace period what the next version adds to the current one.
func (p *policyState) backdate(next reconnect.Policy) {
	added := slices.DeleteFunc(slices.Clone(next.Overrides), func(o reconnect.Override) bool {
		return slices.ContainsFunc(p.current.Policy.Overrides, func(old reconnect.Override) bool {
			return reflect.DeepEqual(old, o)
		})
	})
	for i := range p.history {
		if past := &p.history[i].stated; past.Grace == 0 {
			*past = reconnect.Policy{Terms: past.Or(next.Terms), Overrides: slices.Concat(past.Overrides, added)}
		}
	}
}

// Impose puts an override before all others until it is lifted. It is never
// stored, and stands in no version.
func (s *Source) Impose(override reconnect.Override) (lift func()) {
	change := func(edit func(*policyState)) {
		s.policy.changing.Lock()
		defer s.policy.changing.Unlock()
		s.enforce(time.Now().UTC(), edit)
	}
	change(func(p *policyState) { p.imposed = append(p.imposed, &override) })
	return func() {
		change(func(p *policyState) {
			p.imposed = slices.DeleteFunc(p.imposed, func(o *reconnect.Override) bool { return o == &override })
		})
	}
}

func (s *Source) adopt(version settings.PolicyVersion) {
	s.enforce(version.ChangedAt, func(p *policyState) {
		if p.replaced != nil {
			close(p.replaced)
		}
		if s.describesPast(p.current, version) {
			p.backdate(version.Policy)
		}
		p.current, p.replaced = version, make(chan struct{})
	})
}

// enforce makes an edit of the state govern drops from a time on.
func (s *Source) enforce(from time.Time, edit func(*policyState)) {
	p := &s.policy
	p.mu.Lock()
	defer p.mu.Unlock()
	edit(p)
	inForce := reconnect.Policy{Terms: p.current.Policy.Terms}
	for _, override := range p.imposed {
		inForce.Overrides = append(inForce.Overrides, *override)
	}
	inForce.Overrides = append(inForce.Overrides, p.current.Policy.Overrides...)
	stated := reconnect.Policy{Terms: s.stated(p.current).Terms, Overrides: inForce.Overrides}
	p.history = slices.DeleteFunc(p.history, func(old policySince) bool { return !old.from.Before(from) })
	p.history = append(p.history[max(len(p.history)+1-policiesRemembered, 0):],
		policySince{inForce, stated, p.current.Version, from})
}

// NoteFetch records that a server has a version of the policy.
func (s *Source) NoteFetch(server string, version int) {
	s.policy.mu.Lock()
	defer s.policy.mu.Unlock()
	if s.policy.fetches == nil {
		s.policy.fetches = map[string]Fetch{}
	}
	s.policy.fetches[server] = Fetch{Server: server, Version: version, At: time.Now().UTC()}
	if len(s.policy.fetches) > serversRemembered {
		stalest := slices.MinFunc(slices.Collect(maps.Values(s.policy.fetches)), func(a, b Fetch) int { return a.At.Compare(b.At) })
		delete(s.policy.fetches, stalest.Server)
	}
}

// Fetches lists, by name, the servers that have asked for the policy since the start.
func (s *Source) Fetches() []Fetch {
	s.policy.mu.Lock()
	defer s.policy.mu.Unlock()
	return slices.SortedFunc(maps.Values(s.policy.fetches), func(a, b Fetch) int { return cmp.Compare(a.Server, b.Server) })
}
