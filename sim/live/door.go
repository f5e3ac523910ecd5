package live

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"io"
	"net"
	"net/http"
	"sync"
	"time"
)

const (
	longestRequest = 16 << 10 // bytes
	requestTimeout = 10 * time.Second
	acceptPause    = 50 * time.Millisecond // after a failure, such as running out of files
)

// Door is a Server's own port. Each connection brings one request, for a
// WebSocket, so it does without an http.Server, whose buffers and second
// goroutine for each would be an eighth of the cost of a resume.
type Door struct {
	listener net.Listener
	server   *Server
	buffers  sync.Pool
	shut     context.CancelFunc
	greeting sync.WaitGroup
}

// Open listens on a TCP address until the Door is closed.
func (s *Server) Open(ctx context.Context, address string) (*Door, error) {
	// Heartbeats find a dead client sooner than keep-alives, which take four system calls to set up.
	listener, err := (&net.ListenConfig{KeepAlive: -1}).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	open, shut := context.WithCancel(context.Background())
	d := &Door{listener: listener, server: s, shut: shut}
	d.buffers.New = func() any { return bufio.NewReadWriter(bufio.NewReader(nil), bufio.NewWriter(nil)) }
	d.greeting.Go(func() { d.accept(open) })
	return d, nil
}

// URL is where clients connect.
func (d *Door) URL() string { return "ws://" + d.listener.Addr().String() }

// Close turns away the clients that have no socket yet. The others are the Server's.
func (d *Door) Close() error {
	d.shut()
	defer d.greeting.Wait()
	return d.listener.Close()
}

func (d *Door) accept(open context.Context) {
	for {
		if conn, err := d.listener.Accept(); err == nil {
			d.greeting.Go(func() { d.greet(open, conn) })
		} else if !pause(open, acceptPause) {
			return
		}
	}
}

func (d *Door) greet(open context.Context, conn net.Conn) {
	defer context.AfterFunc(open, func() { conn.Close() })()
	_ = conn.SetReadDeadline(time.Now().Add(requestTimeout)) // a dead socket fails its next read
	reply := &reply{conn: conn, buffers: d.buffers.Get().(*bufio.ReadWriter), header: http.Header{}}
	defer d.buffers.Put(reply.buffers) // the upgrader has buffers of its own, and keeps neither

	reply.buffers.Reader.Reset(io.LimitReader(conn, longestRequest))
	if request, err := http.ReadRequest(reply.buffers.Reader); err == nil {
		d.server.ServeHTTP(reply, request)
	} else {
		http.Error(reply, "this port takes only a WebSocket's opening request", http.StatusBadRequest)
	}
	if !reply.hijacked {
		reply.send()
		conn.Close()
	}
}

// reply is an http.ResponseWriter that holds a refusal, or gives up its connection.
type reply struct {
	conn     net.Conn
	buffers  *bufio.ReadWriter
	hijacked bool

	header http.Header
	status int
	bytes.Buffer
}

func (r *reply) Header() http.Header    { return r.header }
func (r *reply) WriteHeader(status int) { r.status = status }

func (r *reply) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	r.hijacked = true
	return r.conn, r.buffers, nil
}

// send is a courtesy, so its failure changes nothing.
func (r *reply) send() {
	response := http.Response{
		ProtoMajor: 1, ProtoMinor: 1, StatusCode: cmp.Or(r.status, http.StatusOK), Header: r.header,
		ContentLength: int64(r.Len()), Body: io.NopCloser(&r.Buffer), Close: true,
	}
	_ = response.Write(r.conn)
}
