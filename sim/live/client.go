package live

import (
	"bytes"
	"context"
	"math/rand/v2"
	"net"
	"net/url"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/bot"
	"github.com/rejoin-console/rejoin/sim/wire"
)

const (
	longestServerMessage = 1 << 20 // bytes
	clientWriteTimeout   = 5 * time.Second
)

// Address is where bots find a match server.
type Address struct {
	// URL is ws, wss, http or https. A player or match in its query wins over
	// the bot's own.
	URL string
	// Dial opens the TCP connection. Nil means the system's dialer.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
}

// Bot plays as one player over real sockets.
type Bot struct {
	Address Address
	Caller  wire.Caller
	// Heard, if set, is shown each message from the server.
	Heard func(*wire.Message)
	// Lost, if set, is told why a socket closed or could not be opened.
	Lost func(error)

	device *Server // set if the server stands in for the bot's device, which freezes it and says when it is online
}

// Run plays until the bot stops, and says why. When ctx ends, the bot leaves.
func (b Bot) Run(ctx context.Context) (reconnect.Reason, error) {
	target, caller, err := b.Address.resolve(b.Caller)
	if err != nil {
		return "", err
	}
	b.Caller = caller
	c := &client{Bot: b, url: target, rules: bot.New(now(), caller.Player, "", rand.Uint64()), stopped: make(chan struct{})}
	c.mu.Lock()
	c.timer = time.AfterFunc(0, c.wake)
	c.mu.Unlock()
	if b.device != nil {
		defer b.device.adopt(c)()
	}

	select {
	case <-c.stopped:
	case <-ctx.Done():
		c.react(c.rules.Leave)
	}
	c.sockets.Wait()
	return c.rules.Stopped(), nil
}

func (a Address) resolve(caller wire.Caller) (string, wire.Caller, error) {
	schemes := map[string]string{"ws": "ws", "wss": "wss", "http": "ws", "https": "wss"}
	target, err := url.Parse(a.URL)
	if err != nil || schemes[target.Scheme] == "" || target.Host == "" {
		return "", caller, reconnect.Errorf(reconnect.ErrInvalid, "%q is not a server's address, such as ws://127.0.0.1:7421", a.URL)
	}
	query := target.Query()
	caller.AddTo(query)
	target.Scheme, target.RawQuery = schemes[target.Scheme], query.Encode()
	caller, err = wire.ParseCaller(query)
	return target.String(), caller, err
}

// client is a running Bot.
type client struct {
	Bot
	url     string
	sockets sync.WaitGroup
	stopped chan struct{}

	mu       sync.Mutex
	rules    *bot.Bot
	timer    *time.Timer
	timerDue time.Time
	ws       *websocket.Conn // the newest socket, once it is open
	hangUp   context.CancelFunc
}

// react tells the rules something, and does what they say.
func (c *client) react(tell func() []bot.Action) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.rules.Stopped() != "" {
		return
	}
	for _, action := range tell() {
		switch action.Verb {
		case bot.Dial:
			ctx, cancel := context.WithCancel(context.Background())
			c.ws, c.hangUp = nil, cancel
			c.sockets.Go(func() { c.connect(ctx, action) })
		case bot.Send:
			c.write(action.Message)
		case bot.Close:
			c.hangUp()
		}
	}
	switch due := c.rules.Due(); {
	case due.IsZero():
		c.timer.Stop()
		close(c.stopped)
	case !due.Equal(c.timerDue):
		c.timerDue = due
		c.timer.Reset(time.Until(due))
	}
}

func (c *client) wake() {
	if c.device != nil {
		if frozenFor := time.Until(c.device.wakesAt(c.Caller.Player)); frozenFor > 0 {
			c.react(func() []bot.Action { c.timer.Reset(frozenFor); return nil })
			return
		}
	}
	c.react(func() []bot.Action { c.timerDue = time.Time{}; return c.rules.Advance(now()) })
}

// connect lives as long as one socket, which ends with ctx.
func (c *client) connect(ctx context.Context, dial bot.Action) {
	err := c.converse(ctx, dial)
	c.react(func() []bot.Action {
		if c.Lost != nil && ctx.Err() == nil {
			c.Lost(err)
		}
		return c.rules.Closed(now(), dial.Socket)
	})
}

func (c *client) converse(ctx context.Context, dial bot.Action) error {
	dialer := websocket.Dialer{NetDialContext: c.Address.Dial, HandshakeTimeout: bot.AttemptTimeout}
	ws, _, err := dialer.DialContext(ctx, c.url, nil) //nolint:bodyclose // gorilla's body needs no closing
	if err != nil {
		return err
	}
	defer ws.Close()
	defer context.AfterFunc(ctx, func() { ws.Close() })()
	ws.SetReadLimit(longestServerMessage)
	c.react(func() []bot.Action {
		if ctx.Err() == nil {
			c.ws = ws
			c.write(dial.Message)
		}
		return nil
	})
	for messages := (reader{ws: ws}); ; {
		message, err := messages.next()
		if err != nil {
			return err
		}
		c.react(func() []bot.Action {
			if c.Heard != nil {
				c.Heard(message)
			}
			return c.rules.Receive(now(), dial.Socket, message)
		})
	}
}

// reader gives the messages that a server sends on a socket.
type reader struct {
	ws      *websocket.Conn
	text    bytes.Buffer
	decoder wire.Decoder
}

func (r *reader) next() (*wire.Message, error) {
	_, frame, err := r.ws.NextReader()
	if r.text.Reset(); err == nil {
		_, err = r.text.ReadFrom(frame)
	}
	if err != nil {
		return nil, err
	}
	return r.decoder.Decode(r.text.Bytes())
}

// write leaves a failure for the reader to find.
func (c *client) write(message *wire.Message) {
	_ = c.ws.SetWriteDeadline(time.Now().Add(clientWriteTimeout))
	_ = c.ws.WriteMessage(websocket.TextMessage, message.Encode())
}
