// Game is a tiny game over WebSocket, TCP or UDP, with a switch for each kind of
// reconnect bug. It shares no code with Rejoin, whose checks are proved on it.
//
//	game server -over ws|tcp|udp [-grace D] [-report] [-bug NAME]   listens on $PORT
//	game client [-silent] [-bug NAME]                               plays at $REJOIN_URL
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"time"
)

const pace = 100 * time.Millisecond // of the server's news and the client's actions

var (
	over    = flag.String("over", "ws", "the server's transport: ws, tcp or udp")
	grace   = flag.Duration("grace", 30*time.Second, "how long the server holds a seat")
	timeout = flag.Duration("timeout", 4*time.Second, "the silence after which either end gives a link up")
	reports = flag.Bool("report", false, "the server prints REJOIN lines")
	silent  = flag.Bool("silent", false, "the client prints no REJOIN lines")
	bug     = flag.String("bug", "", "the bug to plant")
)

var bugs = map[string]string{
	"no_resume":        "the server gives everyone who comes back a new seat",
	"wrong_seat":       "the server gives them another player's seat",
	"ghost":            "the server leaves the old session open beside the new one",
	"blocks":           "the server refuses a resume while the old session is open",
	"burns_token":      "the server forgets a token before the client has the next",
	"old_close_freeze": "the old session's close makes the server ignore the player",
	"late_freeze":      "the server closes the old session, and a grace period later ignores the player",
	"old_close_kill":   "the old session's close ends the new one",
	"shown_offline":    "the old session's close shows the player to others as offline",
	"stale_timer":      "the server leaves the grace timer running after a resume",
	"short_grace":      "the server holds a seat for a third of the grace period",
	"leaks":            "the server never frees a seat",
	"loses_news":       "the server leaves news out of the replay",
	"doubles_news":     "the server replays news that the client has",
	"half_restored":    "the server ignores a player whose last restore was cut short",
	"pauses":           "the server ignores everyone once a player has dropped",
	"ignores_stranger": "the server does not answer a token from before its restart",
	"no_retry":         "the client gives up at the first drop",
	"sleeps_on":        "the client stops acting once it has been frozen",
}

// message is everything that the two ends say.
type message struct {
	Type    string   `json:"type"` // hello, welcome, refused, act or done
	Player  string   `json:"player,omitempty"`
	Token   string   `json:"token,omitempty"`
	Seat    string   `json:"seat,omitempty"`
	Have    int      `json:"have,omitempty"`    // the last piece of news that the client has
	News    []int    `json:"news,omitempty"`    // the pieces since
	Offline []string `json:"offline,omitempty"` // players shown as offline who are acting
}

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal("say server or client")
	}
	_ = flag.CommandLine.Parse(os.Args[2:]) // it exits on an error
	if *bug != "" && bugs[*bug] == "" {
		log.Fatalf("there is no bug %q", *bug)
	}
	if os.Args[1] == "server" {
		log.Fatal(listen(*over, "127.0.0.1:"+os.Getenv("PORT"), newServer().serve))
	}
	(&client{url: os.Getenv("REJOIN_URL"), player: os.Getenv("REJOIN_PLAYER")}).run()
}

type fields map[string]any

func printLine(step string, f fields) {
	encoded, _ := json.Marshal(f) // only strings and numbers
	fmt.Printf("REJOIN %s %s\n", step, encoded)
}
