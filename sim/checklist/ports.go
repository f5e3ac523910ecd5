package checklist

import (
	"math/rand/v2"
	"net"
	"net/url"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/prometheus/procfs"
)

// listens reports whether a server has an address. Where it can, it finds out
// without connecting, since some servers give every connection a seat.
func listens(upstream *url.URL) bool {
	port, _ := strconv.Atoi(upstream.Port())
	raw := upstream.Scheme == "tcp" || upstream.Scheme == "udp"
	if raw && runtime.GOOS == "linux" {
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

// boundPorts reads Linux's tables of sockets. One that is missing, as IPv6's may be, has none.
func boundPorts(network string) (ports []uint64) {
	const listening = 0x0A
	system, _ := procfs.NewDefaultFS()
	if network == "udp" {
		four, _ := system.NetUDP()
		six, _ := system.NetUDP6()
		for _, socket := range append(four, six...) {
			ports = append(ports, socket.LocalPort)
		}
		return ports
	}
	four, _ := system.NetTCP() //nolint:staticcheck // its successor, netlink, is not in this library
	six, _ := system.NetTCP6() //nolint:staticcheck // the same
	for _, socket := range append(four, six...) {
		if socket.St == listening {
			ports = append(ports, socket.LocalPort)
		}
	}
	return ports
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
	address := "127.0.0.1:" + strconv.Itoa(port)
	stream, err := net.Listen("tcp", address)
	if err != nil {
		return false
	}
	defer stream.Close()
	datagrams, err := net.ListenPacket("udp", address)
	if err == nil {
		datagrams.Close()
	}
	return err == nil
}
