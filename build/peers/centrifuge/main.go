// Command centrifuge is a Centrifuge game whose match channels recover missed messages.
// A seat belongs to the subject of the player's JWT. It listens on PORT, and prints its address.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"sync"
	"time"

	"github.com/centrifugal/centrifuge"
	"github.com/golang-jwt/jwt/v5"
)

var (
	grace      = flag.Duration("grace", 30*time.Second, "how long a missed message can be recovered")
	forgetful  = flag.Bool("forgetful", false, "give every connection a new seat, which is a bug")
	freezes    = flag.Bool("freezes", false, "take the close of a player's old connection for their new one's, which is a bug")
	takeover   = flag.Bool("takeover", false, "end a player's old connection when they make a new one")
	serverSide = flag.Bool("server-side", false, "subscribe a client to its match as it connects")
)

const tick = 200 * time.Millisecond

type game struct {
	node *centrifuge.Node

	mu      sync.Mutex
	seats   map[string]int
	playing map[string]string // each present player's connection
	matches map[string]bool
}

func main() {
	flag.Parse()
	node, err := centrifuge.New(centrifuge.Config{})
	if err != nil {
		log.Fatal(err)
	}
	g := &game{node: node, seats: map[string]int{}, playing: map[string]string{}, matches: map[string]bool{}}
	node.OnConnecting(g.admit)
	node.OnConnect(g.play)
	if err := node.Run(); err != nil {
		log.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:"+cmp.Or(os.Getenv("PORT"), "0"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("ws://%s\n", listener.Addr())
	log.Fatal(http.Serve(listener, centrifuge.NewWebsocketHandler(node, centrifuge.WebsocketConfig{})))
}

func (g *game) admit(_ context.Context, event centrifuge.ConnectEvent) (centrifuge.ConnectReply, error) {
	var claims struct {
		jwt.RegisteredClaims
		Match string `json:"match"`
	}
	_, err := jwt.ParseWithClaims(event.Token, &claims, func(*jwt.Token) (any, error) { return []byte("test"), nil })
	switch {
	case err != nil || claims.Subject == "forger":
		return centrifuge.ConnectReply{}, centrifuge.DisconnectInvalidToken
	case claims.Subject == "banned":
		return centrifuge.ConnectReply{}, centrifuge.ErrorPermissionDenied
	}
	g.start(claims.Match)
	reply := centrifuge.ConnectReply{Credentials: &centrifuge.Credentials{UserID: claims.Subject}}
	if *serverSide {
		reply.Subscriptions = map[string]centrifuge.SubscribeOptions{claims.Match: {EnableRecovery: true}}
	}
	return reply, nil
}

func (g *game) play(client *centrifuge.Client) {
	owner := client.UserID()
	if *forgetful {
		owner = client.ID()
	}
	moved := fmt.Appendf(nil, `{"slot":"seat-%d"}`, g.seat(owner))
	client.OnSubscribe(func(_ centrifuge.SubscribeEvent, reply centrifuge.SubscribeCallback) {
		reply(centrifuge.SubscribeReply{Options: centrifuge.SubscribeOptions{EnableRecovery: true}}, nil)
	})
	g.arrive(client)
	client.OnDisconnect(func(event centrifuge.DisconnectEvent) { g.depart(client, event.Reason) })
	client.OnRPC(func(event centrifuge.RPCEvent, reply centrifuge.RPCCallback) {
		if !g.isPresent(client.UserID()) {
			reply(centrifuge.RPCReply{}, centrifuge.ErrorNotAvailable)
			return
		}
		reply(centrifuge.RPCReply{Data: moved}, nil)
		if event.Method == "kick" {
			client.Disconnect(centrifuge.DisconnectForceNoReconnect)
		}
	})
}

func (g *game) arrive(client *centrifuge.Client) {
	g.mu.Lock()
	g.playing[client.UserID()] = client.ID()
	g.mu.Unlock()
	if !*takeover {
		return
	}
	spare := centrifuge.WithDisconnectClientWhitelist([]string{client.ID()})
	if err := g.node.Disconnect(client.UserID(), spare); err != nil {
		log.Print(err)
	}
}

func (g *game) depart(client *centrifuge.Client, reason string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if *freezes || g.playing[client.UserID()] == client.ID() {
		delete(g.playing, client.UserID())
		fmt.Printf("%s is away: %s\n", client.UserID(), reason)
	}
}

func (g *game) isPresent(player string) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.playing[player] != ""
}

func (g *game) seat(owner string) int {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.seats[owner] == 0 {
		g.seats[owner] = len(g.seats) + 1
	}
	return g.seats[owner]
}

// start has a match publish numbered ticks, with a history as long as the grace period.
func (g *game) start(match string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.matches[match] {
		return
	}
	g.matches[match] = true
	history := centrifuge.WithHistory(int(*grace/tick), *grace)
	go func() {
		for n := 1; ; n++ {
			if _, err := g.node.Publish(match, fmt.Appendf(nil, `{"tick":%d}`, n), history); err != nil {
				log.Fatal(err)
			}
			time.Sleep(tick)
		}
	}()
}
