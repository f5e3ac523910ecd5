package explore

import (
	"slices"

	"github.com/rejoin-console/rejoin/sim/arena"
	"github.com/rejoin-console/rejoin/sim/edge"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/scenario"
	"github.com/rejoin-console/rejoin/sim/wire"
)

// countShots gives a map that fills, as the run goes, with how often each
// player's own device meant to shoot. An input sent again counts once.
func countShots(sim *scenario.Simulation) map[string]int {
	shots := map[string]int{}
	for _, device := range sim.Edge.Devices() {
		newest := 0
		device.Listen = func(message *wire.Message) {
			if message.Shoot && message.Seq > newest {
				newest = message.Seq
				shots[device.Player()]++
			}
		}
	}
	return shots
}

// checkWorld looks at the arena and the clients once everything has healed.
func (v *Verdict) checkWorld(s scenario.Scenario, sim *scenario.Simulation, shots map[string]int) {
	view := sim.Match.View()
	v.checkItems(view)
	playedTwice := slices.ContainsFunc(s.Steps, func(step scenario.Step) bool { return step.Kind == fault.SecondDevice })
	for _, avatar := range view.Players {
		if !playedTwice && avatar.Shots != shots[avatar.ID] {
			v.breaks(InputsOnce, "%s shot %d times, and the server counts %d", avatar.ID, shots[avatar.ID], avatar.Shots)
		}
	}

	// A client is a frame behind, so each need only agree at some moment soon.
	const ticksToAgree = 20
	behind := slices.DeleteFunc(slices.Clone(sim.Edge.Devices()), func(d *edge.Device) bool { return d.Bot.Stopped() != "" })
	if len(behind) != len(view.Players) {
		v.breaks(Converges, "%d clients are playing or trying to, and the arena has %d players", len(behind), len(view.Players))
	}
	for tick := 0; tick < ticksToAgree && len(behind) > 0; tick++ {
		sim.Advance(sim.Elapsed() + arena.TickLength)
		view = sim.Match.View()
		behind = slices.DeleteFunc(behind, func(d *edge.Device) bool { return d.Bot.Stopped() != "" || agrees(d, view) })
	}
	for _, device := range behind {
		v.breaks(Converges, "%s believes %+v, which the server does not", device.Player(), device.Bot.State())
	}
}

func agrees(device *edge.Device, view *arena.View) bool {
	avatar := view.Player(device.Player())
	return avatar != nil && device.Bot.Playing() && avatar.State == device.Bot.State()
}

func (v *Verdict) checkItems(view *arena.View) {
	count := map[arena.Item]int{}
	for _, pickup := range view.Pickups {
		count[pickup.Item]++
	}
	for _, avatar := range view.Players {
		count[arena.Gem] += avatar.Inventory.Gems
		count[arena.Potion] += avatar.Inventory.Potions
	}
	if count[arena.Gem] != arena.ItemsOfAKind || count[arena.Potion] != arena.ItemsOfAKind {
		v.breaks(ItemsConserved, "there are %d gems and %d potions, not %d of each", count[arena.Gem], count[arena.Potion], arena.ItemsOfAKind)
	}
}
