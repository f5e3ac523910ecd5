package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"time"

	"github.com/gorilla/websocket"
	"golang.org/x/sync/errgroup"
)

const (
	roundTripSize = 200
	roundTrips    = 15 // on each connection
	tripsInFlight = 64
	bulkSize      = 64 << 10
	bulkSenders   = 4
	bulkPerSender = 2000 // messages
	bytesInGB     = 1e9
)

// proxy is a server that stands in front of an echo.
type proxy struct {
	scheme  string // ws, tcp or udp
	dialect dialect
	watches bool // it lists the players
}

// readers gives a tap with each reader, and again with clients that never make their handshake.
func readers() (entrants []entrant) {
	for _, d := range dialects {
		unfinished := d
		unfinished.handshake = nil
		entrants = append(entrants, proxy{"ws", d, true}.entrant(tap+"-"+d.protocol, tap))
		if d.protocol != "generic" { // for which any answer is a handshake
			entrants = append(entrants, proxy{"ws", unfinished, false}.entrant(tap+"-"+d.protocol+"-unfinished", tap))
		}
	}
	return entrants
}

func (p proxy) entrant(name, server string) entrant {
	return entrant{name: name, run: p.relay, proxy: &p, server: server}
}

// relay measures many connections with small messages, then a few with large ones.
func (p proxy) relay(ctx context.Context, server *process, connections int) (figures, error) {
	lines := make([]line, connections)
	defer func() {
		for _, l := range lines {
			if l != nil {
				l.Close()
			}
		}
	}()
	exchange := func(lines []line, inFlight int, message []byte, times int) func() error {
		return func() error {
			var group errgroup.Group
			group.SetLimit(inFlight)
			for _, l := range lines {
				group.Go(func() error { return l.exchange(message, times) })
			}
			return group.Wait()
		}
	}

	var tripCPU float64
	growth, err := server.growth(func() error {
		err := p.connect(ctx, server, lines)
		for i := 0; i < roundTrips && err == nil; i++ {
			cpu, failure := server.cpu(exchange(lines, tripsInFlight, p.dialect.input(roundTripSize), 1))
			tripCPU, err = tripCPU+micros(cpu), failure
		}
		return err
	})
	count := float64(connections)
	measured := figures{connectionMemory: growth / count, roundTripCPU: tripCPU / count / roundTrips}
	if err != nil || p.scheme == "udp" {
		return measured, err
	}
	cpu, err := server.cpu(exchange(lines[:bulkSenders], bulkSenders, p.dialect.input(bulkSize), bulkPerSender))
	measured[gigabyteCPU] = micros(cpu) / 1000 / (2 * bulkSenders * bulkPerSender * bulkSize / bytesInGB)
	return measured, err
}

func (p proxy) connect(ctx context.Context, server *process, lines []line) (err error) {
	for i := 0; i < len(lines) && err == nil; i++ {
		player := fmt.Sprint("p", i)
		lines[i], err = p.dial(ctx, server.address, player)
		for _, message := range p.dialect.handshake {
			if err == nil {
				err = lines[i].exchange([]byte(strings.ReplaceAll(message, "PLAYER", player)), 1)
			}
		}
	}
	if err != nil || !p.watches {
		return err
	}
	return until(ctx, "the console listed every player", func() (bool, error) {
		listed, err := server.ask("count")
		return listed == len(lines), err
	})
}

func (p proxy) dial(ctx context.Context, address, player string) (line, error) {
	if p.scheme == "ws" {
		var c client
		if err := c.dial(ctx, address+"/?EIO=4&player="+player+"&sessionId="+player); err != nil { // every reader follows it
			return nil, err
		}
		return socketLine{c.ws}, nil
	}
	conn, err := new(net.Dialer).DialContext(ctx, p.scheme, address)
	if err != nil {
		return nil, err
	}
	if p.scheme == "udp" {
		return datagramLine{conn}, nil
	}
	return streamLine{conn}, nil
}

// line is a client's way to the echo.
type line interface {
	io.Closer
	// exchange sends a message so many times, and checks each echo.
	exchange(message []byte, times int) error
}

type (
	socketLine   struct{ *websocket.Conn }
	streamLine   struct{ net.Conn }
	datagramLine struct{ net.Conn }
)

func (l socketLine) exchange(message []byte, times int) error {
	prepared, err := websocket.NewPreparedMessage(websocket.TextMessage, message) // one frame, in one write
	if err != nil {
		return err
	}
	var echoed bytes.Buffer
	return pipeline(message, times, func() error { return l.WritePreparedMessage(prepared) }, func() ([]byte, error) {
		err := readInto(&echoed, l.Conn)
		return echoed.Bytes(), err
	})
}

func (l streamLine) exchange(message []byte, times int) error {
	echoed := make([]byte, len(message))
	send := func() error {
		_, err := l.Write(message)
		return err
	}
	return pipeline(message, times, send, func() ([]byte, error) {
		_, err := io.ReadFull(l, echoed)
		return echoed, err
	})
}

// exchange fails on a lost datagram, since a proxy that loses some has less to do.
func (l datagramLine) exchange(message []byte, times int) error {
	_ = l.SetReadDeadline(time.Now().Add(10 * time.Second)) // fails only if it is closed
	err := streamLine(l).exchange(message, times)
	if os.IsTimeout(err) {
		return errors.New("a datagram was lost")
	}
	return err
}

// pipeline sends without waiting for the echoes.
func pipeline(message []byte, times int, send func() error, receive func() ([]byte, error)) error {
	sent := make(chan error, 1)
	go func() {
		var err error
		for i := 0; i < times && err == nil; i++ {
			err = send()
		}
		sent <- err
	}()
	for range times {
		if echoed, err := receive(); err != nil {
			return err
		} else if !bytes.Equal(echoed, message) {
			return errors.New("a message came back changed")
		}
	}
	return <-sent
}
