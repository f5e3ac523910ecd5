package taps

import (
	"context"
	"net"

	"github.com/rejoin-console/rejoin/app/hub"
	"github.com/rejoin-console/rejoin/backend/settings"
	"github.com/rejoin-console/rejoin/sim/tap"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

// entry is a stored tap, which runs unless there is a problem.
type entry struct {
	settings.Tap
	source     *hub.Source
	running    *tap.Tap
	devices    []settings.Device
	problem    error
	checklists []*checklistRun
}

// Status is a tap and how it is doing.
type Status struct {
	settings.Tap
	URL     string            `json:"url,omitempty" doc:"What a client on the console's machine connects to."`
	Address string            `json:"address,omitempty" doc:"Where it listens now."`
	Problem string            `json:"problem,omitempty" doc:"Why it is not running."`
	Health  *tap.Health       `json:"health,omitempty" doc:"Absent while it is not running."`
	Devices []settings.Device `json:"devices"`
}

func (e *entry) status() Status {
	status := Status{Tap: e.Tap, Devices: append([]settings.Device{}, e.devices...)}
	if e.running != nil {
		status.URL, status.Address, status.Grace = e.running.URL(), e.running.Address(), e.running.Grace()
		status.Health = new(e.running.Health())
	} else if e.problem != nil {
		status.Problem = e.problem.Error()
	}
	return status
}

// Config turns stored settings into a tap's own.
func Config(wanted settings.TapSettings) tap.Config {
	return tap.Config{
		Upstream: wanted.Upstream, Hosts: wanted.Hosts, Protocol: protocol.Name(wanted.Protocol), Format: wanted.Format,
		PlayerBy: wanted.PlayerBy, Grace: wanted.Grace,
		CertFile: wanted.CertFile, KeyFile: wanted.KeyFile, UpstreamCAFile: wanted.UpstreamCAFile,
	}
}

func (t *Taps) open(ctx context.Context, e *entry) (err error) {
	if e.source, err = t.hub.EnsureSource(ctx, e.Source); err != nil {
		return err
	}
	if e.devices, err = t.data.Settings.Devices(ctx, e.Source); err != nil {
		return err
	}
	config := Config(e.TapSettings)
	config.Policy = statedPolicy(e.source)
	if e.running, err = tap.Open(config, t.address(e.Listen), e.source.Observe); err != nil {
		return err
	}
	// Builds have the address compiled in, so a port that was left to chance is kept.
	host, _, _ := net.SplitHostPort(e.Listen)
	_, port, _ := net.SplitHostPort(e.running.Address())
	e.Listen = net.JoinHostPort(host, port)
	for _, device := range e.devices {
		e.running.NameDevice(device.Address, device.Name)
	}
	e.source.Attach(e.running)
	return nil
}

// address is where a tap is to listen, given whether the taps are shared.
func (t *Taps) address(listen string) string {
	host, port, _ := net.SplitHostPort(listen)
	if t.shared && (host == "localhost" || net.ParseIP(host).IsLoopback()) {
		return net.JoinHostPort("0.0.0.0", port)
	}
	return listen
}

// close stops the tap. Its checklists end for the reason given, and keep their results.
func (e *entry) close(why error) {
	for _, run := range e.checklists {
		run.stop(why)
	}
	if e.running != nil {
		e.source.Attach(nil)
		e.running.Close()
		e.running = nil
	}
}
