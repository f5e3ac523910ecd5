package inbox

import (
	"context"
	"database/sql"
	"encoding/json"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

const maxDevices = 1000

// Tap is a source's tap, as it is started with the console.
type Tap struct {
	Source string `json:"source"`
	TapSettings
}

// TapSettings say what a tap stands in front of.
type TapSettings struct {
	Upstream string           `json:"upstream" maxLength:"2000" doc:"The game server: an http, https, ws, wss or udp URL."`
	Protocol string           `json:"protocol" enum:"colyseus,socketio,generic,rejoin,udp"`
	Listen   string           `json:"listen,omitempty" maxLength:"300" doc:"HOST:PORT. By default a free loopback port, which is then kept."`
	Grace    reconnect.Millis `json:"grace_ms,omitempty" doc:"The server's grace period; by default that of the source's policy."`
	PlayerBy string           `json:"player_by,omitempty" maxLength:"200" doc:"For generic: query:NAME, header:NAME, cookie:NAME or json:PATH."`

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
func (in *Inbox) Taps(ctx context.Context) ([]Tap, error) {
	return collect(ctx, in.readers,
		func(t *Tap) []any { return []any{&t.Source, fromJSON{&t.TapSettings}} },
		"SELECT source, settings FROM taps ORDER BY source")
}

// SaveTap stores a tap in place of any that its source had.
func (in *Inbox) SaveTap(ctx context.Context, tap Tap) error {
	settings, err := json.Marshal(tap.TapSettings)
	if err != nil {
		return err
	}
	return in.write(ctx, func(tx *sql.Tx) error {
		_, err := tx.Exec("INSERT OR REPLACE INTO taps VALUES (?, ?)", tap.Source, string(settings))
		return err
	})
}

// RemoveTap forgets a source's tap, and keeps its reports and device names.
func (in *Inbox) RemoveTap(ctx context.Context, source string) error {
	return in.write(ctx, func(tx *sql.Tx) error {
		_, err := tx.Exec("DELETE FROM taps WHERE source = ?", source)
		return err
	})
}

// Devices lists a source's named devices.
func (in *Inbox) Devices(ctx context.Context, source string) ([]Device, error) {
	return collect(ctx, in.readers,
		func(d *Device) []any { return []any{&d.Address, &d.Name} },
		"SELECT address, name FROM devices WHERE source = ? ORDER BY name", source)
}

// NameDevice stores a device's name, or forgets the device if the name is empty.
func (in *Inbox) NameDevice(ctx context.Context, source string, device Device) error {
	return in.write(ctx, func(tx *sql.Tx) error {
		if _, err := tx.Exec("DELETE FROM devices WHERE source = ? AND address = ?", source, device.Address); err != nil || device.Name == "" {
			return err
		}
		var others int
		if err := tx.QueryRow("SELECT count(*) FROM devices WHERE source = ?", source).Scan(&others); err != nil {
			return err
		}
		if others >= maxDevices {
			return reconnect.Errorf(reconnect.ErrTooLarge, "a source has at most %d named devices", maxDevices)
		}
		_, err := tx.Exec("INSERT INTO devices VALUES (?, ?, ?)", source, device.Address, device.Name)
		return err
	})
}
