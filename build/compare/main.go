package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"
)

const (
	goServer   = "build/bin/compare/server"
	longestRun = 2 * time.Minute
)

// The servers. Each Go one has the same name in server/main.go.
const (
	gorilla    = "gorilla"
	centrifuge = "centrifuge"
	colyseus   = "colyseus"
	socketIO   = "socketio"
	alone      = "alone"
	recorded   = "recorded"
	copier     = "copy"
	toxiproxy  = "toxiproxy"
	tap        = "tap"

	// These follow the name of a proxy that is not carrying WebSockets.
	overTCP = "-tcp"
	overUDP = "-udp"
)

type workload struct {
	name     string
	clients  int
	measures []measure
	entrants []entrant
}

// entrant is a server in a workload.
type entrant struct {
	name string
	run  func(ctx context.Context, server *process, clients int) (figures, error)

	// Of a proxy:
	proxy  *proxy
	server string
}

func workloads() []workload {
	floor := game{greet: greetGorilla}
	peer := func(greet greeting) game { return game{greet: greet, replays: true} }
	ours := game{greet: greetRejoin, simulates: true}
	streamed := []measure{connectionMemory, roundTripCPU, gigabyteCPU}
	return []workload{
		{"storm", 5000, []measure{idleMemory, resumeCPU, resumeBytes}, []entrant{
			{name: gorilla, run: floor.storm},
			{name: alone, run: ours.storm},
			{name: centrifuge, run: peer(greetCentrifuge).storm},
			{name: recorded, run: game{greet: greetRejoin, simulates: true, records: true}.storm},
			{name: colyseus, run: peer(greetColyseus).storm},
			{name: socketIO, run: peer(greetSocketIO).storm},
		}},
		{"steady", 1000, []measure{messageCPU, messageBytes}, []entrant{
			{name: gorilla, run: floor.steady},
			{name: alone, run: ours.steady},
			{name: centrifuge, run: peer(greetCentrifuge).steady},
			{name: colyseus, run: peer(greetColyseus).steady},
			{name: socketIO, run: peer(greetSocketIO).steady},
		}},
		{"frames", 1000, []measure{frameCPU, frameBytes}, []entrant{
			{name: gorilla, run: floor.frames},
			{name: alone, run: ours.frames},
			{name: centrifuge, run: peer(greetCentrifuge).frames},
		}},
		{"relay", 2000, streamed, append([]entrant{
			proxy{"ws", dialects[0], false}.entrant(copier, copier),
			proxy{"ws", dialects[0], false}.entrant(toxiproxy, toxiproxy),
		}, readers()...)},
		{"tcp", 2000, streamed, []entrant{
			proxy{"tcp", plainDialect, false}.entrant(copier+overTCP, copier),
			proxy{"tcp", plainDialect, false}.entrant(toxiproxy+overTCP, toxiproxy),
			proxy{"tcp", plainDialect, true}.entrant(tap+overTCP, tap),
		}},
		{"udp", 5000, []measure{connectionMemory, roundTripCPU}, []entrant{
			proxy{"udp", plainDialect, false}.entrant(copier+overUDP, copier),
			proxy{"udp", plainDialect, true}.entrant(tap+overUDP, tap),
		}},
	}
}

type comparison struct {
	runs     int
	only     regexp.Regexp
	profiles string
	echoes   echoes
}

func main() {
	var c comparison
	flag.IntVar(&c.runs, "runs", 5, "how many runs of each server")
	flag.TextVar(&c.only, "only", regexp.MustCompile(""), "run only each workload/server that this `pattern` matches")
	flag.StringVar(&c.profiles, "profiles", "", "write a CPU profile of each Go server's last run to this `folder`")
	flag.Parse()
	if err := c.run(); err != nil {
		log.Fatal(err)
	}
}

func (c comparison) run() error {
	if c.runs < 1 {
		return errors.New("-runs takes 1 or more")
	}
	var err error
	if c.echoes, err = startEchoes(); err != nil {
		return err
	}
	defer c.echoes.close()

	all := results{}
	for _, w := range workloads() {
		w.entrants = slices.DeleteFunc(w.entrants, func(e entrant) bool { return !c.only.MatchString(w.name + "/" + e.name) })
		// The servers take turns, so that a slow spell of the machine falls on them all.
		for _, e := range slices.Repeat(w.entrants, c.runs) {
			measured, err := c.runOnce(w, e)
			if err != nil {
				return fmt.Errorf("%s/%s: %w", w.name, e.name, err)
			}
			all[e.name] = append(all[e.name], measured)
		}
		if len(w.entrants) > 0 {
			all.printWorkload(os.Stdout, w)
		}
	}
	all.printTargets(os.Stdout)
	return nil
}

func (c comparison) runOnce(w workload, e entrant) (figures, error) {
	ctx, cancel := context.WithTimeout(context.Background(), longestRun)
	defer cancel()
	scratch, err := os.MkdirTemp("", "rejoin-compare-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)

	command := c.command(e)
	server, err := start(ctx, scratch, command...)
	if err != nil {
		return nil, err
	}
	if c.profiles != "" && command[0] == goServer {
		server.profile = filepath.Join(c.profiles, w.name+"-"+e.name+".pprof")
	}
	measured, err := e.run(ctx, server, w.clients)
	return measured, errors.Join(err, server.stop())
}

func (c comparison) command(e entrant) []string {
	if p := e.proxy; p != nil {
		return []string{goServer, e.server, c.echoes.url(p.scheme), p.dialect.protocol, formatRules}
	}
	switch e.name {
	case colyseus:
		return []string{"node", "--no-warnings", "--experimental-websocket", "build/peers/colyseus/bench.js", "0.17"}
	case socketIO:
		return []string{"node", "build/peers/socketio/bench.js"}
	default:
		return []string{goServer, e.name}
	}
}
