package tap

import (
	"context"
	"crypto/tls"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"strings"
	"sync"
	"time"

	"github.com/gorilla/websocket"
)

// proxy is the front of a tap for HTTP and WebSocket.
type proxy struct {
	tap       *Tap
	reader    reader
	clientTLS *tls.Config
	server    *http.Server
	transport *http.Transport
	listener  net.Listener

	largeBuffers, flateReaders sync.Pool
}

// clientConnKey finds a request's own connection in its context.
type clientConnKey struct{}

func newProxy(t *Tap, config loadedConfig) *proxy {
	p := &proxy{tap: t, reader: config.reader, clientTLS: config.clientTLS}
	p.largeBuffers.New, p.flateReaders.New = newLargeBuffer, newFlateReader
	// Both sides speak HTTP/1.1, so that hanging up on one request harms no other.
	p.transport = &http.Transport{
		DialContext:         (&net.Dialer{Timeout: 10 * time.Second}).DialContext,
		TLSClientConfig:     config.upstreamTLS,
		TLSHandshakeTimeout: 10 * time.Second,
		DisableCompression:  true,
		MaxIdleConnsPerHost: 64,
		IdleConnTimeout:     2 * time.Second, // Node closes an idle connection after 5 s
	}
	p.server = &http.Server{
		Handler:           p,
		ReadHeaderTimeout: 30 * time.Second,
		IdleTimeout:       2 * time.Minute,
		ErrorLog:          log.New(io.Discard, "", 0), // a message could quote a URL with a token in it
		BaseContext:       func(net.Listener) context.Context { return t.closed },
		ConnContext: func(ctx context.Context, conn net.Conn) context.Context {
			return context.WithValue(ctx, clientConnKey{}, conn)
		},
	}
	return p
}

func (p *proxy) listen(address string) (net.Addr, error) {
	if p.listener != nil {
		p.listener.Close()
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	if p.clientTLS != nil {
		listener = tls.NewListener(listener, p.clientTLS)
	}
	p.listener = listener
	go func() { _ = p.server.Serve(listener) }() // ends when the listener closes
	return listener.Addr(), nil
}

func (p *proxy) close() {
	p.server.Close()
	if p.listener != nil {
		p.listener.Close()
	}
	p.transport.CloseIdleConnections()
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	x := &exchange{proxy: p, w: w, r: r, pipe: &pipe{socket: websocket.IsWebSocketUpgrade(r)}}
	if p.reader.follows(r) {
		x.follow()
	} else {
		x.forward(r.Context())
	}
}

// direct aims a request at the upstream, whatever host it asked for, and
// otherwise leaves it as the client sent it.
func (p *proxy) direct(r *httputil.ProxyRequest) {
	upstream := p.tap.upstream
	r.Out.URL.Scheme, r.Out.URL.Host, r.Out.URL.RawQuery = upstream.Scheme, upstream.Host, r.In.URL.RawQuery
	r.Out.URL.Opaque, r.Out.URL.User = "", nil
	if name := upstream.Hostname(); net.ParseIP(name) == nil && name != "localhost" {
		r.Out.Host = upstream.Host // a load balancer picks the server by it
	}
	if r.Out.URL.Path == "/" && upstream.Path != "" && websocket.IsWebSocketUpgrade(r.In) {
		r.Out.URL.Path = upstream.Path // the client was given the tap's bare address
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
