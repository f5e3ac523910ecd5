package settings

import (
	"context"
	"encoding/json"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/store"
)

const maxDevices = 1000

// Tap is a source's tap, as it is started with the console.
type Tap struct {
	Source string `json:"source"`
	TapSettings
}

// TapSettings say what a tap stands in front of.
type TapSettings struct {
	Upstream string           `json:"upstream" maxLength:"2000" doc:"The game server: an http, https, ws, wss, tcp or udp URL."`
	Hosts    []string         `json:"hosts,omitempty" maxItems:"100" doc:"The publicAddress of each further Colyseus process."`
	Protocol string           `json:"protocol,omitempty" maxLength:"100" doc:"One that /protocols lists, or format. By default it is recognised."`
	Format   string           `json:"format,omitempty" doc:"The text of a format file, never its path."`
	Listen   string           `json:"listen,omitempty" maxLength:"300" doc:"HOST:PORT. By default a free loopback port, which is then kept."`
	Grace    reconnect.Millis `json:"grace_ms,omitempty" doc:"The server's grace period; by default that of the source's policy."`
	PlayerBy string           `json:"player_by,omitempty" maxLength:"200" doc:"query:NAME, header:NAME, cookie:NAME, json:PATH, jwt:CLAIM or text:PATTERN."`

	CertFile       string `json:"cert_file,omitempty" maxLength:"2000" doc:"With key_file, makes the tap accept TLS."`
	KeyFile        string `json:"key_file,omitempty" maxLength:"2000"`
	UpstreamCAFile string `json:"upstream_ca_file,omitempty" maxLength:"2000" doc:"Trusted for the upstream in place of the system's roots."`
}

// Device is a tester's name for whatever connects to a tap from an address.
type Device struct {
	Address string `json:"address"`
	Name    string `json:"name"`
}

// Taps lists every tap by its source.
func (s *Settings) Taps(ctx context.Context) ([]Tap, error) {
	return store.All(s.db.Reader(ctx),
		func(t *Tap) []any { return []any{&t.Source, store.JSON(&t.TapSettings)} },
		"SELECT source, settings FROM taps ORDER BY source")
}

// SaveTap stores a tap in place of any that its source had.
func (s *Settings) SaveTap(ctx context.Context, tap Tap) error {
	settings, err := json.Marshal(tap.TapSettings)
	if err != nil {
		return err
	}
	return s.db.Exec(ctx, "INSERT OR REPLACE INTO taps VALUES (?, ?)", tap.Source, string(settings))
}

// RemoveTap forgets a source's tap, and keeps its reports and device names.
func (s *Settings) RemoveTap(ctx context.Context, source string) error {
	return s.db.Exec(ctx, "DELETE FROM taps WHERE source = ?", source)
}

// Devices lists a source's named devices.
func (s *Settings) Devices(ctx context.Context, source string) ([]Device, error) {
	return store.All(s.db.Reader(ctx),
		func(d *Device) []any { return []any{&d.Address, &d.Name} },
		"SELECT address, name FROM devices WHERE source = ? ORDER BY name", source)
}

// NameDevice stores a device's name, or forgets the device if the name is empty.
func (s *Settings) NameDevice(ctx context.Context, source string, device Device) error {
	return s.db.Write(ctx, func(tx *store.Tx) error {
		if err := tx.Exec("DELETE FROM devices WHERE source = ? AND address = ?", source, device.Address); err != nil || device.Name == "" {
			return err
		}
		full := reconnect.Errorf(reconnect.ErrTooLarge, "a source has at most %d named devices", maxDevices)
		return changeOr(tx, full, "INSERT INTO devices SELECT ?1, ?2, ?3 WHERE (SELECT count(*) FROM devices WHERE source = ?1) < ?4",
			source, device.Address, device.Name, maxDevices)
	})
}
