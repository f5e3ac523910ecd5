// Package arena is the small game that the simulated server hosts. It exists so
// that state moves on while a player is away: arrows land and rewards fall due.
package arena

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"time"
)

// The arena's size and pace.
const (
	Width      = 1000
	Height     = 600
	TickLength = 50 * time.Millisecond
	// ItemsOfAKind is how many gems, and how many potions, there always are,
	// counting the floor and every inventory.
	ItemsOfAKind = 3
)

const (
	fullHealth = 100
	walkSpeed  = 6  // units a tick
	arrowSpeed = 18 // units a tick
	reach      = 22 // how near a pickup or an arrow must come
	maxArrows  = 64
)

// Arena is one match's world.
type Arena struct {
	tick    int64
	avatars []*Avatar
	pickups []Pickup
	arrows  []Arrow
	random  *rand.Rand
	changes []Change
}

// New lays out an empty arena.
func New(seed uint64) *Arena {
	a := &Arena{random: rand.New(rand.NewPCG(seed, 0))}
	a.scatter(Inventory{Gems: ItemsOfAKind, Potions: ItemsOfAKind})
	return a
}

// Tick counts the steps taken so far.
func (a *Arena) Tick() int64 { return a.tick }

// Enter puts a new player somewhere in the arena.
func (a *Arena) Enter(id string) *Avatar {
	avatar := &Avatar{ID: id, State: State{Health: fullHealth}, facing: direction{x: 1}}
	avatar.X, avatar.Y = a.anywhere()
	a.avatars = append(a.avatars, avatar)
	return avatar
}

// Leave takes a player out, and puts what they carried back on the floor.
func (a *Arena) Leave(avatar *Avatar) {
	a.avatars = slices.DeleteFunc(a.avatars, func(other *Avatar) bool { return other == avatar })
	a.arrows = slices.DeleteFunc(a.arrows, func(arrow Arrow) bool { return arrow.archer == avatar })
	a.scatter(avatar.Inventory)
}

// Apply carries out a player's input, unless one with that number already was.
// A direction holds until the next input.
func (a *Arena) Apply(avatar *Avatar, seq int, input Input) (applied bool) {
	if seq <= avatar.Seq {
		return false
	}
	a.carryOut(avatar, seq, input)
	return true
}

// Repeat carries out a player's last input again, if they have sent one.
func (a *Arena) Repeat(avatar *Avatar) {
	if avatar.Seq > 0 {
		a.carryOut(avatar, avatar.Seq, avatar.lastInput)
	}
}

func (a *Arena) carryOut(avatar *Avatar, seq int, input Input) {
	avatar.Surplus += avatar.Seq + 1 - seq
	avatar.Seq, avatar.lastInput = seq, input
	avatar.heading = direction{cmp.Compare(input.DX, 0), cmp.Compare(input.DY, 0)}
	avatar.facing = cmp.Or(avatar.heading, avatar.facing)
	if !input.Shoot {
		return
	}
	avatar.Shots++
	if len(a.arrows) < maxArrows {
		a.arrows = append(a.arrows, Arrow{
			X: avatar.X, Y: avatar.Y, DX: avatar.facing.x * arrowSpeed, DY: avatar.facing.y * arrowSpeed, archer: avatar,
		})
	}
}

// View copies the arena. No list in it is nil.
func (a *Arena) View() *View {
	view := &View{
		Tick:    a.tick,
		Players: make([]Avatar, len(a.avatars)),
		Pickups: append([]Pickup{}, a.pickups...),
		Arrows:  append([]Arrow{}, a.arrows...),
	}
	for i, avatar := range a.avatars {
		view.Players[i] = *avatar
	}
	return view
}

// Matches reports whether nothing has happened since the view was taken.
func (a *Arena) Matches(view *View) bool {
	return slices.Equal(a.arrows, view.Arrows) && slices.Equal(a.pickups, view.Pickups) &&
		slices.EqualFunc(a.avatars, view.Players, func(now *Avatar, then Avatar) bool { return *now == then })
}

func (a *Arena) scatter(items Inventory) {
	for _, item := range []Item{Gem, Potion} {
		for range *items.count(item) {
			x, y := a.anywhere()
			a.pickups = append(a.pickups, Pickup{Item: item, X: x, Y: y})
		}
	}
}

func (a *Arena) anywhere() (x, y int) {
	const margin = 40
	return margin + a.random.IntN(Width-2*margin), margin + a.random.IntN(Height-2*margin)
}
