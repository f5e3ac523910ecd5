package arena

// State is everything the game knows of one player: what a drop must not lose.
type State struct {
	X         int       `json:"x"`
	Y         int       `json:"y"`
	Health    int       `json:"health"`
	Score     int       `json:"score"`
	Shots     int       `json:"shots" doc:"Arrows fired so far."`
	Inventory Inventory `json:"inventory"`
}

// Inventory counts what a player carries. An item that runs out leaves the
// JSON, so a client that merges a snapshot into its own state gets it wrong.
type Inventory struct {
	Gems    int `json:"gems,omitempty"`
	Potions int `json:"potions,omitempty"`
}

// Item is a kind of pickup.
type Item string

// The items.
const (
	Gem    Item = "gem"
	Potion Item = "potion"
)

func (i *Inventory) count(item Item) *int {
	if item == Gem {
		return &i.Gems
	}
	return &i.Potions
}

// Input is one command of a player. Each axis counts by its sign.
type Input struct {
	DX    int  `json:"dx,omitempty"`
	DY    int  `json:"dy,omitempty"`
	Shoot bool `json:"shoot,omitempty"`
}

// Avatar is a player in the arena.
type Avatar struct {
	ID string `json:"id"`
	State
	Seq int `json:"seq" doc:"The number of the last input applied."`
	// Surplus is zero on a correct server, so it costs a frame nothing.
	Surplus int  `json:"surplus,omitempty" doc:"How many inputs were applied, less seq: below zero if some were lost."`
	Away    bool `json:"away,omitempty" doc:"The slot is held for a player who dropped."`
	Ghost   bool `json:"ghost,omitempty" doc:"Drawn for a session that is still counted, though dead or superseded."`

	shielded        bool
	heading, facing direction
	lastInput       Input
}

type direction struct{ x, y int }

// Stop lets go of whatever the player was holding down.
func (a *Avatar) Stop() { a.heading = direction{} }

// StepOut marks the player away. A shielded one cannot be hit meanwhile.
func (a *Avatar) StepOut(shielded bool) {
	a.Stop()
	a.Away, a.shielded = true, shielded
}

// Shielded reports whether arrows pass the player by.
func (a *Avatar) Shielded() bool { return a.shielded }

// StepIn brings the player back into play.
func (a *Avatar) StepIn() { a.Away, a.shielded = false, false }

// Pickup is an item on the floor.
type Pickup struct {
	Item Item `json:"item" enum:"gem,potion"`
	X    int  `json:"x"`
	Y    int  `json:"y"`
}

// Arrow is a shot in flight.
type Arrow struct {
	X  int `json:"x"`
	Y  int `json:"y"`
	DX int `json:"dx" doc:"Units a tick."`
	DY int `json:"dy" doc:"Units a tick."`

	archer *Avatar
}

// View is a drawable copy of an arena, Width by Height with y pointing down.
type View struct {
	Tick    int64    `json:"tick"`
	Players []Avatar `json:"players"`
	Pickups []Pickup `json:"pickups"`
	Arrows  []Arrow  `json:"arrows"`
}

// Player finds a player in the view, or gives nil.
func (v *View) Player(id string) *Avatar {
	for i := range v.Players {
		if v.Players[i].ID == id {
			return &v.Players[i]
		}
	}
	return nil
}
