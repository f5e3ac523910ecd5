package main

import (
	"io"
	"log"
	"net"
	"net/netip"
	"strings"

	toxiproxy "github.com/Shopify/toxiproxy/v2"
	"github.com/rs/zerolog"
)

// startToxiproxy runs it with no toxics, metrics or log.
func startToxiproxy(upstream string) (server, error) {
	_, address, _ := strings.Cut(upstream, "://")
	api := toxiproxy.NewServer(toxiproxy.NewMetricsContainer(nil), zerolog.Nop())
	proxy := toxiproxy.NewProxy(api, "game", anyLoopbackPort, address)
	err := proxy.Start()
	return server{address: proxy.Listen}, err
}

// startCopy is the floor for a proxy that sees the bytes.
func startCopy(upstream string) (server, error) {
	scheme, address, _ := strings.Cut(upstream, "://")
	if scheme == "udp" {
		return startDatagramCopy(address)
	}
	listener, err := net.Listen("tcp", anyLoopbackPort)
	if err != nil {
		return server{}, err
	}
	go func() { log.Fatal(relayAll(listener, address)) }()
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

// startDatagramCopy is a plain UDP relay: a socket and a goroutine for each client,
// with a buffer that holds one Ethernet frame.
func startDatagramCopy(upstream string) (server, error) {
	socket, err := net.ListenUDP("udp", net.UDPAddrFromAddrPort(netip.MustParseAddrPort(anyLoopbackPort)))
	if err != nil {
		return server{}, err
	}
	go func() { log.Fatal(relayDatagrams(socket, upstream)) }()
	return server{address: socket.LocalAddr().String()}, nil
}

func relayDatagrams(socket *net.UDPConn, upstream string) error {
	const frameSize = 1500
	games := map[netip.AddrPort]net.Conn{}
	for buffer := make([]byte, frameSize); ; {
		n, client, err := socket.ReadFromUDPAddrPort(buffer)
		if err != nil {
			return err
		}
		game := games[client]
		if game == nil {
			if game, err = net.Dial("udp", upstream); err != nil {
				return err
			}
			games[client] = game
			go func() {
				for answer := make([]byte, frameSize); ; {
					if n, err := game.Read(answer); err == nil {
						_, _ = socket.WriteToUDPAddrPort(answer[:n], client) // the driver notices a loss
					}
				}
			}()
		}
		_, _ = game.Write(buffer[:n])
	}
}
