package tap

import (
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Standing is how a player's link looks from the tap.
type Standing struct {
	Player   string
	Address  string    // of their device
	Playing  bool      // the latest session is past its handshake and has not dropped
	Dropped  bool      // an end has given the latest session up
	JoinedAt time.Time // when they last took a new slot
	HeardAt  time.Time // when the server last got through to them
	Attempts int       // to connect so far, whether or not they got through
	Reported bool      // the server sends events about them
}

// Standing describes one player.
func (t *Tap) Standing(id string) (Standing, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	p, err := t.player(id)
	if err != nil {
		return Standing{}, err
	}
	return p.standing(), nil
}

// Standings describes every player who has joined, the earliest first.
func (t *Tap) Standings() []Standing {
	t.mu.Lock()
	defer t.mu.Unlock()
	var all []Standing
	for _, p := range t.players {
		if p.current != nil {
			all = append(all, p.standing())
		}
	}
	slices.SortFunc(all, func(a, b Standing) int { return a.JoinedAt.Compare(b.JoinedAt) })
	return all
}

func (t *Tap) player(id string) (*player, error) {
	if p := t.players[id]; p != nil {
		return p, nil
	}
	return nil, reconnect.Errorf(reconnect.ErrNotFound, "the tap has no player %q", id)
}

func (p *player) standing() Standing {
	standing := Standing{Player: p.id, Address: p.address, JoinedAt: p.joinedAt, Attempts: p.attempts, Reported: p.reported()}
	if s := p.current; s != nil {
		standing.Dropped, standing.HeardAt = s.dropped || s.ended, s.heardAt
		standing.Playing = s.underWay.Load() && !standing.Dropped
	}
	return standing
}
