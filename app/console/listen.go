package console

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"time"
)

// Requests under way get this long to finish at a stop.
const drainTimeout = 5 * time.Second

func (c *Console) openListeners(options Options) (err error) {
	var secure *tls.Config
	if options.TLSCert != "" {
		certificate, err := tls.LoadX509KeyPair(options.TLSCert, options.TLSKey)
		if err != nil {
			return fmt.Errorf("cannot use the TLS certificate and key: %w", err)
		}
		secure = &tls.Config{Certificates: []tls.Certificate{certificate}}
	}
	c.API.Phone.Serve = func(address netip.Addr) (string, func() error, error) {
		// Its own port, since the console's may be taken on this address too.
		listener, err := bind(netip.AddrPortFrom(address, 0).String())
		if err != nil {
			return "", nil, err
		}
		return urlOf(listener, secure), serve(listener, secure, c.API.Handler()), nil
	}
	c.onClose(c.API.Phone.Close)

	if c.URL, err = c.listen(options.Listen, "--listen", secure, c.API.Handler()); err != nil {
		return err
	}
	if options.PublicListen != "" {
		c.PublicURL, err = c.listen(options.PublicListen, "--public-listen", secure, c.API.PublicHandler())
	}
	return err
}

// listen serves until Close and gives the URL. A failure names the flag that chooses another address.
func (c *Console) listen(address, flag string, secure *tls.Config, handler http.Handler) (string, error) {
	listener, err := bind(address)
	if err != nil {
		return "", fmt.Errorf("%w: stop what is using it, or choose another address with %s", err, flag)
	}
	c.onClose(serve(listener, secure, handler))
	return urlOf(listener, secure), nil
}

func bind(address string) (net.Listener, error) {
	listener, err := net.Listen("tcp", address)
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		return nil, fmt.Errorf("cannot listen on %s (%w)", address, failure.Err)
	}
	return listener, err
}

// serve answers on a listener until stop is called.
func serve(listener net.Listener, secure *tls.Config, handler http.Handler) (stop func() error) {
	if secure != nil {
		listener = tls.NewListener(listener, secure)
	}
	// Ending this context ends the sockets and long polls, which Shutdown does not.
	running, cancel := context.WithCancel(context.Background())
	server := &http.Server{
		Handler:           handler,
		BaseContext:       func(net.Listener) context.Context { return running },
		ReadHeaderTimeout: 10 * time.Second,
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
		cancel()
		draining, done := context.WithTimeout(context.Background(), drainTimeout)
		defer done()
		if server.Shutdown(draining) != nil {
			return server.Close()
		}
		return nil
	}
}

// urlOf is how this machine reaches a listener.
func urlOf(listener net.Listener, secure *tls.Config) string {
	address := listener.Addr().(*net.TCPAddr)
	host := address.IP.String()
	if address.IP.IsUnspecified() {
		host = "127.0.0.1"
	}
	link := url.URL{Scheme: "http", Host: net.JoinHostPort(host, strconv.Itoa(address.Port))}
	if secure != nil {
		link.Scheme = "https"
	}
	return link.String()
}
