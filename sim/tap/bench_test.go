package tap

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"net/http/httptest"
	"runtime"
	"testing"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

// bareSockets gives a way to open WebSockets through a tap, as the two bare
// connections at their ends.
func bareSockets(b *testing.B) func() (client, server net.Conn) {
	b.Helper()
	accepted := make(chan net.Conn, 1)
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if conn, err := (&websocket.Upgrader{}).Upgrade(w, r, nil); err == nil {
			accepted <- conn.NetConn()
		}
	}))
	b.Cleanup(upstream.Close)
	tap, err := Open(Config{Upstream: upstream.URL, Protocol: protocol.Generic, Grace: 1}, "127.0.0.1:0", func(...reconnect.Event) {})
	require.NoError(b, err)
	b.Cleanup(tap.Close)
	players := 0
	return func() (client, server net.Conn) {
		players++
		conn, _, err := websocket.DefaultDialer.Dial(fmt.Sprintf("ws://%s/?player=%d", tap.Address(), players), nil)
		require.NoError(b, err)
		client, server = conn.NetConn(), <-accepted
		b.Cleanup(func() { client.Close(); server.Close() })
		roundTrip(client, server, frame(5))
		return client, server
	}
}

// frame is a masked binary message of so many bytes.
func frame(size uint16) []byte {
	head := binary.BigEndian.AppendUint16([]byte{0x82, 0x80 | 126}, size)
	return append(append(head, 1, 2, 4, 8), make([]byte, size)...)
}

func roundTrip(client, server net.Conn, data []byte) {
	_, _ = client.Write(data)
	_, _ = io.ReadFull(server, data)
	_, _ = server.Write(data)
	_, _ = io.ReadFull(client, data)
}

func BenchmarkRoundTrip(b *testing.B) {
	client, server := bareSockets(b)()
	data := frame(200)
	b.ReportAllocs()
	for b.Loop() {
		roundTrip(client, server, data)
	}
}

func BenchmarkBulk(b *testing.B) {
	client, server := bareSockets(b)()
	go func() { _, _ = io.Copy(io.Discard, server) }()
	data := frame(math.MaxUint16)
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		_, _ = client.Write(data)
	}
}

// BenchmarkConnection's memory includes the bare connections at both ends.
func BenchmarkConnection(b *testing.B) {
	inUse := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapInuse + stats.StackInuse)
	}
	open, before := bareSockets(b), inUse()
	for b.Loop() {
		open()
	}
	b.ReportMetric((inUse()-before)/float64(b.N)/1024, "KiB/connection")
}
