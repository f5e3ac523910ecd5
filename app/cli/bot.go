package cli

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/rejoin-console/rejoin/app/terminal"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/bot"
	"github.com/rejoin-console/rejoin/sim/live"
	"github.com/rejoin-console/rejoin/sim/wire"
)

type botCommand struct {
	URL    string `arg:"" optional:"" env:"REJOIN_URL" help:"A simulated match server, or a tap in front of one."`
	Player string `help:"The name to play under, unless the URL has one. The default is made up."`
}

func (botCommand) Help() string {
	return "The exit status is 0 when it is interrupted or the match ends, and 1 when it is refused, removed or gives up."
}

func (c botCommand) Run(ctx context.Context, env environment) error {
	if c.URL == "" {
		return errors.New("give the server's URL, or set REJOIN_URL")
	}
	if c.Player == "" {
		c.Player = fmt.Sprintf("bot-%04x", rand.N(1<<16))
	}
	say := func(format string, args ...any) {
		fmt.Fprintln(env.Stdout, time.Now().Format(time.TimeOnly), terminal.Text(fmt.Sprintf(format, args...)))
	}
	reason, err := live.Bot{
		Address: live.Address{URL: c.URL},
		Caller:  wire.Caller{Player: c.Player},
		Lost:    func(err error) { say("no connection: %s", err) },
		Heard: func(message *wire.Message) {
			switch {
			case message.Type == wire.Welcome && message.Resumed:
				say("resumed in %s as session %s", message.Match, message.Session)
			case message.Type == wire.Welcome:
				say("joined %s as session %s", message.Match, message.Session)
			case message.Type == wire.Refused:
				say("refused: %s", message.Reason)
			}
		},
	}.Run(ctx)
	switch {
	case err != nil:
		return err
	case reason == bot.GaveUp:
		say("stopped: no answer for %s", reconnect.MillisOf(bot.Patience))
	default:
		say("stopped: %s", reason)
	}
	if reason != reconnect.Left && reason != reconnect.MatchEnded {
		return errFailed
	}
	return nil
}
