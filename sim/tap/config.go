package tap

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"net/url"
	"os"
	"strings"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

// Config says what a tap stands in front of.
type Config struct {
	// Upstream is where traffic goes: an http, https, ws or wss URL, tcp://HOST:PORT
	// or udp://HOST:PORT.
	Upstream string
	// Hosts are the only other places that it may go: the further servers to which the
	// upstream sends clients, each a HOST:PORT, or a URL if its scheme is not the upstream's.
	Hosts []string
	// Protocol is how the traffic is read. With none, it is recognised.
	Protocol protocol.Name
	// Format is the text of a format file, for protocol.Format.
	Format string
	// PlayerBy is where a client names its player, as one of protocol.PlayerByForms.
	// The default is the protocol's own name for them, and query:player for generic.
	PlayerBy string
	// Grace is the server's grace period, which the wire does not show. With zero,
	// no slot is presumed released.
	Grace reconnect.Millis
	// Policy, if set, gives the grace period from then on, for a server whose own
	// can change. It is called with the tap's lock held.
	Policy func() reconnect.Policy

	// CertFile and KeyFile, in PEM, make the tap accept TLS only.
	CertFile, KeyFile string
	// UpstreamCAFile, in PEM, replaces the system's roots for a TLS upstream.
	UpstreamCAFile string

	// Solo says that there is only one client, so that every request is its own, and
	// any newcomer who follows a drop is the player who dropped.
	Solo bool
	// Player, if set, is what a Solo client's player is called.
	Player string
}

var defaultPlayerBy, _ = protocol.ParsePlayerBy("query:player")

// Validate says what is wrong with a Config, and reads its files to find out.
func (c Config) Validate() error {
	_, err := c.load()
	return err
}

// Transport is what the upstream speaks.
func (c Config) Transport() protocol.Transport {
	scheme, _, _ := strings.Cut(strings.ToLower(c.Upstream), ":")
	if over := protocol.Transport(scheme); over == protocol.OverTCP || over == protocol.OverUDP {
		return over
	}
	return protocol.OverHTTP
}

// loadedConfig is what a Config's words and files stand for.
type loadedConfig struct {
	transport              protocol.Transport
	upstream               *url.URL
	hosts                  []*url.URL
	told                   *protocol.Protocol // nil if the traffic is to be recognised
	playerBy               protocol.PlayerBy
	clientTLS, upstreamTLS *tls.Config
}

func (c Config) load() (loaded loadedConfig, err error) {
	var problems [7]error
	loaded.transport = c.Transport()
	loaded.upstream, problems[0] = parseServer(c.Upstream)
	loaded.told, problems[1] = c.loadProtocol()
	loaded.hosts, problems[2] = c.loadHosts()
	loaded.playerBy, problems[3] = c.loadPlayerBy()
	loaded.clientTLS, problems[4] = c.loadClientTLS()
	loaded.upstreamTLS, problems[5] = c.loadUpstreamTLS()
	if c.Grace < 0 {
		problems[6] = invalid("the grace period cannot be negative")
	}
	return loaded, cmp.Or(problems[:]...)
}

func invalid(format string, args ...any) error {
	return reconnect.Errorf(reconnect.ErrInvalid, format, args...)
}

// parseServer gives a URL whose scheme is http, https, tcp or udp.
func parseServer(address string) (*url.URL, error) {
	server, err := url.Parse(address)
	schemes := map[string]string{"http": "http", "https": "https", "ws": "http", "wss": "https", "tcp": "tcp", "udp": "udp"}
	if err != nil || schemes[server.Scheme] == "" || server.Hostname() == "" {
		return nil, invalid("the upstream must be an http, https, ws, wss, tcp or udp URL, such as ws://127.0.0.1:2567")
	}
	if server.User != nil || server.RawQuery != "" {
		return nil, invalid("the upstream must have no password or query; the client's own are passed on")
	}
	if server.Scheme = schemes[server.Scheme]; !strings.HasPrefix(server.Scheme, "http") && server.Port() == "" {
		return nil, invalid("the upstream needs a port, as in %s", protocol.Transport(server.Scheme).Example())
	}
	return server, nil
}

func (c Config) loadProtocol() (*protocol.Protocol, error) {
	switch {
	case c.Protocol == protocol.Format, c.Protocol == "" && c.Format != "":
		return protocol.OfFormat(c.Format, c.Transport())
	case c.Protocol == "":
		return nil, nil
	default:
		return protocol.Find(c.Protocol, c.Transport())
	}
}

func (c Config) loadHosts() (hosts []*url.URL, err error) {
	scheme, _, _ := strings.Cut(c.Upstream, ":")
	for _, host := range c.Hosts {
		address := strings.TrimSpace(host)
		if !strings.Contains(address, "://") {
			address = scheme + "://" + address
		}
		server, err := parseServer(address)
		switch {
		case c.Transport() != protocol.OverHTTP:
			return nil, invalid("only a tap for HTTP and WebSockets takes further hosts")
		case err != nil || !strings.HasPrefix(server.Scheme, "http"):
			return nil, invalid("a further host must look like game2.example.com:2568 or wss://game2.example.com")
		}
		server.Path = "" // a publicAddress's own path comes with each request
		hosts = append(hosts, server)
	}
	return hosts, nil
}

func (c Config) loadPlayerBy() (protocol.PlayerBy, error) {
	by, err := protocol.ParsePlayerBy(c.PlayerBy)
	if by.InRequest() && c.Transport() != protocol.OverHTTP {
		return by, invalid("TCP and UDP have no query, header or cookie; use json:PATH, jwt:CLAIM or text:PATTERN")
	}
	return by, err
}

// loadClientTLS gives nil for a tap that speaks in the clear.
func (c Config) loadClientTLS() (*tls.Config, error) {
	if c.CertFile == "" && c.KeyFile == "" {
		return nil, nil
	}
	if c.Transport() != protocol.OverHTTP {
		return nil, invalid("a TCP or UDP tap takes no certificate: it relays a game's own encryption as it is")
	}
	certificate, err := tls.LoadX509KeyPair(c.CertFile, c.KeyFile)
	if err != nil {
		return nil, invalid("cannot load the tap's certificate and key: %w", err)
	}
	return &tls.Config{Certificates: []tls.Certificate{certificate}}, nil
}

func (c Config) loadUpstreamTLS() (*tls.Config, error) {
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
	case c.Transport() != protocol.OverHTTP:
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
