package tap

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/http/httputil"

	"github.com/rejoin-console/rejoin/sim/fault"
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

	pipe     *pipe
	session  *session // nil for a request that the reader does not follow
	greeting []sign   // a hello in the request's head, which counts once the server answers
	unwatch  func() bool
	upgraded bool
}

// follow forwards a request as part of a session, under its player's faults.
func (x *exchange) follow() {
	t, r := x.tap, x.r
	body := peekBody(&r.Body, r.Header)
	route := x.reader.route(r, body)
	address, _, _ := net.SplitHostPort(r.RemoteAddr)
	if !t.admit(r.Context(), route.greeting, address) {
		return
	}

	// The server is to see the client leave only when the link says so.
	upstream, hangUpServer := context.WithCancel(t.closed)
	defer hangUpServer()
	client := r.Context().Value(clientConnKey{}).(net.Conn)
	x.pipe.hangUp = func(end fault.End) {
		if end == fault.Server {
			hangUpServer()
		} else {
			go client.Close()
		}
	}
	if x.session = t.connect(x.pipe, route, address); x.session == nil {
		http.Error(x.w, "The Rejoin tap is full.", http.StatusServiceUnavailable)
		return
	}
	x.unwatch = context.AfterFunc(r.Context(), func() {
		if t.travel(upstream, x.session, fault.Client, t.parting(x.session, x.pipe)) {
			hangUpServer()
		}
	})
	defer func() {
		x.unwatch()
		if !x.upgraded {
			t.disconnect(x.session, x.pipe)
		}
	}()

	signs := x.reader.read(message{from: fault.Client, data: body, overHTTP: true})
	if route.greeting.says != nothing {
		t.greet(x.session, route.greeting)
		x.greeting = []sign{route.greeting}
	}
	if !t.travel(upstream, x.session, fault.Client, signs) {
		panic(http.ErrAbortHandler)
	}
	x.forward(httptrace.WithClientTrace(upstream, &httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) {
		t.noteRelayed(x.session, got.Conn.LocalAddr())
	}}))
}

func (x *exchange) forward(ctx context.Context) {
	reverse := httputil.ReverseProxy{
		Transport: x.transport, ErrorLog: x.server.ErrorLog,
		Rewrite: x.direct, ModifyResponse: x.answer, ErrorHandler: x.fail,
	}
	reverse.ServeHTTP(x.w, x.r.WithContext(ctx))
}

// answer sees the server's response before the client does.
func (x *exchange) answer(response *http.Response) error {
	if rewriter, ok := x.reader.(rewriter); ok && rewriter.rewrites(x.r) {
		rewriteBody(response, rewriter, x.r.Host)
	}
	if x.session == nil {
		return nil
	}
	x.tap.reached(x.session, x.greeting)
	upgrades := x.pipe.socket && response.StatusCode == http.StatusSwitchingProtocols
	var signs []sign
	if !upgrades && x.tap.parting(x.session, x.pipe) != nil {
		body := peekBody(&response.Body, response.Header)
		signs = x.reader.read(message{from: fault.Server, data: body, overHTTP: true, status: response.StatusCode})
	}
	if !x.tap.travel(response.Request.Context(), x.session, fault.Server, signs) {
		return errLost
	}
	if upgrades {
		return x.upgrade(response)
	}
	return nil
}

func (x *exchange) fail(w http.ResponseWriter, r *http.Request, err error) {
	switch {
	case errors.Is(err, errUpgraded):
		return
	case errors.Is(err, errLost), r.Context().Err() != nil:
		panic(http.ErrAbortHandler)
	case x.session != nil && !x.tap.travel(r.Context(), x.session, fault.Server, x.tap.parting(x.session, x.pipe)):
		panic(http.ErrAbortHandler)
	}
	x.tap.upstreamError.Store(&err)
	http.Error(w, fmt.Sprintf("The Rejoin tap got no answer from %s: %v", x.tap.upstream.Host, err), http.StatusBadGateway)
}

// greet identifies a session from the head of its request.
func (t *Tap) greet(s *session, greeting sign) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.identify(s, greeting)
}

// reached notes that the server has answered, so it has had the greeting.
func (t *Tap) reached(s *session, greeting []sign) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.delivered(s, fault.Client, greeting, stamp())
}

func (t *Tap) noteRelayed(s *session, from net.Addr) {
	t.mu.Lock()
	defer t.mu.Unlock()
	s.relayed = from.String()
}
