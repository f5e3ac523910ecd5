package tap

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"net/url"
	"os"
	"strings"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Config says what a tap stands in front of.
type Config struct {
	// Upstream is the only place that traffic goes: an http, https, ws or wss
	// URL, or udp://HOST:PORT.
	Upstream string
	Protocol Protocol
	// PlayerBy is where the generic protocol finds a player's name: query:NAME,
	// header:NAME, cookie:NAME or json:PATH. The default is query:player.
	PlayerBy string
	// Grace is the server's grace period, which the wire does not show.
	Grace reconnect.Millis
	// Policy, if set, gives the grace period from then on, for a server whose own
	// can change. It is called with the tap's lock held.
	Policy func() reconnect.Policy

	// CertFile and KeyFile, in PEM, make the tap accept TLS only.
	CertFile, KeyFile string
	// UpstreamCAFile, in PEM, replaces the system's roots for a TLS upstream.
	UpstreamCAFile string

	// Solo says that there is only one client, so that any newcomer who follows
	// a drop is the player who dropped.
	Solo bool
}

// Validate says what is wrong with a Config, and reads its files to find out.
func (c Config) Validate() error {
	_, err := c.load()
	return err
}

// loadedConfig is what a Config's words and files stand for.
type loadedConfig struct {
	reader                 reader
	upstream               *url.URL
	clientTLS, upstreamTLS *tls.Config
}

func (c Config) load() (loaded loadedConfig, err error) {
	var problems [5]error
	loaded.reader, problems[0] = newReader(c)
	loaded.upstream, problems[1] = c.upstreamURL()
	loaded.clientTLS, problems[2] = c.clientTLS()
	loaded.upstreamTLS, problems[3] = c.upstreamTLS()
	if c.Grace <= 0 {
		problems[4] = invalid("a tap must be told the server's grace period")
	}
	return loaded, cmp.Or(problems[:]...)
}

func invalid(format string, args ...any) error {
	return reconnect.Errorf(reconnect.ErrInvalid, format, args...)
}

// upstreamURL parses Upstream into a URL whose scheme is http, https or udp.
func (c Config) upstreamURL() (*url.URL, error) {
	upstream, err := url.Parse(c.Upstream)
	if c.Protocol == UDP {
		if err != nil || upstream.Scheme != "udp" || upstream.Port() == "" {
			return nil, invalid("the upstream of a UDP tap must look like udp://127.0.0.1:7777")
		}
		return upstream, nil
	}
	schemes := map[string]string{"http": "http", "https": "https", "ws": "http", "wss": "https"}
	if err != nil || schemes[upstream.Scheme] == "" || upstream.Hostname() == "" {
		return nil, invalid("the upstream must be an http, https, ws or wss URL, such as ws://127.0.0.1:2567")
	}
	if upstream.User != nil || upstream.RawQuery != "" {
		return nil, invalid("the upstream must have no password or query; the client's own are passed on")
	}
	upstream.Scheme = schemes[upstream.Scheme]
	return upstream, nil
}

// clientTLS is nil for a tap that speaks in the clear.
func (c Config) clientTLS() (*tls.Config, error) {
	if c.CertFile == "" && c.KeyFile == "" {
		return nil, nil
	}
	if c.Protocol == UDP {
		return nil, invalid("a UDP tap takes no certificate: it relays encrypted datagrams as they are")
	}
	certificate, err := tls.LoadX509KeyPair(c.CertFile, c.KeyFile)
	if err != nil {
		return nil, invalid("cannot load the tap's certificate and key: %w", err)
	}
	return &tls.Config{Certificates: []tls.Certificate{certificate}}, nil
}

func (c Config) upstreamTLS() (*tls.Config, error) {
	if c.UpstreamCAFile == "" {
		return &tls.Config{}, nil
	}
	pem, err := os.ReadFile(c.UpstreamCAFile)
	if err != nil {
		return nil, invalid("cannot load the upstream's CA: %w", err)
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(pem) {
		return nil, invalid("%s holds no PEM certificate", c.UpstreamCAFile)
	}
	return &tls.Config{RootCAs: roots}, nil
}

// clientScheme spells the tap's address the way the upstream's was given.
func (c Config) clientScheme() string {
	scheme, _, _ := strings.Cut(strings.ToLower(c.Upstream), ":")
	switch {
	case scheme == "udp":
		return scheme
	case strings.HasPrefix(scheme, "ws"):
		scheme = "ws"
	default:
		scheme = "http"
	}
	if c.CertFile != "" {
		scheme += "s"
	}
	return scheme
}
