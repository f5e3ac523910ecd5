package reconnect

import "slices"

// ownWords are what games commonly write for a good cause. Each must be the whole
// reason, since "kicked for a duplicate login" and "room closed" may be the bug itself.
var ownWords = byLetters(map[Reason][]Reason{
	MatchEnded: {
		"game over", "game end", "game ended", "game finished", "game complete", "game completed", "the game has ended",
		"match over", "match end", "match finished", "match complete", "match completed", "the match has ended",
	},
	Kicked: {
		"kick", "afk kick", "idle kick", "vote kick", "admin kick", "player kicked", "kicked by admin", "kicked by host",
		"kicked from server", "you were kicked", "you have been kicked",
		"ban", "banned", "player banned", "user banned", "account banned", "you are banned", "you have been banned",
		"you are banned from this server",
	},
	Left: {
		"leave", "quit", "exit", "logout", "logged out", "consented", "left game", "left match",
		"player left", "player quit", "user left", "user quit", "client left", "client quit",
	},
	HostLeft: {"host quit", "host disconnected", "the host has left"},
})

func byLetters(wordings map[Reason][]Reason) map[string]Reason {
	meanings := map[string]Reason{}
	for meaning, words := range wordings {
		for _, word := range words {
			meanings[string(word.appendLetters(nil))] = meaning
		}
	}
	return meanings
}

// appendLetters leaves out letter case and what stands between words.
func (r Reason) appendLetters(letters []byte) []byte {
	for _, b := range []byte(r) {
		switch {
		case 'A' <= b && b <= 'Z':
			letters = append(letters, b-'A'+'a')
		case b != ' ' && b != '_' && b != '-' && b != '.' && b != '!':
			letters = append(letters, b)
		}
	}
	return letters
}

// Meaning is Rejoin's word for a game's own, such as match_ended for "GameOver", or else r itself.
func (r Reason) Meaning() Reason {
	if r == "" || slices.Contains(Reasons, r) {
		return r
	}
	var room [64]byte // Tune asks this of a million drops, so it allocates nothing
	if meaning, ok := ownWords[string(r.appendLetters(room[:0]))]; ok {
		return meaning
	}
	return r
}
