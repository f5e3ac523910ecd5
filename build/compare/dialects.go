package main

import (
	"fmt"
	"strings"
)

// dialect is what a client sends for one of the tap's readers to follow it. The server
// only echoes, so each handshake is written to read as its own answer too.
type dialect struct {
	protocol       string
	handshake      []string // in which PLAYER stands for the client's name
	prefix, suffix string   // of every later message
}

// formatRules describe the dialect of the protocol "format".
const formatRules = `
name: bench
rules:
  - {from: client, when: {type: join}, fields: {player: name}, step: joined}
  - {from: server, when: {type: welcome}, step: joined}
  - {from: server, when: {type: kick}, step: closed, reason: kicked}
`

var dialects = []dialect{
	{protocol: "rejoin", handshake: []string{
		`{"type":"join"}`, `{"type":"welcome","match":"m-1","token":"PLAYER","state":{}}`, `{"type":"ack"}`,
	}},
	{protocol: "generic", handshake: []string{"hello"}},
	{protocol: "colyseus", handshake: []string{"\x0a\x05token\x04none", "\x0a"}, prefix: "\x0d"},
	{protocol: "socketio", handshake: []string{`40{"sid":"PLAYER"}`}, prefix: `42["input",`, suffix: "]"},
	{protocol: "signalr", handshake: []string{`{"protocol":"json","version":1}` + "\x1e"}, suffix: "\x1e"},
	{protocol: "centrifuge", handshake: []string{`{"id":1,"connect":{"subs":{"room":{}}}}`}},
	{protocol: "format", handshake: []string{`{"type":"join","name":"PLAYER"}`, `{"type":"welcome"}`}},
}

// plainDialect is for TCP and UDP.
var plainDialect = dialect{handshake: []string{"hello"}}

// input is a player's message of so many bytes.
func (d dialect) input(size int) []byte {
	const format = `%s{"type":"input","padding":"%s"}%s`
	padding := size - len(fmt.Sprintf(format, d.prefix, "", d.suffix))
	return fmt.Appendf(nil, format, d.prefix, strings.Repeat("x", padding), d.suffix)
}
