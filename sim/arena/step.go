package arena

import (
	"slices"
	"time"
)

// RewardInterval is how often every player is paid, away or not.
const RewardInterval = 5 * time.Second

const (
	rewardEvery  = int64(RewardInterval / TickLength)
	arrowDamage  = 20
	potionHealth = 30
	hitScore     = 2
	gemScore     = 5
)

// Change is something that happened to a player who was away.
type Change struct {
	Avatar        *Avatar
	What          string
	Before, After State
	Harmful       bool
}

// Step moves the world on by one tick. It returns what changed for players who
// are away, in a slice that the next Step reuses.
func (a *Arena) Step() []Change {
	a.tick++
	a.changes = a.changes[:0]
	for _, avatar := range a.avatars {
		if !avatar.Away {
			a.walk(avatar)
		}
		if a.tick%rewardEvery == 0 {
			a.reward(avatar)
		}
	}
	for i := range a.arrows {
		a.arrows[i].X += a.arrows[i].DX
		a.arrows[i].Y += a.arrows[i].DY
	}
	a.arrows = slices.DeleteFunc(a.arrows, a.lands)
	return a.changes
}

func (a *Arena) walk(avatar *Avatar) {
	avatar.X = min(max(avatar.X+avatar.heading.x*walkSpeed, 0), Width)
	avatar.Y = min(max(avatar.Y+avatar.heading.y*walkSpeed, 0), Height)
	for i, pickup := range a.pickups {
		if avatar.touches(pickup.X, pickup.Y) {
			*avatar.Inventory.count(pickup.Item)++
			a.pickups = slices.Delete(a.pickups, i, i+1)
			return
		}
	}
}

// reward pays a point, and uses up one of each item that the player carries.
func (a *Arena) reward(avatar *Avatar) {
	a.change(avatar, "reward paid", func() { avatar.Score++ })
	if avatar.Inventory.Gems > 0 {
		a.change(avatar, "gem banked", func() {
			avatar.Inventory.Gems--
			avatar.Score += gemScore
		})
		a.scatter(Inventory{Gems: 1})
	}
	if avatar.Inventory.Potions > 0 {
		a.change(avatar, "potion drunk", func() {
			avatar.Inventory.Potions--
			avatar.Health = min(avatar.Health+potionHealth, fullHealth)
		})
		a.scatter(Inventory{Potions: 1})
	}
}

// lands reports whether the arrow's flight is over, and deals its hit.
func (a *Arena) lands(arrow Arrow) bool {
	for _, target := range a.avatars {
		if target != arrow.archer && !target.shielded && target.touches(arrow.X, arrow.Y) {
			a.change(arrow.archer, "arrow landed", func() { arrow.archer.Score += hitScore })
			a.hurt(target)
			return true
		}
	}
	return arrow.X < 0 || arrow.X > Width || arrow.Y < 0 || arrow.Y > Height
}

func (a *Arena) hurt(target *Avatar) {
	what, after := "hit by an arrow", target.State
	if after.Health -= arrowDamage; after.Health <= 0 {
		a.scatter(after.Inventory)
		what, after.Health, after.Inventory = "knocked out", fullHealth, Inventory{}
		after.X, after.Y = a.anywhere()
	}
	if target.Away {
		a.changes = append(a.changes, Change{Avatar: target, What: what, Before: target.State, After: after, Harmful: true})
	}
	target.State = after
}

func (a *Arena) change(avatar *Avatar, what string, apply func()) {
	before := avatar.State
	apply()
	if avatar.Away {
		a.changes = append(a.changes, Change{Avatar: avatar, What: what, Before: before, After: avatar.State})
	}
}

func (a *Avatar) touches(x, y int) bool {
	dx, dy := a.X-x, a.Y-y
	return dx*dx+dy*dy <= reach*reach
}
