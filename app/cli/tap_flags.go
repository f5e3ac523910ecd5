package cli

import (
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
)

// tapFlags are shared by serve and check.
type tapFlags struct {
	Upstream   string        `placeholder:"URL" help:"The game server: an http, https, ws, wss or udp URL."`
	Protocol   string        `placeholder:"P" help:"What it speaks: colyseus, socketio, generic, rejoin or udp."`
	Grace      time.Duration `placeholder:"D" help:"Its grace period, such as 30s."`
	TapListen  string        `placeholder:"ADDR" help:"Where the tap listens; a free loopback port by default."`
	PlayerBy   string        `placeholder:"WHERE" help:"For generic, what names the player: query:NAME, header:NAME, cookie:NAME or json:PATH."`
	TapCert    string        `and:"tap-tls" type:"existingfile" placeholder:"FILE" help:"Make the tap accept TLS with this PEM certificate."`
	TapKey     string        `and:"tap-tls" type:"existingfile" placeholder:"FILE" help:"The certificate's private key."`
	UpstreamCA string        `name:"upstream-ca" type:"existingfile" placeholder:"FILE" help:"Trust this PEM certificate for the upstream."`
}

func (f tapFlags) settings() settings.TapSettings {
	return settings.TapSettings{
		Upstream: f.Upstream, Protocol: f.Protocol, Listen: f.TapListen, Grace: reconnect.MillisOf(f.Grace), PlayerBy: f.PlayerBy,
		CertFile: f.TapCert, KeyFile: f.TapKey, UpstreamCAFile: f.UpstreamCA,
	}
}
