package tap

import (
	"fmt"
	"strings"

	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
	"github.com/rejoin-console/rejoin/sim/tap/track"
)

// Health is how a tap is doing, and why if it shows no players.
type Health struct {
	Protocol   protocol.Name `json:"protocol" doc:"What the traffic is read as."`
	Recognised bool          `json:"recognised" doc:"The tap found that out from the traffic."`
	LooksLike  protocol.Name `json:"looks_like,omitempty" doc:"What the traffic is, if the tap was told otherwise."`

	Connections   int   `json:"connections" doc:"How many are open."`
	Accepted      int64 `json:"accepted" doc:"How many connections and other requests there have been."`
	Joined        int64 `json:"joined" doc:"How many sessions the server has let in."`
	BytesToServer int64 `json:"bytes_to_server"`
	BytesToClient int64 `json:"bytes_to_client"`

	UpstreamError string    `json:"upstream_error,omitempty" doc:"Why the upstream did not answer, unless it has since."`
	Problem       string    `json:"problem,omitempty" doc:"What is wrong, and what to do about it."`
	Fields        []string  `json:"fields,omitempty" doc:"The values for player_by that clients' first messages offer."`
	Unmatched     Unmatched `json:"unmatched,omitzero" required:"false"`
}

// Unmatched is the latest names of each side, when none of the game's is one of the tap's.
type Unmatched struct {
	Tap    []string `json:"tap"`
	Server []string `json:"server"`
}

// Health describes the tap now.
func (t *Tap) Health() Health {
	h := Health{
		Protocol: t.Protocol().Name, Accepted: t.accepted.Load(), Fields: t.survey.list(),
		BytesToServer: t.meter.Bytes[fault.Client].Load(), BytesToClient: t.meter.Bytes[fault.Server].Load(),
	}
	if seen := t.recognised.Load(); seen != nil && t.told == nil {
		h.Recognised = true
	} else if seen != nil && seen != t.told {
		h.LooksLike = seen.Name
	}
	if err := t.UpstreamError(); err != nil {
		h.UpstreamError = err.Error()
	}
	t.lock()
	counts, misread := t.tracker.Counts(), t.misread
	h.Connections, h.Joined = len(t.connections), counts.Admitted
	h.Unmatched.Tap, h.Unmatched.Server = t.tracker.Unmatched()
	t.unlock()
	h.Problem = t.problem(h, counts, misread)
	return h
}

// UpstreamError is why the upstream last could not be reached, or nil if it has answered since.
func (t *Tap) UpstreamError() error { return t.meter.Failure() }

// problem names the first thing that stands between the traffic and a report.
func (t *Tap) problem(h Health, counts track.Counts, misread string) string {
	read, unrouted := t.Protocol(), t.meter.Unrouted()
	switch {
	case h.UpstreamError != "":
		return fmt.Sprintf("The tap gets no answer from %s: %s.", t.upstream.Host, h.UpstreamError)
	case unrouted != "" && counts.TurnedAway > 0:
		return fmt.Sprintf("The server sends players on to %.100s, and the tap goes only to the hosts that it was given. "+
			"Add it to the tap's hosts (--upstream-host).", unrouted)
	case misread != "":
		return fmt.Sprintf("The format file cannot read a message: %s.", misread)
	case len(h.Unmatched.Server) > 0:
		return fmt.Sprintf("The game's events name %s, and the tap sees %s. To match them, have the tap read the same "+
			`name (--player-by), or send the client's IP:PORT, as the server sees it, in the attribute "address".`,
			strings.Join(h.Unmatched.Server, ", "), strings.Join(h.Unmatched.Tap, ", "))
	case h.Joined > 0 || h.BytesToServer == 0:
		return ""
	case h.LooksLike != "":
		return fmt.Sprintf("Traffic is passing, but it is not %s. It looks like %s: leave the protocol out, or choose %s.",
			read.Title, t.recognised.Load().Title, h.LooksLike)
	case h.BytesToClient == 0:
		return fmt.Sprintf("Clients are sending, but %s has not answered.", t.upstream.Host)
	case counts.TurnedAway > 0:
		return "The server has refused every client so far."
	case counts.Greeted == 0 && t.playerBy.String() != "":
		return fmt.Sprintf("Traffic is passing, but no client has named its player by %s.", t.playerBy)
	case t.told != nil && t.told != t.transport.Plain():
		return fmt.Sprintf("Traffic is passing, but it is not %s. Leave the protocol out to have it recognised.", read.Title)
	case counts.Greeted == 0 && !h.Recognised:
		return "Requests are passing, but no client has opened a WebSocket or an event stream."
	}
	return ""
}
