package cli

import (
	"fmt"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

// tapFlags are shared by serve and check.
type tapFlags struct {
	Upstream     string    `placeholder:"URL" help:"The game server: an http, https, ws, wss, tcp or udp URL."`
	UpstreamHost []string  `placeholder:"HOST:PORT" help:"A further server to which the upstream may send clients."`
	Protocol     string    `placeholder:"P" help:"What it speaks: ${protocols}, or a format file. By default it is recognised."`
	Grace        graceFlag `placeholder:"D" help:"Its grace period, such as 30s, or forever."`
	TapListen    string    `placeholder:"ADDR" help:"Where the tap listens; a free loopback port by default."`
	PlayerBy     string    `placeholder:"WHERE" help:"What names the player: ${player_by}."`
	TapCert      string    `and:"tap-tls" type:"existingfile" placeholder:"FILE" help:"Make the tap accept TLS with this PEM certificate."`
	TapKey       string    `and:"tap-tls" type:"existingfile" placeholder:"FILE" help:"The certificate's private key."`
	UpstreamCA   string    `name:"upstream-ca" type:"existingfile" placeholder:"FILE" help:"Trust this PEM certificate for the upstream."`
}

func (f tapFlags) settings() (settings.TapSettings, error) {
	name, rules, err := protocol.Choose(f.Protocol)
	return settings.TapSettings{
		Upstream: f.Upstream, Hosts: f.UpstreamHost, Protocol: string(name), Format: rules,
		Listen: f.TapListen, Grace: reconnect.Millis(f.Grace), PlayerBy: f.PlayerBy,
		CertFile: f.TapCert, KeyFile: f.TapKey, UpstreamCAFile: f.UpstreamCA,
	}, err
}

// graceFlag is a duration, or forever.
type graceFlag reconnect.Millis

func (g *graceFlag) UnmarshalText(text []byte) error {
	if reconnect.MeansForever(string(text)) {
		*g = graceFlag(reconnect.Forever)
		return nil
	}
	duration, err := time.ParseDuration(string(text))
	if err != nil || duration <= 0 {
		return fmt.Errorf("%q is no grace period; give one such as 30s, 2m or forever", text)
	}
	*g = graceFlag(reconnect.MillisOf(duration))
	return nil
}
