package live

import (
	"time"

	"github.com/rejoin-console/rejoin/sim/bot"
	"github.com/rejoin-console/rejoin/sim/wire"
)

// bot makes one of the server's own bots. The server does for it what a device
// does for an app: it freezes the bot's timers, and says when the network is back.
func (s *Server) bot(address Address, caller wire.Caller) Bot {
	return Bot{Address: address, Caller: caller, device: s}
}

// adopt lets the server reach a running bot, until the bot has stopped and is released.
func (s *Server) adopt(c *client) (release func()) {
	s.lock()
	defer s.unlock()
	s.clients[c.Caller.Player] = c
	return func() {
		s.lock()
		defer s.unlock()
		delete(s.clients, c.Caller.Player)
		if c.rules.Stopped() == bot.GaveUp {
			s.edge.GaveUp(c.Caller.Player)
		}
	}
}

func (s *Server) wakesAt(player string) time.Time {
	s.lock()
	defer s.unlock()
	return s.edge.WakesAt(player)
}

// online runs under the server's lock, so it must not wait for the bot's.
func (s *Server) online(player string) {
	if c := s.clients[player]; c != nil {
		go c.react(func() []bot.Action { c.rules.Online(now()); return nil })
	}
}
