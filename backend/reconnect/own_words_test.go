package reconnect_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

func TestAGamesOwnWordsForAGoodCause(t *testing.T) {
	for meaning, words := range map[reconnect.Reason][]reconnect.Reason{
		reconnect.MatchEnded: {"game_over", "GameOver", "MATCH-FINISHED", "The game has ended."},
		reconnect.Kicked:     {"banned", "afk_kick", "You are banned from this server", "Kicked by admin"},
		reconnect.Left:       {"quit", "logout", "UserQuit", "player left"},
		reconnect.HostLeft:   {"HostDisconnected", "the host has left"},
	} {
		for _, word := range words {
			assert.Equal(t, meaning, word.Meaning(), word)
			assert.True(t, word.GoodCause(), word)
		}
	}
	for _, word := range []reconnect.Reason{"", "room_closed", "kicked for a duplicate login", "bandwidth", "session_ended", "timeout"} {
		assert.Equal(t, word, word.Meaning())
		assert.False(t, word.GoodCause(), word)
	}
}
