package main

import (
	"crypto/rand"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"
)

// server is one match. Its news is numbered by the time since it began.
type server struct {
	began time.Time

	mu       sync.Mutex
	seats    []*seat
	sessions int
	paused   bool
}

type seat struct {
	name, player string
	tokens       []string // the last is the newest; the others are good until it is first used
	session      *session // nil while the seat is held
	timer        *time.Timer

	frozen, offline, restoring bool
}

type session struct {
	link
	id, player string
	seat       *seat
	ended      bool
}

func newServer() *server { return &server{began: time.Now()} }

func (s *server) latest() int { return int(time.Since(s.began) / pace) }

func (s *server) newsSince(have int) (news []int) {
	for piece := have + 1; piece <= s.latest(); piece++ {
		news = append(news, piece)
	}
	return news
}

func (c *session) report(step, reason string) {
	if !*reports {
		return
	}
	f := fields{"player": c.player, "match": "m1", "session": c.id}
	if reason != "" {
		f["reason"] = reason
	} else if c.seat != nil {
		f["slot"] = c.seat.name
	}
	printLine(step, f)
}

func (s *server) serve(l link) {
	defer l.Close()
	hello, err := l.receive(*timeout)
	if err != nil {
		return
	}
	c, answer := s.admit(l, hello)
	if answer.Type == "" {
		time.Sleep(2 * *timeout)
		return
	}
	if l.send(answer); c.seat == nil {
		return
	}
	for {
		act, err := l.receive(*timeout)
		if err != nil {
			s.lose(c, err)
			return
		}
		l.send(s.act(c, act))
	}
}

func (s *server) admit(l link, hello message) (*session, message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sessions++
	c := &session{link: l, id: fmt.Sprint("s", s.sessions), player: hello.Player}
	at := slices.IndexFunc(s.seats, func(st *seat) bool { return slices.Contains(st.tokens, hello.Token) })
	switch {
	case hello.Token == "":
	case at < 0 && *bug == "ignores_stranger":
		return c, message{}
	case at < 0 && *bug == "burns_token" && s.holdsFor(hello.Player):
		return c, c.refuse("token_used")
	case at < 0 || *bug == "no_resume":
	case *bug == "blocks" && s.seats[at].session != nil:
		return c, c.refuse("already_connected")
	case *bug == "wrong_seat":
		return c, s.resume(c, s.addSeat("someone else"), hello.Have)
	default:
		return c, s.resume(c, s.seats[at], hello.Have)
	}
	c.seat = s.addSeat(hello.Player)
	c.seat.session = c
	c.report("joined", "")
	return c, message{Type: "welcome", Seat: c.seat.name, Token: c.seat.newToken(), Have: s.latest()}
}

func (s *server) holdsFor(player string) bool {
	return slices.ContainsFunc(s.seats, func(st *seat) bool { return st.player == player })
}

func (c *session) refuse(reason string) message {
	c.report("attempted", "")
	c.report("refused", reason)
	return message{Type: "refused"}
}

func (s *server) addSeat(player string) *seat {
	st := &seat{name: "seat-" + rand.Text()[:5], player: player}
	s.seats = append(s.seats, st)
	return st
}

func (st *seat) newToken() string {
	if *bug == "burns_token" {
		st.tokens = nil
	}
	st.tokens = append(st.tokens, rand.Text())
	return st.tokens[len(st.tokens)-1]
}

func (s *server) resume(c *session, st *seat, have int) message {
	c.report("attempted", "")
	if old := st.session; old != nil && *bug != "ghost" {
		old.ended = true
		old.report("closed", "replaced")
		if !slices.Contains([]string{"old_close_freeze", "old_close_kill", "shown_offline"}, *bug) {
			old.Close()
		}
		if *bug == "late_freeze" {
			time.AfterFunc(*grace, func() {
				s.mu.Lock()
				defer s.mu.Unlock()
				st.frozen = true
			})
		}
	}
	if st.timer != nil && *bug != "stale_timer" {
		st.timer.Stop()
		st.timer = nil
	}
	st.frozen = *bug == "half_restored" && st.restoring
	c.seat, st.session, st.offline, st.restoring = st, c, false, true
	c.report("accepted", "")
	switch *bug {
	case "loses_news":
		have += 3
	case "doubles_news":
		have -= 3
	}
	return message{Type: "welcome", Seat: st.name, Token: st.newToken(), Have: s.latest(), News: s.newsSince(have)}
}

func (s *server) act(c *session, act message) message {
	s.mu.Lock()
	defer s.mu.Unlock()
	st := c.seat
	if st.frozen || s.paused || st.session != c {
		return message{Type: "hm"} // the link lives, and nothing takes effect
	}
	if len(st.tokens) > 1 {
		st.tokens = st.tokens[len(st.tokens)-1:]
	} else if len(st.tokens) == 1 {
		st.restoring = false // from the second action on, by when the client has had an answer
	}
	done := message{Type: "done", News: s.newsSince(act.Have)}
	for _, other := range s.seats {
		if other != st && other.offline && other.session != nil {
			done.Offline = append(done.Offline, other.player)
		}
	}
	return done
}

func (s *server) lose(c *session, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	st, reason := c.seat, "connection_lost"
	if os.IsTimeout(err) {
		reason = "timeout"
	}
	fmt.Println("lost", c.player, "at", st.name+":", reason)
	switch {
	case st.session == c:
		s.hold(c, reason)
	case !c.ended:
		c.report("closed", reason)
	case *bug == "old_close_freeze":
		st.frozen = true
	case *bug == "shown_offline":
		st.offline = true
	case *bug == "old_close_kill" && st.session != nil:
		st.session.Close()
	}
}

func (s *server) hold(c *session, reason string) {
	st, wait := c.seat, *grace
	st.session, s.paused = nil, *bug == "pauses"
	c.report("held", reason)
	switch *bug {
	case "leaks":
		return
	case "short_grace":
		wait /= 3
	}
	var timer *time.Timer
	timer = time.AfterFunc(wait, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if st.timer != timer { // a resume came while this waited for the lock
			return
		}
		s.seats = slices.DeleteFunc(s.seats, func(other *seat) bool { return other == st })
		c.report("released", "grace_expired")
		if open := st.session; open != nil {
			st.session, open.ended = nil, true
			open.report("closed", "grace_expired")
			open.Close()
		}
	})
	st.timer = timer
}
