package reconnect

import "slices"

// The attributes by which a tap records a player's other names.
const (
	GameIDAttribute  = "server_player" // the game's own ID, where the tap has another name for them
	AddressAttribute = "address"
	DeviceAttribute  = "device" // a tester's name for the address
)

// Sighting is what one event or report calls its player.
type Sighting struct {
	Player, GameID, Address, Device string

	// Filed says that anyone with the game may have written it, so it is no proof that two names are one player's.
	Filed bool
}

// SightingOf reads the names from a player's attributes.
func SightingOf(player string, attribute func(name string) string) Sighting {
	return Sighting{
		Player: player, GameID: attribute(GameIDAttribute),
		Address: attribute(AddressAttribute), Device: attribute(DeviceAttribute),
	}
}

// Attribute gives back what SightingOf read.
func (s Sighting) Attribute(name string) string {
	switch name {
	case GameIDAttribute:
		return s.GameID
	case AddressAttribute:
		return s.Address
	case DeviceAttribute:
		return s.Device
	default:
		return ""
	}
}

// Identity tells one player's events and reports from the others of a source.
type Identity struct {
	Names   []string // all that is stored under one of these is theirs
	GameIDs []string // and so is all that carries one of these
	Shared  []string // names that others have had too, under which some of that is stored
}

// Owns reports whether something is the player's.
func (i Identity) Owns(s Sighting) bool {
	return slices.Contains(i.Names, s.Player) || slices.Contains(i.GameIDs, s.GameID)
}
