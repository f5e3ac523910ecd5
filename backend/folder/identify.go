package folder

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rejoin-console/rejoin/backend/inbox"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
)

// These are the rules by which one name leads to a player's others. Where the
// evidence allows that a name is somebody else's, they stop and say so.

// byName finds the player whom a tap or the game calls by a name.
func (c *census) byName(name string) (Footprint, error) {
	found := Footprint{Source: c.source}
	ids := c.gameIDs(name)
	carriers := slices.DeleteFunc(c.with(reconnect.GameIDAttribute, name), func(s reconnect.Sighting) bool { return s.Filed })
	others := slices.DeleteFunc(distinct(carriers, playerOf), func(player string) bool { return player == name })
	switch {
	case len(ids) > 0 && len(others) > 0:
		return found, c.ambiguous(name, sortedSet(ids, others))
	case len(ids) > 1 && isAddress(name):
		return found, c.ambiguous(name, ids)
	case len(ids) > 1:
		found.keep("%s has had the game IDs %s. What is stored under those stays, as they may be different people.",
			name, listed(ids))
		ids = nil
	case len(ids) == 0:
		ids = []string{name}
	}
	c.gather(&found, []string{name}, ids)
	return found, nil
}

// byDevice finds the player who has used a device that a tester has named.
func (c *census) byDevice(name string, devices []settings.Device) (Footprint, error) {
	found := Footprint{Source: c.source}
	var seen []reconnect.Sighting
	for _, device := range devices {
		if device.Name == name {
			found.devices = append(found.devices, device)
			seen = append(seen, c.onDevice(device)...)
		}
	}
	// A client that gave no name is known as the device and as nothing else.
	var people, nameless []string
	for _, player := range distinct(seen, playerOf) {
		switch ids := c.gameIDs(player); {
		case len(ids) > 0:
			people = sortedSet(people, ids)
		case isAddress(player):
			nameless = append(nameless, player)
		default:
			people = sortedSet(people, []string{player})
		}
	}
	if len(people) > 1 {
		return found, c.ambiguous(name, people)
	}
	c.gather(&found, nameless, people)
	return found, nil
}

func (c *census) onDevice(device settings.Device) []reconnect.Sighting {
	// A game may use the attribute for a model's name, so only a tap's own players count.
	seen := slices.Concat(c.with(reconnect.AddressAttribute, device.Address), c.with(reconnect.DeviceAttribute, device.Name))
	return slices.DeleteFunc(seen, func(s reconnect.Sighting) bool {
		return s.Filed || s.Address != device.Address && s.GameID == ""
	})
}

// gather gives a footprint some names that are certain, and those that the game's IDs lead to.
func (c *census) gather(found *Footprint, names, ids []string) {
	candidates := ids
	for _, id := range ids {
		candidates = sortedSet(candidates, distinct(c.with(reconnect.GameIDAttribute, id), playerOf))
	}
	who := reconnect.Identity{Names: names, GameIDs: ids}
	for _, player := range candidates {
		switch {
		case slices.Contains(names, player):
		case c.isOnly(player, ids):
			who.Names = sortedSet(who.Names, []string{player})
		default:
			who.Shared = append(who.Shared, player)
			found.keep("%s may also be somebody else, so only what carries the ID %s goes.", player, listed(ids))
		}
	}
	found.Identity = who
}

// isOnly reports whether a name has stood for nobody but the player who has some game IDs.
func (c *census) isOnly(player string, ids []string) bool {
	own := c.gameIDs(player)
	if len(own) == 0 {
		return slices.Contains(ids, player)
	}
	stranger := func(id string) bool { return !slices.Contains(ids, id) }
	unproven := func(report inbox.Sighting) bool { return stranger(report.GameID) }
	return !slices.ContainsFunc(own, stranger) && (!isAddress(player) || !slices.ContainsFunc(c.reports[player], unproven))
}

// addDevices adds the named devices that nobody but the player has used.
func (c *census) addDevices(found *Footprint, devices []settings.Device) {
	for _, device := range devices {
		seen := c.onDevice(device)
		switch {
		case slices.Contains(found.devices, device), !slices.ContainsFunc(seen, found.touches):
		case slices.ContainsFunc(seen, func(s reconnect.Sighting) bool { return !found.Identity.Owns(s) }):
			found.keep("The device %s keeps its name, as others have used it too.", device.Name)
		default:
			found.devices = append(found.devices, device)
		}
	}
}

func (c *census) ambiguous(name string, people []string) error {
	return reconnect.Errorf(reconnect.ErrConflict,
		"in %s, %.80q stands for more than one player, so nothing was erased: name one of %s", c.source, name, listed(people))
}

func listed(names []string) string {
	const most = 10
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
