package main

import (
	"bytes"
	"io"
	"net"
	"net/http"
	"net/http/httptest"

	"github.com/gorilla/websocket"
)

// echoes are the servers behind the proxies, which return whatever they are sent.
type echoes struct {
	web *httptest.Server
	tcp net.Listener
	udp net.PacketConn
}

func startEchoes() (e echoes, err error) {
	if e.tcp, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
		return e, err
	}
	if e.udp, err = net.ListenPacket("udp", "127.0.0.1:0"); err != nil {
		return e, err
	}
	e.web = httptest.NewServer(http.HandlerFunc(echoMessages))
	go echoStreams(e.tcp)
	go echoDatagrams(e.udp)
	return e, nil
}

func (e echoes) close() {
	e.web.Close()
	e.tcp.Close()
	e.udp.Close()
}

// url gives the server of a scheme: ws, tcp or udp.
func (e echoes) url(scheme string) string {
	addresses := map[string]net.Addr{"ws": e.web.Listener.Addr(), "tcp": e.tcp.Addr(), "udp": e.udp.LocalAddr()}
	return scheme + "://" + addresses[scheme].String()
}

func echoMessages(w http.ResponseWriter, r *http.Request) {
	ws, err := (&websocket.Upgrader{}).Upgrade(w, r, nil)
	if err != nil {
		return
	}
	defer ws.Close()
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

func echoStreams(listener net.Listener) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer conn.Close()
			// The wrappers rule out splice(2), whose pipes would use up the descriptors.
			_, _ = io.CopyBuffer(struct{ io.Writer }{conn}, struct{ io.Reader }{conn}, make([]byte, bulkSize))
		}()
	}
}

func echoDatagrams(socket net.PacketConn) {
	for buffer := make([]byte, bulkSize); ; {
		n, from, err := socket.ReadFrom(buffer)
		if err != nil {
			return
		}
		_, _ = socket.WriteTo(buffer[:n], from) // the client asks again
	}
}
