package watch

import (
	"cmp"
	"slices"
	"sort"
	"strings"
)

// roster keeps the tracks in the order of the live view: by match, then by player.
// Someone joins between any two looks at a busy game, so it sorts only the
// newcomers, and merges them in.
type roster struct {
	tracks []*track
	stale  bool // some track is out of place, or forgotten
}

func (r *roster) add(t *track) {
	r.tracks, r.stale = append(r.tracks, t), true
}

// move puts a track in another match.
func (r *roster) move(t *track, match string) {
	if t.match != match {
		t.match, t.placed, r.stale = match, false, true
	}
}

func (r *roster) sorted() []*track {
	if !r.stale {
		return r.tracks
	}
	var moved []*track
	placed := slices.DeleteFunc(r.tracks, func(t *track) bool {
		if !t.placed && t.Log != nil {
			moved = append(moved, t)
		}
		return !t.placed || t.Log == nil
	})
	slices.SortFunc(moved, inViewOrder)

	// From the back, so that each placed track shifts once.
	r.tracks, r.stale = r.tracks[:len(placed)+len(moved)], false
	for before, t := range slices.Backward(moved) {
		at, _ := slices.BinarySearchFunc(placed, t, inViewOrder)
		copy(r.tracks[at+before+1:], placed[at:])
		r.tracks[at+before], t.placed, placed = t, true, placed[:at]
	}
	return r.tracks
}

func inViewOrder(a, b *track) int {
	return cmp.Or(strings.Compare(a.match, b.match), strings.Compare(a.Player, b.Player))
}

func (r *roster) inMatch(id string) []*track {
	tracks := r.sorted()
	tracks = tracks[sort.Search(len(tracks), func(i int) bool { return tracks[i].match >= id }):]
	return tracks[:sort.Search(len(tracks), func(i int) bool { return tracks[i].match > id })]
}
