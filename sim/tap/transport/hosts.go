package transport

import (
	"bytes"
	"cmp"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

// viaPrefix starts the path of a request for one of Hosts, whose name follows it.
// So the tap keeps no table of who was sent where, and a restart loses nothing.
const viaPrefix = "/~via/"

// redirect has a response send its client to the tap, in place of another address.
func (p *proxy) redirect(response *http.Response, read *protocol.Protocol, tapHost string) {
	original := peekBody(&response.Body, response.Header)
	body := read.Redirect(original, func(address string) string {
		host, _, _ := strings.Cut(address, "/")
		path := address[len(host):]
		if p.host(host) != nil {
			return tapHost + viaPrefix + host + path
		}
		if !sameHost(p.Upstream, host) {
			p.Meter.unrouted.Store(&host)
		}
		return tapHost + path
	})
	if bytes.Equal(body, original) || len(original) == protocol.Whole {
		return
	}
	response.Body.Close()
	response.Body, response.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	response.Header.Del("Content-Encoding")
	response.Header.Set("Content-Length", strconv.Itoa(len(body)))
}

// destination gives the server that a request is for, and takes its name out of the
// path. Whatever a client asks for, that is the upstream or one of Hosts.
func (p *proxy) destination(target *url.URL) *url.URL {
	rest, via := strings.CutPrefix(target.Path, viaPrefix)
	name, _, _ := strings.Cut(rest, "/")
	server := p.host(name)
	if !via || server == nil {
		return p.Upstream
	}
	target.Path, target.RawPath = rest[len(name):], strings.TrimPrefix(target.RawPath, viaPrefix+name)
	return server
}

func (p *proxy) host(name string) *url.URL {
	for _, server := range p.Hosts {
		if sameHost(server, name) {
			return server
		}
	}
	return nil
}

func sameHost(server *url.URL, host string) bool {
	usual := map[string]string{"http": "80", "https": "443"}[server.Scheme]
	withPort := func(u *url.URL) string { return net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), usual)) }
	return strings.EqualFold(withPort(server), withPort(&url.URL{Host: host}))
}
