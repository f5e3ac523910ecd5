package track

import (
	"cmp"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
)

// stillServed is how lately a UDP server must have sent to a port to count as keeping it.
const stillServed = 2 * time.Second

// Standing is how a player's link looks from the tap.
type Standing struct {
	Player  string
	Address string // of their device
	// Nameless says that they are known by address only, so the next to join from it may be taken for them.
	Nameless bool
	// Playing says that the latest session is past its handshake and has not dropped.
	// Over UDP, traffic must also have flowed both ways since the last silence.
	Playing  bool
	Dropped  bool      // an end has given the latest session up
	JoinedAt time.Time // when they last took a new slot
	HeardAt  time.Time // when the server last got through to them
	Attempts int       // to connect so far, whether or not they got through
	Reported bool      // the server sends events about them

	Pending    bool // the second half of a fault has not struck
	ServerOpen bool // the server has not been seen to let go of the latest session
	OldOpen    int  // how many earlier sessions it has not; over UDP, how many old ports it still sends to
}

// Standing describes one player.
func (t *Tracker) Standing(now time.Time, id string) (Standing, error) {
	p, err := t.player(id)
	if err != nil {
		return Standing{}, err
	}
	return p.standing(now), nil
}

// Standings describes every player who has joined, the earliest first.
func (t *Tracker) Standings(now time.Time) []Standing {
	var all []Standing
	for _, p := range t.players {
		if p.current != nil {
			all = append(all, p.standing(now))
		}
	}
	slices.SortFunc(all, func(a, b Standing) int {
		return cmp.Or(a.JoinedAt.Compare(b.JoinedAt), cmp.Compare(a.Player, b.Player))
	})
	return all
}

func (t *Tracker) player(id string) (*player, error) {
	if p := t.players[id]; p != nil {
		return p, nil
	}
	return nil, reconnect.Errorf(reconnect.ErrNotFound, "the tap has no player %q", id)
}

func (p *player) standing(now time.Time) Standing {
	standing := Standing{
		Player: p.id, Address: p.address, Nameless: p.nameless, JoinedAt: p.joinedAt,
		Attempts: p.attempts, Reported: p.reported, Pending: p.pending != "",
	}
	current := p.current
	if current == nil {
		return standing
	}
	standing.Dropped, standing.HeardAt, standing.ServerOpen = !current.inPlay(), current.heardAt, !current.ended
	standing.Playing = current.stage == playing && current.inPlay() && current.proof == nil
	if f := current.conn.flow; f != nil && now.Sub(f.strayedAt) < stillServed {
		standing.OldOpen++
	}
	for _, s := range p.sessions {
		open := !s.ended
		if f := s.conn.flow; f != nil {
			open = s.conn != current.conn && s == s.conn.session && now.Sub(f.last[fault.Server]) < stillServed
		}
		if open && s != current && s.stage >= admitted {
			standing.OldOpen++
		}
	}
	return standing
}
