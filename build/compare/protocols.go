package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/gorilla/websocket"
	"github.com/tidwall/gjson"
)

// A greeting connects a client as its protocol's own library would. A client
// with a ticket resumes, and it is an error if the server takes it for a new one.
type greeting func(ctx context.Context, c *client, address string) error

func unexpected(reply []byte, err error) error {
	return cmp.Or(err, fmt.Errorf("the server answered %.200q", reply))
}

func greetGorilla(ctx context.Context, c *client, address string) error {
	if err := c.dial(ctx, address); err != nil {
		return err
	}
	if reply, err := c.request(c.room.name); string(reply) != c.room.name {
		return unexpected(reply, err)
	}
	return nil
}

func greetRejoin(ctx context.Context, c *client, address string) error {
	if err := c.dial(ctx, address+"/?player="+c.player+"&match="+c.room.id); err != nil {
		return err
	}
	hello, resuming := `{"type":"join"}`, c.ticket != ""
	if resuming {
		hello = fmt.Sprintf(`{"type":"resume","token":%q}`, c.ticket)
	}
	reply, err := c.request(hello)
	welcome := gjson.ParseBytes(reply)
	if c.room.id == "" {
		c.room.id = welcome.Get("match").Str
	}
	if welcome.Get("resumed").Bool() != resuming || !welcome.Get("state").Exists() || welcome.Get("match").Str != c.room.id {
		return unexpected(reply, err)
	}
	c.ticket = welcome.Get("token").Str
	return c.send(`{"type":"ack","serial":` + welcome.Get("serial").Raw + `}`)
}

func greetCentrifuge(ctx context.Context, c *client, address string) error {
	if err := c.dial(ctx, address); err != nil {
		return err
	}
	position, resuming := "", c.ticket != ""
	if resuming {
		position = fmt.Sprintf(`"recover":true,"epoch":%q,"offset":%d`, c.ticket, gjson.GetBytes(c.last, "push.pub.offset").Int())
	}
	reply, err := c.request(fmt.Sprintf(`{"id":1,"connect":{"token":%q,"subs":{%q:{%s}}}}`, c.player, c.room.name, position))
	subscription := gjson.GetBytes(reply, "connect.subs."+c.room.name)
	if c.ticket = subscription.Get("epoch").Str; c.ticket == "" || subscription.Get("recovered").Bool() != resuming {
		return unexpected(reply, err)
	}
	return nil
}

// greetSocketIO goes straight to a WebSocket, which spares the server the polling
// that its clients begin with by default.
func greetSocketIO(ctx context.Context, c *client, address string) error {
	if err := c.dial(ctx, address+"/socket.io/?EIO=4&transport=websocket"); err != nil {
		return err
	}
	if _, err := c.receive(); err != nil { // Engine.IO's own greeting
		return err
	}
	hello := fmt.Sprintf(`40{"room":%q}`, c.room.name)
	if c.ticket != "" {
		hello = fmt.Sprintf(`40{"pid":%q,"offset":%s}`, c.ticket, gjson.GetBytes(c.last[len("42"):], "2").Raw)
	}
	reply, err := c.request(hello)
	for bytes.HasPrefix(reply, []byte("42")) { // what was missed comes first
		reply, err = c.receive()
	}
	pid := gjson.GetBytes(bytes.TrimPrefix(reply, []byte("40")), "pid").Str
	if c.ticket = cmp.Or(c.ticket, pid); pid == "" || pid != c.ticket {
		return unexpected(reply, err)
	}
	return nil
}

func greetColyseus(ctx context.Context, c *client, address string) (err error) {
	const joinRoom, roomState = 0x0a, 0x0e
	path := c.ticket
	if path == "" {
		if path, err = reserveSeat(ctx, c.room, address); err != nil {
			return err
		}
	}
	if err := c.dial(ctx, address+path); err != nil {
		return err
	}
	reply, err := c.receive()
	if len(reply) < 2 || reply[0] != joinRoom {
		return unexpected(reply, err)
	}
	c.ticket = fmt.Sprintf("%s&skipHandshake=1&reconnectionToken=%s", path, reply[2:2+reply[1]])
	if err := c.ws.WriteMessage(websocket.BinaryMessage, []byte{joinRoom}); err != nil {
		return err
	}
	if reply, err = c.receive(); len(reply) == 0 || reply[0] != roomState {
		return unexpected(reply, err)
	}
	return nil
}

// reserveSeat asks Colyseus's matchmaker for the path of a socket.
func reserveSeat(ctx context.Context, r *room, address string) (string, error) {
	method := "joinById/" + r.id
	if r.id == "" {
		method = "create/arena"
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+address+"/matchmake/"+method, strings.NewReader("{}"))
	if err != nil {
		return "", err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	seat := gjson.ParseBytes(reply)
	if !seat.Get("sessionId").Exists() {
		return "", unexpected(reply, err)
	}
	if r.id == "" {
		r.id = seat.Get("roomId").Str
	}
	return fmt.Sprintf("/%s/%s?sessionId=%s", seat.Get("processId"), r.id, seat.Get("sessionId")), nil
}
