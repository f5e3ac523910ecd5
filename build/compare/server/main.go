// Command server is one of the Go servers that compare measures. It prints its
// address, and then answers each line of its input with one line.
//
// Usage: server NAME [UPSTREAM_URL PROTOCOL FORMAT_RULES]
package main

import (
	"bufio"
	"context"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"runtime/pprof"
	"strings"
)

const anyLoopbackPort = "127.0.0.1:0"

// server is what the driver can ask for. Each has only what its workloads need.
type server struct {
	address string
	publish func(room string, event []byte) error
	flush   func() error        // stores what is still in memory
	count   func() (int, error) // of what it has recorded
}

func main() {
	starts := map[string]func() (server, error){
		"gorilla":    startGorilla,
		"centrifuge": startCentrifuge,
		"alone":      startAlone,
		"recorded":   startRecorded,
		"copy":       func() (server, error) { return startCopy(os.Args[2]) },
		"toxiproxy":  func() (server, error) { return startToxiproxy(os.Args[2]) },
		"tap":        func() (server, error) { return startTap(os.Args[2], os.Args[3], os.Args[4]) },
	}
	s, err := starts[os.Args[1]]()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(s.address)
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		name, argument, _ := strings.Cut(lines.Text(), " ")
		answer, err := s.obey(name, argument)
		if err != nil {
			log.Fatalf("%s: %v", name, err)
		}
		fmt.Println(answer)
	}
	pprof.StopCPUProfile()
}

func (s server) obey(name, argument string) (int, error) {
	switch name {
	case "publish":
		var rooms int
		var event []byte
		_, err := fmt.Sscan(argument, &rooms, &event)
		for room := 0; room < rooms && err == nil; room++ {
			err = s.publish(fmt.Sprint("r", room), event)
		}
		return 0, err
	case "flush":
		return 0, s.flush()
	case "count":
		return s.count()
	case "profile":
		file, err := os.Create(argument)
		if err != nil {
			return 0, err
		}
		return 0, pprof.StartCPUProfile(file)
	}
	return 0, fmt.Errorf("there is no such command")
}

// serve sets up no TCP keep-alives, as neither Node nor Rejoin's match server does.
func serve(handler http.Handler) (address string, err error) {
	listener, err := (&net.ListenConfig{KeepAlive: -1}).Listen(context.Background(), "tcp", anyLoopbackPort)
	if err != nil {
		return "", err
	}
	go func() { log.Fatal(http.Serve(listener, handler)) }()
	return listener.Addr().String(), nil
}
