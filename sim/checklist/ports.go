package checklist

import (
	"io"
	"math/rand/v2"
	"net"
	"net/url"
	"slices"
	"strconv"
	"sync"
	"time"
)

// listens reports whether a server has an address. Where it can, it finds out
// without connecting, since some servers give every connection a seat.
func listens(upstream *url.URL) bool {
	port, _ := strconv.Atoi(upstream.Port())
	raw := upstream.Scheme == "tcp" || upstream.Scheme == "udp"
	if raw && hasSocketTables {
		return isBound(upstream.Scheme, port)
	}
	if upstream.Scheme == "udp" {
		return !isFree(port)
	}
	if port == 0 {
		port = map[bool]int{false: 80, true: 443}[upstream.Scheme == "https" || upstream.Scheme == "wss"]
	}
	conn, err := net.DialTimeout("tcp", net.JoinHostPort(upstream.Hostname(), strconv.Itoa(port)), time.Second)
	if err == nil {
		conn.Close()
	}
	return err == nil
}

// socketTable is what was last read of one network's ports. A reading is slow, and many servers wait at once.
type socketTable struct {
	mu     sync.Mutex
	ports  []uint64
	readAt time.Time
}

var socketTables = map[string]*socketTable{"tcp": {}, "udp": {}}

func isBound(network string, port int) bool {
	table := socketTables[network]
	table.mu.Lock()
	defer table.mu.Unlock()
	if time.Since(table.readAt) > pollInterval {
		table.ports = boundPorts(network)
		table.readAt = time.Now()
	}
	return slices.Contains(table.ports, uint64(port))
}

var portsInUse sync.Map

// freePort picks a port below those that the system hands out by itself, so that
// no other socket takes it before the server does.
func freePort() (port int, release func()) {
	const lowest, count = 20_000, 12_000
	for {
		port = lowest + rand.IntN(count)
		if _, taken := portsInUse.LoadOrStore(port, nil); !taken && isFree(port) {
			return port, func() { portsInUse.Delete(port) }
		}
	}
}

func isFree(port int) bool {
	starting.Lock()
	defer starting.Unlock()
	// Where no port at all can be opened, looking for another would never end.
	isTaken := func(network string) bool { return !canBind(network, port) && canBind(network, 0) }
	return !isTaken("tcp") && !isTaken("udp")
}

func canBind(network string, port int) bool {
	address := "127.0.0.1:" + strconv.Itoa(port)
	var socket io.Closer
	var err error
	if network == "udp" {
		socket, err = net.ListenPacket(network, address)
	} else {
		socket, err = net.Listen(network, address)
	}
	return err == nil && socket.Close() == nil
}
