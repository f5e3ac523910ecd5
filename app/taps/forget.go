package taps

import (
	"errors"
	"slices"

	"github.com/rejoin-console/rejoin/backend/folder"
	"github.com/rejoin-console/rejoin/backend/settings"
)

var errErased = errors.New("its player was erased")

// Forget takes a player who is being erased out of a tap's memory: their names, their checklists and their
// devices' names. If they are connected they play on, and the tap says nothing more of that connection.
func (t *Taps) Forget(found folder.Footprint) {
	t.mu.Lock()
	defer t.mu.Unlock()
	e := t.entries[found.Source]
	if e == nil {
		return
	}
	names := slices.Concat(found.Identity.Names, found.Identity.GameIDs)
	if e.running != nil {
		names = append(names, e.running.Forget(names)...)
		for _, device := range found.Devices() {
			e.running.NameDevice(device.Address, "")
		}
	}
	e.devices = slices.DeleteFunc(e.devices, func(d settings.Device) bool { return slices.Contains(found.Devices(), d) })

	erased := func(name string) bool { return slices.Contains(names, name) }
	e.checklists = slices.DeleteFunc(e.checklists, func(run *checklistRun) bool {
		if slices.ContainsFunc(run.snapshot().Players, erased) {
			run.stop(errErased)
			return true
		}
		run.update(func() { run.state.Newcomers = slices.DeleteFunc(slices.Clone(run.state.Newcomers), erased) })
		return false
	})
}
