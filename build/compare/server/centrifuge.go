package main

import (
	"context"
	"errors"
	"time"

	"github.com/centrifugal/centrifuge"
)

// startCentrifuge subscribes a client as it connects, so that a resume is one
// round trip, and takes its word for who it is.
func startCentrifuge() (server, error) {
	node, err := centrifuge.New(centrifuge.Config{})
	if err != nil {
		return server{}, err
	}
	node.OnConnecting(func(_ context.Context, event centrifuge.ConnectEvent) (centrifuge.ConnectReply, error) {
		return centrifuge.ConnectReply{
			Credentials:   &centrifuge.Credentials{UserID: event.Token},
			Subscriptions: map[string]centrifuge.SubscribeOptions{event.Channels[0]: {EnableRecovery: true}},
		}, nil
	})
	node.OnConnect(func(*centrifuge.Client) {})
	address, err := serve(centrifuge.NewWebsocketHandler(node, centrifuge.WebsocketConfig{
		ReadBufferSize: 512, UseWriteBufferPool: true, ProcessCommandsOffReadLoop: true,
		PingPongConfig: centrifuge.PingPongConfig{PingInterval: -1, PongTimeout: -1},
	}))
	publish := func(room string, event []byte) error {
		_, err := node.Publish(room, event, centrifuge.WithHistory(32, time.Minute))
		return err
	}
	return server{address: address, publish: publish}, errors.Join(err, node.Run())
}
