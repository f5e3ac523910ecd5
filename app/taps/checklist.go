package taps

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/checklist"
)

const keptChecklists = 50 // for each tap

// Why a checklist was ended from outside.
var (
	errStopped   = errors.New("it was stopped")
	errRestarted = errors.New("the tap was restarted with other settings")
)

// Checklist is a run of the built-in checks on one device.
type Checklist struct {
	Players []string `json:"players" doc:"The player it began on, and those the device joined as after losing a slot."`
	Running bool     `json:"running"`
	Problem string   `json:"problem,omitempty" doc:"Why it ended early."`
	Checks  []Check  `json:"checks"`

	Newcomers []string `json:"newcomers,omitempty" doc:"Who has joined from the device's address since it lost its slot. The run waits until one is confirmed."`
}

// Check is one line of a Checklist.
type Check struct {
	Name     string   `json:"name"`
	State    string   `json:"state" enum:"pending,rejoin,running,passed,failed" doc:"rejoin: waiting for the device to join the game again."`
	Failures []string `json:"failures,omitempty"`
	Reports  []string `json:"reports,omitempty" doc:"IDs."`
}

type checklistRun struct {
	cancel context.CancelCauseFunc
	done   chan struct{}

	mu        sync.Mutex
	state     Checklist
	confirmed string // the newcomer whom a tester has said is the device
}

// RunChecklist starts the built-in checks, or only those named, on a connected player.
func (t *Taps) RunChecklist(source, player string, only []string) (Checklist, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	e, err := t.entry(source)
	if err != nil {
		return Checklist{}, err
	}
	if e.running == nil {
		return Checklist{}, reconnect.Errorf(reconnect.ErrConflict, "the tap is not running")
	}
	standing, err := e.running.Standing(player)
	if err != nil {
		return Checklist{}, err
	}
	checks, err := checklist.Only(checklist.BuiltIn(checklist.Server{
		Protocol: e.running.Protocol().Name, Grace: e.running.Grace().Duration(), SendsEvents: standing.Reported,
	}), only)
	if err != nil {
		return Checklist{}, err
	}
	if !standing.Playing {
		return Checklist{}, reconnect.Errorf(reconnect.ErrConflict, "%s is not connected", player)
	}
	if err := e.makeRoom(player); err != nil {
		return Checklist{}, err
	}

	ctx, cancel := context.WithCancelCause(context.Background())
	run := &checklistRun{cancel: cancel, done: make(chan struct{}), state: Checklist{Players: []string{player}, Running: true}}
	for _, check := range checks {
		run.state.Checks = append(run.state.Checks, Check{Name: check.Name, State: "pending"})
	}
	e.checklists = append(e.checklists, run)
	go run.perform(ctx, checks, checklist.Subject{Tap: e.running, Evidence: evidence{e.source, t.data.Inbox}, Player: player})
	return run.snapshot(), nil
}

// makeRoom forgets the player's last checklist, or else the oldest if there are too many.
func (e *entry) makeRoom(player string) error {
	i := e.checklistOf(player)
	if i < 0 && len(e.checklists) < keptChecklists {
		return nil
	}
	i = max(i, 0)
	if state := e.checklists[i].snapshot(); state.Running {
		return reconnect.Errorf(reconnect.ErrConflict, "the checklist on %s is still running", state.Players[0])
	}
	e.checklists = slices.Delete(e.checklists, i, i+1)
	return nil
}

func (e *entry) checklistOf(player string) int {
	return slices.IndexFunc(e.checklists, func(run *checklistRun) bool { return slices.Contains(run.snapshot().Players, player) })
}

// Checklists lists a tap's latest checklists, oldest first. A restart of the console forgets them.
func (t *Taps) Checklists(source string) ([]Checklist, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	e, err := t.entry(source)
	if err != nil {
		return nil, err
	}
	var all []Checklist
	for _, run := range e.checklists {
		all = append(all, run.snapshot())
	}
	return all, nil
}

// StopChecklist ends a player's checklist, and the fault that it had under way.
func (t *Taps) StopChecklist(source, player string) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	run, err := t.checklist(source, player)
	if err == nil {
		run.stop(errStopped)
	}
	return err
}

func (t *Taps) checklist(source, player string) (*checklistRun, error) {
	e, err := t.entry(source)
	if err != nil {
		return nil, err
	}
	i := e.checklistOf(player)
	if i < 0 {
		return nil, reconnect.Errorf(reconnect.ErrNotFound, "there is no checklist on %.80q", player)
	}
	return e.checklists[i], nil
}

func (r *checklistRun) perform(ctx context.Context, checks []checklist.Check, subject checklist.Subject) {
	defer close(r.done)
	var err error
	for i := 0; i < len(checks) && err == nil; i++ {
		err = r.performOne(ctx, &r.state.Checks[i], checks[i], &subject)
	}
	r.update(func() {
		r.state.Running = false
		if err != nil {
			r.state.Problem = cmp.Or(context.Cause(ctx), err).Error()
		}
	})
}

func (r *checklistRun) performOne(ctx context.Context, line *Check, check checklist.Check, subject *checklist.Subject) (err error) {
	outcome := Check{Name: check.Name, State: "pending"}
	defer r.update(func() { *line = outcome })

	r.update(func() { line.State = "rejoin" })
	if subject.Player, err = r.follow(ctx, subject.Tap, subject.Player); err != nil {
		return err
	}
	r.update(func() {
		line.State = "running"
		r.state.Players = slices.Compact(append(r.state.Players, subject.Player))
	})
	result, err := check.Run(ctx, *subject)
	if err != nil {
		return err
	}
	outcome.State, outcome.Failures = "passed", result.Failures
	if len(result.Failures) > 0 {
		outcome.State = "failed"
	}
	for _, report := range result.Reports {
		outcome.Reports = append(outcome.Reports, report.ID)
	}
	return nil
}

func (r *checklistRun) update(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
}

func (r *checklistRun) snapshot() Checklist {
	r.mu.Lock()
	defer r.mu.Unlock()
	state := r.state
	state.Players, state.Checks = slices.Clone(state.Players), slices.Clone(state.Checks)
	return state
}

func (r *checklistRun) stop(why error) {
	r.cancel(why)
	<-r.done
}
