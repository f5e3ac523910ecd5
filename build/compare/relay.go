package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/gorilla/websocket"
)

const (
	roundTripSize  = 200
	roundTrips     = 15 // on each connection
	tripsInFlight  = 64
	bulkSize       = 64 << 10
	bulkSenders    = 4
	bulkPerSender  = 2000 // messages
	bytesInGB      = 1e9
	welcomeMessage = `{"type":"welcome","match":"m-1","token":"%s","serial":1,"state":{}}`
)

// echo stands behind a proxy. It welcomes a player as the simulated server does,
// so that a tap has a session to follow, and then returns each message.
func echo(w http.ResponseWriter, r *http.Request) {
	ws, err := (&websocket.Upgrader{}).Upgrade(w, r, nil)
	if err != nil {
		return
	}
	defer ws.Close()
	if _, _, err = ws.ReadMessage(); err == nil {
		err = ws.WriteMessage(websocket.TextMessage, fmt.Appendf(nil, welcomeMessage, r.FormValue("player")))
	}
	if err == nil {
		_, _, err = ws.ReadMessage() // the acknowledgement
	}
	for message := new(bytes.Buffer); err == nil; {
		if err = readInto(message, ws); err == nil {
			err = ws.WriteMessage(websocket.TextMessage, message.Bytes())
		}
	}
}

func readInto(buffer *bytes.Buffer, ws *websocket.Conn) error {
	buffer.Reset()
	_, message, err := ws.NextReader()
	if err == nil {
		_, err = buffer.ReadFrom(message)
	}
	return err
}

// proxy is a server that stands in front of echo.
type proxy struct {
	watches bool // it keeps a list of the players
}

// relay measures many connections with small messages, then a few with large ones.
func (p proxy) relay(ctx context.Context, server *process, connections int) (figures, error) {
	c := game{}.newCrowd(server, connections)
	defer c.reset()
	small, large := input(roundTripSize), input(bulkSize)
	trips := func() error {
		return each(c.clients, tripsInFlight, func(client *client) error { return client.exchange(small, 1) })
	}

	var tripCPU float64
	growth, err := server.growth(func() error {
		err := each(c.clients, 1, func(client *client) error {
			client.room = &room{}
			return greetRejoin(ctx, client, server.address)
		})
		for i := 0; i < roundTrips && err == nil; i++ {
			cpu, failure := server.cpu(trips)
			tripCPU, err = tripCPU+micros(cpu), failure
		}
		return err
	})
	if err == nil && p.watches {
		err = until(ctx, "the console listed every player", func() (bool, error) {
			listed, err := server.ask("count")
			return listed == len(c.clients), err
		})
	}
	if err != nil {
		return nil, err
	}
	cpu, err := server.cpu(func() error {
		return each(c.clients[:bulkSenders], bulkSenders, func(client *client) error { return client.exchange(large, bulkPerSender) })
	})
	count, relayed := float64(len(c.clients)), 2*bulkSenders*bulkPerSender*bulkSize/bytesInGB
	return figures{
		connectionMemory: growth / count,
		roundTripCPU:     tripCPU / count / roundTrips,
		gigabyteCPU:      micros(cpu) / 1000 / relayed,
	}, err
}

// input is a player's message of so many bytes.
func input(size int) []byte {
	const format = `{"type":"input","padding":"%s"}`
	return fmt.Appendf(nil, format, strings.Repeat("x", size-len(format)+len("%s")))
}

// exchange sends a message so many times without waiting, and checks each echo.
func (c *client) exchange(message []byte, times int) error {
	prepared, err := websocket.NewPreparedMessage(websocket.TextMessage, message) // one frame, in one write
	if err != nil {
		return err
	}
	sent := make(chan error, 1)
	go func() {
		var err error
		for i := 0; i < times && err == nil; i++ {
			err = c.ws.WritePreparedMessage(prepared)
		}
		sent <- err
	}()
	var echoed bytes.Buffer
	for range times {
		if err := readInto(&echoed, c.ws); err != nil {
			return err
		}
		if !bytes.Equal(echoed.Bytes(), message) {
			return errors.New("a message came back changed")
		}
	}
	return <-sent
}
