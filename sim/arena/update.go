package arena

import "slices"

// Since gives what differs from an earlier view: the players who have changed,
// the pickups unless they are as they were, and every arrow. It gives nil if a
// player has come or gone, which only a whole view can say.
func (v *View) Since(earlier *View) *View {
	if !slices.EqualFunc(v.Players, earlier.Players, func(a, b Avatar) bool { return a.ID == b.ID }) {
		return nil
	}
	update := &View{Tick: v.Tick, Players: []Avatar{}, Arrows: v.Arrows}
	for i, player := range v.Players {
		if player != earlier.Players[i] {
			update.Players = append(update.Players, player)
		}
	}
	if !slices.Equal(v.Pickups, earlier.Pickups) {
		update.Pickups = v.Pickups
	}
	return update
}

// Update brings a view up to date with what Since gave. It writes to Players alone in place.
func (v *View) Update(update *View) {
	v.Tick, v.Arrows = update.Tick, update.Arrows
	for i, changed := 0, update.Players; i < len(v.Players) && len(changed) > 0; i++ { // both are in one order
		if v.Players[i].ID == changed[0].ID {
			v.Players[i], changed = changed[0], changed[1:]
		}
	}
	if update.Pickups != nil {
		v.Pickups = update.Pickups
	}
}
