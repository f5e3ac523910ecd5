package console

import (
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"golang.org/x/net/netutil"
)

// At a stop, requests under way may finish, then are told to give up, then are cut off.
const (
	finishTimeout = time.Second
	drainTimeout  = 5 * time.Second
)

// service is how a listener is answered. A zero field sets no limit.
type service struct {
	handler                   http.Handler
	secure                    *tls.Config // nil for plain HTTP
	connections               int
	readTimeout, writeTimeout time.Duration
}

// serve answers on a listener until stop is called.
func (s service) serve(listener net.Listener) (stop func() error) {
	if s.connections > 0 {
		listener = netutil.LimitListener(listener, s.connections)
	}
	if s.secure != nil {
		listener = tls.NewListener(listener, s.secure)
	}
	// Ending this context ends the sockets and long polls, which Shutdown does not.
	running, cancel := context.WithCancel(context.Background())
	server := &http.Server{
		Handler:           s.handler,
		BaseContext:       func(net.Listener) context.Context { return running },
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       s.readTimeout,
		WriteTimeout:      s.writeTimeout,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(slog.Default().Handler(), slog.LevelDebug),
	}
	go func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			slog.Error("a listener stopped", "address", listener.Addr(), "error", err)
		}
	}()
	return func() error {
		defer cancel()
		defer time.AfterFunc(finishTimeout, cancel).Stop()
		draining, done := context.WithTimeout(context.Background(), drainTimeout)
		defer done()
		if server.Shutdown(draining) != nil {
			return server.Close()
		}
		return nil
	}
}

// urlOf is how this machine reaches a listener.
func (s service) urlOf(listener net.Listener) string {
	address := listener.Addr().(*net.TCPAddr)
	host := address.IP.String()
	if address.IP.IsUnspecified() {
		host = "127.0.0.1"
	}
	link := url.URL{Scheme: "http", Host: net.JoinHostPort(host, strconv.Itoa(address.Port))}
	if s.secure != nil {
		link.Scheme = "https"
	}
	return link.String()
}
