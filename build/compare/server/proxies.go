package main

import (
	"io"
	"log"
	"net"

	toxiproxy "github.com/Shopify/toxiproxy/v2"
	"github.com/rs/zerolog"
)

// startToxiproxy runs it with no toxics, metrics or log.
func startToxiproxy(upstream string) (server, error) {
	api := toxiproxy.NewServer(toxiproxy.NewMetricsContainer(nil), zerolog.Nop())
	proxy := toxiproxy.NewProxy(api, "game", anyLoopbackPort, upstream)
	err := proxy.Start()
	return server{address: proxy.Listen}, err
}

// startCopy is the floor for a proxy that sees the bytes.
func startCopy(upstream string) (server, error) {
	listener, err := net.Listen("tcp", anyLoopbackPort)
	if err != nil {
		return server{}, err
	}
	go func() { log.Fatal(relayAll(listener, upstream)) }()
	return server{address: listener.Addr().String()}, nil
}

func relayAll(listener net.Listener, upstream string) error {
	for {
		client, err := listener.Accept()
		if err != nil {
			return err
		}
		game, err := net.Dial("tcp", upstream)
		if err != nil {
			return err
		}
		go relay(client, game)
		go relay(game, client)
	}
}

func relay(to, from net.Conn) {
	defer to.Close()
	_, _ = io.Copy(struct{ io.Writer }{to}, struct{ io.Reader }{from}) // the wrappers rule out splice(2)
}
