package packed

import (
	"encoding/binary"
	"iter"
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

// EntryOverhead is the most that AppendEntry adds to an event with no player.
const EntryOverhead = 1 + binary.MaxVarintLen32

// AppendEntry adds one event to a list.
func AppendEntry(list []byte, player string, event Event) []byte {
	return put(putIfSet(list, tagPlayer, player), tagEvent, event)
}

// Entries yields each player and event of a list, which must be intact. They share its memory.
func Entries(list string) iter.Seq2[string, Event] {
	return func(yield func(string, Event) bool) {
		var player string
		for rest := list; rest != ""; {
			tag, value, after := cutField(rest)
			if rest = after; tag == tagPlayer {
				player = value
				continue
			}
			if !yield(player, Event(value)) {
				return
			}
			player = ""
		}
	}
}

// UnpackList reads what List wrote, which must be intact.
func UnpackList(list []byte) (events []reconnect.Event) {
	for player, entry := range Entries(string(list)) {
		event := entry.Unpack()
		event.Player = player
		events = append(events, event)
	}
	return events
}
