package hub

import (
	"context"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/activity"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
)

const maxDropsListed = 50

// FaultState says whether more is to come of a fault.
type FaultState string

// The states of a fault.
const (
	FaultRunning FaultState = "running"
	FaultWaiting FaultState = "waiting" // it has ended, and its outcome is not in
	FaultOver    FaultState = "over"
)

// FaultResult is what has come of an injected fault so far.
type FaultResult struct {
	State       FaultState  `json:"state" enum:"running,waiting,over" doc:"Over with no drops means that it caused none."`
	EndsAt      time.Time   `json:"ends_at,omitzero" required:"false" doc:"Set while it runs."`
	CancelledBy string      `json:"cancelled_by,omitempty" doc:"A key's name, or a stop of Rejoin or of the tap."`
	Drops       []FaultDrop `json:"drops" doc:"The first 50 that it caused, or that were under way when it began."`
}

// DropState says how far the report of a fault's drop can be relied on.
type DropState string

// The states of a drop.
const (
	DropOpen     DropState = "open" // the player may yet come back
	DropReported DropState = "reported"
	DropDeleted  DropState = "deleted" // its report has been
)

// FaultDrop is one drop of a FaultResult.
type FaultDrop struct {
	Player   string                  `json:"player"`
	State    DropState               `json:"state" enum:"open,reported,deleted" doc:"An open drop has no outcome yet."`
	Report   string                  `json:"report,omitempty" doc:"Its report's ID, while there is one."`
	Outcome  reconnect.Outcome       `json:"outcome,omitempty"`
	Reason   reconnect.Reason        `json:"reason,omitempty"`
	Findings []reconnect.FindingName `json:"findings,omitempty"`
}

// FaultResult says what has come of a fault, for one player or with "" for all whom it reached.
func (s *Source) FaultResult(ctx context.Context, id, player string) (FaultResult, error) {
	result := FaultResult{State: FaultOver, Drops: []FaultDrop{}}
	reached, err := s.data.Activity.Reached(ctx, s.Name, id)
	if err != nil {
		return result, err
	}
	progress := map[string]fault.Progress{}
	for _, r := range reached {
		if player != "" && r.Player != player {
			continue
		}
		if target := s.Target(); target != nil {
			progress[r.Player] = target.Progress(r.Player, id)
		}
		if endsAt := progress[r.Player].EndsAt; endsAt.After(result.EndsAt) {
			result.EndsAt = endsAt.UTC()
		}
		if r.CancelledBy != "" {
			result.CancelledBy = r.CancelledBy
		}
	}

	drops, err := s.data.Activity.FaultDrops(ctx, id, player, maxDropsListed)
	var waiting bool
	for _, drop := range drops {
		described := describeDrop(drop, progress[drop.Player])
		result.Drops, waiting = append(result.Drops, described), waiting || described.State == DropOpen
	}
	for name, p := range progress {
		waiting = waiting || p.MayDrop && !slices.ContainsFunc(result.Drops, func(d FaultDrop) bool { return d.Player == name })
	}
	if !result.EndsAt.IsZero() {
		result.State = FaultRunning
	} else if waiting {
		result.State = FaultWaiting
	}
	return result, err
}

// noAttempt are the outcomes that a return would change.
var noAttempt = []reconnect.Outcome{reconnect.OutcomeNeverReturned, reconnect.OutcomeEnded, reconnect.OutcomeUnknown}

// StillAway reports whether a report is of a DropOpen: a fault has so far kept its player from coming back.
func (h *Hub) StillAway(ctx context.Context, report *reconnect.Report) (bool, error) {
	h.mu.Lock()
	source := h.sources[report.Source]
	h.mu.Unlock()
	if source == nil || !slices.Contains(noAttempt, report.Outcome) {
		return false, nil
	}
	target := source.Target()
	if target == nil {
		return false, nil
	}
	ids, err := h.data.Activity.FaultsOf(ctx, report.ID)
	return slices.ContainsFunc(ids, func(id string) bool { return target.Progress(report.Player, id).MayReturn }), err
}

func describeDrop(drop activity.FaultDrop, progress fault.Progress) FaultDrop {
	described := FaultDrop{Player: drop.Player, State: DropOpen}
	report := drop.Report
	if report == nil {
		if drop.Stored {
			described.State = DropDeleted
		}
		return described
	}
	described.Report = drop.ReportID
	if progress.MayReturn && slices.Contains(noAttempt, report.Outcome) {
		return described
	}
	described.State, described.Outcome, described.Reason = DropReported, report.Outcome, report.Reason
	for _, finding := range report.Findings {
		described.Findings = append(described.Findings, finding.Name)
	}
	return described
}
