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
	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"github.com/rejoin-console/rejoin/backend/settings"
)

// What one address may file with reporter keys. The burst allows for a whole
// venue or mobile carrier behind one address.
const (
	reportsPerSecond = 10
	reportBurst      = 300
)

// allowance is what one address may take.
type allowance struct {
	reports *rate.Limiter
	room    *semaphore.Weighted // bytes of bodies
}

// allowances holds an allowance for each address. Addresses are hashed to 16
// bits, so the map is bounded with no eviction, and a few addresses share one.
type allowances struct {
	mu     sync.Mutex
	seed   maphash.Seed
	bySlot map[uint16]*allowance
}

func (a *allowances) of(sender netip.Prefix) *allowance {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.bySlot == nil {
		a.seed, a.bySlot = maphash.MakeSeed(), map[uint16]*allowance{}
	}
	slot := uint16(maphash.Comparable(a.seed, sender))
	if a.bySlot[slot] == nil {
		a.bySlot[slot] = &allowance{rate.NewLimiter(reportsPerSecond, reportBurst), semaphore.NewWeighted(senderBytes)}
	}
	return a.bySlot[slot]
}

// throttle holds a reporter key's request for up to maxWait, and refuses one
// that would have to wait longer.
func (a *API) throttle(w http.ResponseWriter, r *http.Request, key settings.Key, maxWait time.Duration) error {
	if key.Role != settings.Reporter {
		return nil
	}
	turn := a.allowances.of(a.senderOf(r)).reports.Reserve()
	if wait := turn.Delay(); wait > maxWait {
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
