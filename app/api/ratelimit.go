package api

import (
	"fmt"
	"hash/maphash"
	"math"
	"net/http"
	"net/netip"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"golang.org/x/time/rate"

	"github.com/rejoin-console/rejoin/backend/inbox"
)

// What one address may file with reporter keys. The burst allows for a whole
// venue or mobile carrier behind one address.
const (
	reportsPerSecond = 10
	reportBurst      = 300
)

// allowances holds a rate limit for each address. Addresses are hashed to 16
// bits, so the map is bounded with no eviction, and a few addresses share a limit.
type allowances struct {
	mu       sync.Mutex
	seed     maphash.Seed
	limiters map[uint16]*rate.Limiter
}

func (a *allowances) of(sender netip.Prefix) *rate.Limiter {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.limiters == nil {
		a.seed, a.limiters = maphash.MakeSeed(), map[uint16]*rate.Limiter{}
	}
	slot := uint16(maphash.Comparable(a.seed, sender))
	if a.limiters[slot] == nil {
		a.limiters[slot] = rate.NewLimiter(reportsPerSecond, reportBurst)
	}
	return a.limiters[slot]
}

// throttle holds a reporter key's request for up to patience, and refuses one
// that would have to wait longer.
func (a *API) throttle(w http.ResponseWriter, r *http.Request, key inbox.Key, patience time.Duration) error {
	if key.Role != inbox.Reporter {
		return nil
	}
	turn := a.allowances.of(a.senderOf(r)).Reserve()
	if wait := turn.Delay(); wait > patience {
		turn.Cancel()
		w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(wait.Seconds()))))
		return huma.Error429TooManyRequests(fmt.Sprintf(
			"one address may file %d reports at once, then %d a second", reportBurst, reportsPerSecond))
	}
	select {
	case <-time.After(turn.Delay()):
		return nil
	case <-r.Context().Done():
		return r.Context().Err()
	}
}

// senderOf gives a request's IPv4 address, or its IPv6 network. Anyone can write
// X-Forwarded-For, so it counts only from a local peer of a console that has a host name.
func (a *API) senderOf(r *http.Request) netip.Prefix {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr) // the server wrote it
	address := peer.Addr().Unmap()
	if len(a.Hosts) > 0 && (address.IsLoopback() || address.IsPrivate()) {
		hops := strings.Join(r.Header.Values("X-Forwarded-For"), ",")
		if last, err := netip.ParseAddr(strings.TrimSpace(hops[strings.LastIndex(hops, ",")+1:])); err == nil {
			address = last.Unmap()
		}
	}
	network, _ := address.Prefix(min(address.BitLen(), 64))
	return network
}
