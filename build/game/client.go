package main

import (
	"fmt"
	"log"
	"strings"
	"sync/atomic"
	"time"
)

type client struct {
	url, player, token string
	seat               string
	seq, count         int // the highest piece of news that it has applied, and how many
	asleep             atomic.Bool
}

func (c *client) run() {
	if *bug == "sleeps_on" {
		go c.sleepOnceFrozen()
	}
	for {
		l, err := dial(c.url)
		if err == nil {
			err = c.play(l)
			l.Close()
		}
		fmt.Println("no connection:", err)
		if *bug == "no_retry" && c.token != "" {
			c.say("gave_up", fields{})
			log.Fatal("giving up")
		}
		time.Sleep(3 * pace)
	}
}

func (c *client) say(step string, f fields) {
	if !*silent {
		printLine(step, f)
	}
}

func (c *client) play(l link) error {
	l.send(message{Type: "hello", Player: c.player, Token: c.token, Have: c.seq})
	patience := *timeout
	if strings.HasPrefix(c.url, "udp") && c.token != "" {
		patience /= 4 // nothing sends a hello again that an outage lost
	}
	answer, err := l.receive(patience)
	if err != nil {
		return err
	}
	if answer.Type != "welcome" {
		return fmt.Errorf("the server said %s", answer.Type)
	}
	if answer.Seat != c.seat {
		c.seq, c.count = answer.Have, answer.Have
	}
	c.seat, c.token = answer.Seat, answer.Token
	c.apply(answer.News)
	fmt.Println("seated at", c.seat)

	for {
		l.send(message{Type: "act", Have: c.seq})
		if answer, err = l.receive(*timeout); err != nil {
			c.say("detected", fields{})
			return err
		}
		if answer.Type == "done" && !c.asleep.Load() {
			c.apply(answer.News)
			c.say("playing", fields{"slot": c.seat, "seq": c.seq, "count": c.count})
		}
		if len(answer.Offline) > 0 {
			c.say("failed", fields{"what": "a player who acts is shown as offline"})
		}
		time.Sleep(pace)
	}
}

func (c *client) apply(news []int) {
	for _, piece := range news {
		c.seq, c.count = max(c.seq, piece), c.count+1
	}
}

func (c *client) sleepOnceFrozen() {
	for last := time.Now(); time.Since(last) < *timeout; time.Sleep(pace) {
		last = time.Now()
	}
	c.asleep.Store(true)
}
