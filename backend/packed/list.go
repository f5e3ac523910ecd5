package packed

import (
	"slices"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// A list has a player, then an Event, for each of its events.
const (
	tagPlayer = 0
	tagEvent  = 1
)

// List packs events, with their players. It refuses an unknown step.
func List(events []reconnect.Event) ([]byte, error) {
	const usualSize = 128
	list, scratch := make([]byte, 0, usualSize*len(events)), make([]byte, 0, 4*usualSize)
	for i := range events {
		if step := events[i].Step; !slices.Contains(steps, step) {
			return nil, reconnect.Errorf(reconnect.ErrInvalid, "%.40q is not a step", step)
		}
		scratch = Append(scratch[:0], &events[i])
		list = put(putIfSet(list, tagPlayer, events[i].Player), tagEvent, scratch)
	}
	return list, nil
}

// UnpackList reads what List wrote, which must be intact.
func UnpackList(list []byte) (events []reconnect.Event) {
	var player string
	var unpacker Unpacker
	for rest := string(list); rest != ""; {
		tag, value, after := cutField(rest)
		if rest = after; tag == tagPlayer {
			player = value
			continue
		}
		event := unpacker.Unpack(Event(value))
		event.Player, player = player, ""
		events = append(events, event)
	}
	return events
}
