package console

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/netip"
)

// Further callers wait their turn, so that one listener cannot use up the process's files.
const maxConnections = 10_000

func (c *Console) openListeners(options Options) (err error) {
	whole := service{handler: c.API.Handler(), connections: maxConnections}
	whole.readTimeout, whole.writeTimeout = c.API.Timeouts()
	if options.TLSCert != "" {
		certificate, err := tls.LoadX509KeyPair(options.TLSCert, options.TLSKey)
		if err != nil {
			return fmt.Errorf("cannot use the TLS certificate and key: %w", err)
		}
		whole.secure = &tls.Config{Certificates: []tls.Certificate{certificate}}
	}
	c.API.Phone.Serve = func(address netip.Addr) (string, func() error, error) {
		// Its own port, since the console's may be taken on this address too.
		listener, err := bind(netip.AddrPortFrom(address, 0).String())
		if err != nil {
			return "", nil, err
		}
		return whole.urlOf(listener), whole.serve(listener), nil
	}
	c.onClose(c.API.Phone.Close)

	if c.URL, err = c.listen(options.Listen, "--listen", whole); err != nil {
		return err
	}
	if options.PublicListen != "" {
		public := whole
		public.handler = c.API.PublicHandler()
		c.PublicURL, err = c.listen(options.PublicListen, "--public-listen", public)
	}
	return err
}

// listen serves until Close and gives the URL. A failure names the flag that chooses another address.
func (c *Console) listen(address, flag string, s service) (string, error) {
	listener, err := bind(address)
	if err != nil {
		return "", chooseAnother(err, flag)
	}
	c.onClose(s.serve(listener))
	return s.urlOf(listener), nil
}

func bind(address string) (net.Listener, error) {
	listener, err := net.Listen("tcp", address)
	return listener, cannotListen(address, err)
}

func cannotListen(address string, err error) error {
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		return fmt.Errorf("cannot listen on %s (%w)", address, failure.Err)
	}
	return err
}

func chooseAnother(err error, flag string) error {
	return fmt.Errorf("%w: stop what is using it, or choose another address with %s", err, flag)
}
