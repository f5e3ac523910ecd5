package transport

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/http/httputil"
	"strings"
	"sync"

	"github.com/gorilla/websocket"

	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

// The ways in which an exchange ends with no response left to write.
var (
	errLost     = errors.New("lost to a fault")
	errUpgraded = errors.New("became a WebSocket")
)

// exchange is one HTTP request and its response.
type exchange struct {
	*proxy
	w http.ResponseWriter
	r *http.Request

	// Of a request that is followed:
	protocol *protocol.Protocol
	pipe     *pipe
	upstream net.Conn
	unwatch  func() // stops watching for the client to give up
	copying  sync.WaitGroup
	upgraded bool
}

// follow forwards a request as part of a session, under its player's faults.
func (x *exchange) follow() {
	r := x.r
	request := protocol.Message{Kind: protocol.Request, Request: r, Data: peekBody(&r.Body, r.Header)}
	p := newPipe(r.Context().Value(clientConnKey{}).(net.Conn))
	line, signs := x.Handler.Open(r.Context(), Opening{
		Client: addrPortOf(r.RemoteAddr), First: request, Protocol: x.protocol, HangUp: p.hangUp,
	})
	if line == nil {
		panic(http.ErrAbortHandler)
	}
	x.pipe, p.line = p, line

	// The server is to see the client leave only when the link says so.
	upstream, cancel := context.WithCancel(context.WithoutCancel(r.Context()))
	p.connect(fault.Server, closerFunc(cancel))
	x.watchClient(cancel)
	defer func() {
		x.unwatch()
		cancel()
		if x.copying.Wait(); !x.upgraded {
			line.Close()
		}
	}()

	if !line.Offer(fault.Client, signs, len(request.Data)).Wait(p.abandoned) {
		panic(http.ErrAbortHandler)
	}
	// The request has arrived only if there is a server to take it.
	x.forward(httptrace.WithClientTrace(upstream, &httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) {
		x.upstream = got.Conn
		if line.Relayed(got.Conn.LocalAddr()); !line.Arrive(fault.Client, signs) {
			cancel()
		}
		signs = nil // a retry on another connection says nothing new
	}}))
}

// watchClient passes it on if the client gives up on the request.
func (x *exchange) watchClient(hangUpServer func()) {
	p, told := x.pipe, make(chan struct{})
	stop := context.AfterFunc(x.r.Context(), func() {
		defer close(told)
		if p.travel(fault.Client, p.line.Parting(fault.Client)) {
			hangUpServer()
		}
	})
	x.unwatch = sync.OnceFunc(func() {
		if !stop() {
			<-told
		}
	})
}

func (x *exchange) forward(ctx context.Context) {
	reverse := httputil.ReverseProxy{
		Transport: x.transport, ErrorLog: x.server.ErrorLog, FlushInterval: -1,
		Rewrite: x.direct, ModifyResponse: x.answer, ErrorHandler: x.fail,
	}
	reverse.ServeHTTP(x.w, x.r.WithContext(ctx))
}

// answer sees the head of the server's response before the client does.
func (x *exchange) answer(response *http.Response) error {
	x.Meter.succeed()
	if x.pipe == nil {
		return nil
	}
	if x.protocol.Redirect != nil && x.r.Method == http.MethodPost {
		x.redirect(response, x.protocol, x.r.Host)
	}
	head := protocol.Message{From: fault.Server, Kind: protocol.Response, Request: x.r, Status: response.StatusCode}
	upgrades := response.StatusCode == http.StatusSwitchingProtocols
	var signs []protocol.Sign
	var body framer
	switch {
	case upgrades || response.ContentLength == 0:
		signs = x.pipe.line.Read(head)
	case strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream"):
		signs, body = x.pipe.line.Read(head), &eventScanner{}
	default:
		body = &bodyScanner{head: head, encoding: response.Header.Get("Content-Encoding"), remaining: response.ContentLength}
	}
	passage := x.pipe.line.Send(fault.Server, signs, 0)
	if body != nil {
		x.streamBody(response, body) // at once, or lag would hold the body up a second time
	}
	if !x.pipe.await(passage, fault.Server, signs) {
		return errLost
	}
	if upgrades && websocket.IsWebSocketUpgrade(x.r) {
		return x.upgrade(response)
	}
	if body == nil {
		x.unwatch()
	}
	return nil
}

// streamBody has a response's body reach the client piece by piece, as the link allows.
func (x *exchange) streamBody(response *http.Response, messages framer) {
	sent := response.Body
	reader, writer := io.Pipe()
	response.Body = &ending{ReadCloser: reader, remaining: response.ContentLength, ends: x.unwatch}
	x.copying.Add(1)
	s := &stream{pipe: x.pipe, from: fault.Server, receiver: writer, framer: messages}
	go s.run(newSource(sent), nil, func() {
		writer.CloseWithError(errLost) // unless the end of it got through
		sent.Close()
		x.copying.Done()
	})
}

// ending tells when a body's last byte is about to go out. A client that closes after
// that has not given up.
type ending struct {
	io.ReadCloser
	remaining int64
	ends      func()
}

func (e *ending) Read(buffer []byte) (int, error) {
	n, err := e.ReadCloser.Read(buffer)
	if e.remaining -= int64(n); e.remaining == 0 {
		e.ends()
	}
	return n, err
}

func (x *exchange) fail(w http.ResponseWriter, r *http.Request, err error) {
	switch {
	case errors.Is(err, errUpgraded):
		return
	case errors.Is(err, errLost), r.Context().Err() != nil:
		panic(http.ErrAbortHandler)
	}
	x.Meter.fail(err)
	if x.pipe != nil && !x.pipe.travel(fault.Server, x.pipe.line.Parting(fault.Server)) {
		panic(http.ErrAbortHandler)
	}
	http.Error(w, fmt.Sprintf("The Rejoin tap got no answer from its upstream: %v", err), http.StatusBadGateway)
}
