package timeline

import (
	"cmp"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// A player may send playing many times a second. These pick the few steps that a report needs.

// LastWords are the steps that say how things stood as a session ended: that it had
// caught up, its last play, and each witness's last word on its slot and its messages.
func (s *Session) LastWords() (words []*Entry) {
	if s.Synced.Is(reconnect.Synced) {
		words = append(words, s.Synced)
	}
	for _, entry := range slices.Backward(s.stated) {
		if entry.Is(reconnect.Playing) {
			words = append(words, entry)
			break
		}
	}
	for _, by := range witnesses {
		words = append(words, lastBy(s.named, by), lastBy(s.numbered, by), s.lastCount(by))
	}
	return slices.DeleteFunc(append(words, s.LastPlaying), func(entry *Entry) bool { return entry == nil })
}

// FirstWords are the steps that say what became of a return: its first play and
// stalls, and each witness's first word on its slot and its messages.
func (h *History) FirstWords(s *Session) []*Entry {
	words := []*Entry{s.Playing, firstOf(s.stated, reconnect.Playing)}
	for _, by := range witnesses {
		words = append(append(words, firstBy(s.named, by)), s.tellingCounts(by)...)
	}
	const few = 3
	for _, stall := range s.Stalls[:min(len(s.Stalls), few)] {
		// Once the player has played, only a stall right after the return or the old session's end is this drop's.
		soon := !Over(s.Opened, stall, Handshake) || s.StallsWithPrevious(stall) || stall.Inferred
		if !s.Loss().Before(stall) && (!s.Playing.Before(stall) || soon) {
			words = append(words, stall, h.playAfter(s, stall, 0))
		}
	}
	if s.Synced == nil {
		words = append(words, h.firstAfter(s, s.Opened, reconnect.TokenIssued, Handshake))
	}
	return slices.DeleteFunc(words, func(entry *Entry) bool {
		return entry == nil || Over(s.Opened, entry, Linger) || entry == s.Loss() || s.Loss().Before(entry) &&
			!entry.Is(reconnect.Playing)
	})
}

// tellingCounts are a witness's first count after a return, its first that has moved
// on from before the drop, and the one at which the balance settled, if that changed.
func (s *Session) tellingCounts(by reconnect.Witness) []*Entry {
	var before, first, moved, settled *Entry
	if s.Previous != nil {
		before = lastBy(s.Previous.numbered, by)
	}
	balance := func(entry *Entry) int64 { return *entry.Count - *entry.Seq }
	for _, entry := range s.numbered {
		if entry.Witness() != by {
			continue
		}
		// The session's end belongs to its next drop.
		if s.Loss() == entry || s.Loss().Before(entry) || moved != nil && Over(s.Opened, entry, Handshake) {
			break
		}
		first = cmp.Or(first, entry)
		if moved == nil && (before == nil || *entry.Seq != *before.Seq) {
			moved = entry
		}
		if settled == nil || balance(entry) != balance(settled) {
			settled = entry
		}
	}
	return []*Entry{first, moved, settled}
}

// PlayedOn finds play that shows a session unharmed by a refusal, or still open after a release.
func (h *History) PlayedOn(step *Entry) *Entry {
	var play *Entry
	switch s := step.Owner; {
	case step == s.Released:
		play = h.playAfter(s, step, Echo)
	case step == s.Refused && s.Harmless:
		play = h.playAfter(s.Previous, step, Echo)
	}
	if Over(step, play, Linger) {
		return nil
	}
	return play
}

func (h *History) playAfter(s *Session, step *Entry, wait time.Duration) *Entry {
	if !step.Before(s.LastPlaying) {
		return nil
	}
	return h.firstAfter(s, step, reconnect.Playing, wait)
}

// firstAfter finds a session's first step of a kind that surely comes some time after another.
func (h *History) firstAfter(s *Session, after *Entry, step reconnect.Step, wait time.Duration) *Entry {
	for i := after.Index + 1; i < len(h.Entries) && !Over(after, &h.Entries[i], Linger); i++ {
		if entry := &h.Entries[i]; entry.Owner == s && entry.Step == step && (wait == 0 || SurelyOver(after, entry, wait)) {
			return entry
		}
	}
	return nil
}

// Sleeps are the steps that say when the app was frozen between two others.
func (h *History) Sleeps(from, to *Entry) (sleeps []*Entry) {
	const most = 20
	for i, entry := range h.sleeps {
		stillAsleep := entry.Is(reconnect.Suspended) && (i+1 == len(h.sleeps) || !h.sleeps[i+1].Before(from))
		if len(sleeps) < most && !to.Before(entry) && (stillAsleep || !entry.Before(from)) {
			sleeps = append(sleeps, entry)
		}
	}
	return sleeps
}
