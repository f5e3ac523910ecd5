package tap

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

// A few clients' first messages show all the fields that a game's have.
const (
	surveyedInAll = 512 // messages
	surveyedEach  = 8
	listedFields  = 64
)

// survey gathers the names of the fields that could name a player.
type survey struct {
	messages atomic.Int64
	mu       sync.Mutex
	fields   map[string]struct{}
}

// add searches a client's message, and reports whether more are wanted.
func (s *survey) add(m protocol.Message, reader protocol.Reader) bool {
	if s.messages.Add(1) > surveyedInAll {
		return false
	}
	fields := protocol.Fields(m, reader)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, field := range fields {
		if len(s.fields) < listedFields {
			s.fields[field] = struct{}{}
		}
	}
	return true
}

// list puts the likeliest first.
func (s *survey) list() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	rank := map[bool]int{false: 1}
	return slices.SortedFunc(maps.Keys(s.fields), func(a, b string) int {
		return cmp.Or(rank[protocol.LooksLikeName(a)]-rank[protocol.LooksLikeName(b)], cmp.Compare(a, b))
	})
}
