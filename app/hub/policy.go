package hub

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/rejoin-console/rejoin/backend/inbox"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

const serversRemembered = 1000

// policyState has a lock of its own because the match server reads the policy
// while it emits events.
type policyState struct {
	changing sync.Mutex // keeps versions in order from the disk to here

	mu       sync.Mutex
	current  inbox.PolicyVersion
	replaced chan struct{} // closed when current is
	fetches  map[string]Fetch
}

// Fetch is the last time that a game server asked for the policy.
type Fetch struct {
	Server  string    `json:"server"`
	Version int       `json:"version"`
	At      time.Time `json:"at"`
}

// Policy is the policy in force.
func (s *Source) Policy() reconnect.Policy {
	version, _ := s.PolicyVersion()
	return version.Policy
}

// PolicyVersion gives the version in force, and a channel that closes when another replaces it.
func (s *Source) PolicyVersion() (inbox.PolicyVersion, <-chan struct{}) {
	s.policy.mu.Lock()
	defer s.policy.mu.Unlock()
	return s.policy.current, s.policy.replaced
}

// ChangePolicy stores a change and then puts it in force.
func (s *Source) ChangePolicy(ctx context.Context, change inbox.PolicyChange) (inbox.PolicyVersion, error) {
	s.policy.changing.Lock()
	defer s.policy.changing.Unlock()
	version, err := s.inbox.ChangePolicy(ctx, s.Name, change)
	if current, _ := s.PolicyVersion(); err == nil && version.Version != current.Version {
		s.adopt(version)
	}
	return version, err
}

func (s *Source) adopt(version inbox.PolicyVersion) {
	s.mu.Lock()
	s.watcher.SetPolicy(version.ChangedAt, version.Policy)
	s.mu.Unlock()

	s.policy.mu.Lock()
	defer s.policy.mu.Unlock()
	if s.policy.replaced != nil {
		close(s.policy.replaced)
	}
	s.policy.current, s.policy.replaced = version, make(chan struct{})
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
