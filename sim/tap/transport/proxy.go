package transport

import (
	"context"
	"crypto/tls"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"strings"
	"time"

	"github.com/gorilla/websocket"
)

// proxy is the Front for HTTP, with its WebSockets and event streams.
type proxy struct {
	Config
	server    *http.Server
	transport *http.Transport
	listener  net.Listener
}

// clientConnKey finds a request's own connection in its context.
type clientConnKey struct{}

func newProxy(config Config) *proxy {
	p := &proxy{Config: config}
	// Both sides speak HTTP/1.1, so that hanging up on one request harms no other.
	p.transport = &http.Transport{
		DialContext:         p.dial,
		TLSClientConfig:     config.UpstreamTLS,
		TLSHandshakeTimeout: dialTimeout,
		DisableCompression:  true,
		MaxIdleConnsPerHost: 64,
		IdleConnTimeout:     2 * time.Second, // Node closes an idle connection after 5 s
	}
	p.server = &http.Server{
		Handler:           p,
		ReadHeaderTimeout: 30 * time.Second,
		IdleTimeout:       2 * time.Minute,
		ErrorLog:          log.New(io.Discard, "", 0), // a message could quote a URL with a token in it
		ConnContext: func(ctx context.Context, conn net.Conn) context.Context {
			return context.WithValue(ctx, clientConnKey{}, conn)
		},
	}
	return p
}

func (p *proxy) Listen(address string) (net.Addr, error) {
	if p.listener != nil {
		p.listener.Close()
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	if p.ClientTLS != nil {
		listener = tls.NewListener(listener, p.ClientTLS)
	}
	p.listener = listener
	go func() { _ = p.server.Serve(listener) }() // ends when the listener closes
	return listener.Addr(), nil
}

func (p *proxy) Close() {
	p.server.Close()
	if p.listener != nil {
		p.listener.Close()
	}
	p.transport.CloseIdleConnections()
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	x := &exchange{proxy: p, w: w, r: r, protocol: p.Handler.Follows(r)}
	switch {
	case x.protocol != nil:
		x.follow()
	case p.Handler.Admit(r.Context()):
		x.forward(r.Context())
	default:
		panic(http.ErrAbortHandler)
	}
}

// direct aims a request at its server, whatever host it asked for, and otherwise
// leaves it as the client sent it.
func (p *proxy) direct(r *httputil.ProxyRequest) {
	server := p.destination(r.Out.URL)
	r.Out.URL.Scheme, r.Out.URL.Host, r.Out.URL.RawQuery = server.Scheme, server.Host, r.In.URL.RawQuery
	r.Out.URL.Opaque, r.Out.URL.User = "", nil
	if name := server.Hostname(); net.ParseIP(name) == nil && name != "localhost" {
		r.Out.Host = server.Host // a load balancer picks the server by it
	}
	if r.Out.URL.Path == "/" && server.Path != "" && websocket.IsWebSocketUpgrade(r.In) {
		r.Out.URL.Path = server.Path // the client was given the tap's bare address
	}
	for name, values := range r.In.Header {
		if name == "Forwarded" || strings.HasPrefix(name, "X-Forwarded-") {
			r.Out.Header[name] = values
		}
	}
	r.Out.Header = spellWebSocket(r.Out.Header)
}

// spellWebSocket undoes net/http's "Sec-Websocket-", which some game engines
// compare letter for letter.
func spellWebSocket(header http.Header) http.Header {
	spelled := make(http.Header, len(header))
	for name, values := range header {
		spelled[strings.Replace(name, "Sec-Websocket-", "Sec-WebSocket-", 1)] = values
	}
	return spelled
}

func (p *proxy) dial(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := (&net.Dialer{Timeout: dialTimeout}).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return &meteredConn{Conn: conn, meter: p.Meter}, nil
}
