package taps

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/checklist"
)

const keptChecklists = 50 // for each tap

// Why a checklist was ended from outside.
var (
	errStopped   = errors.New("it was stopped")
	errRestarted = errors.New("the tap was restarted with other settings")
)

// Checklist is a run of checks on one device.
type Checklist struct {
	Players []string `json:"players" doc:"The player it began on, and those the device joined as after losing a slot."`
	Running bool     `json:"running"`
	Problem string   `json:"problem,omitempty" doc:"Why it ended early."`
	Checks  []Check  `json:"checks"`

	Report       string                  `json:"report,omitempty" doc:"The report whose drop is staged, in place of the built-in checks."`
	Reproduction *checklist.Reproduction `json:"reproduction,omitempty" doc:"What came of that, once the run is over."`

	Newcomers []string `json:"newcomers,omitempty" doc:"Who has joined from the device's address since it lost its slot. The run waits until one is confirmed."`
}

// Check is one line of a Checklist.
type Check struct {
	Name     string   `json:"name"`
	State    string   `json:"state" enum:"pending,rejoin,running,passed,failed,unproven" doc:"rejoin: waiting for the device to join the game again."`
	Failures []string `json:"failures,omitempty"`
	Unproven []string `json:"unproven,omitempty" doc:"What keeps it from a pass, and what would settle that."`
	Proved   []string `json:"proved,omitempty"`
	Reports  []string `json:"reports,omitempty" doc:"IDs."`
}

type checklistRun struct {
	subject checklist.Subject // only the job touches it
	cancel  context.CancelCauseFunc
	done    chan struct{}

	mu        sync.Mutex
	state     Checklist
	confirmed string // the newcomer whom a tester has said is the device

	joinedAt time.Time // a slot taken since then is a new one; only follow uses it
}

// RunChecklist starts the built-in checks, or only those named, on a connected player.
func (t *Taps) RunChecklist(source, player string, only []string) (Checklist, error) {
	return t.start(source, player, func(run *checklistRun, game checklist.Game) (job, error) {
		checks, _, err := checklist.BuiltIn(game, only...)
		for _, check := range checks {
			run.state.Checks = append(run.state.Checks, Check{Name: check.Name, State: "pending"})
		}
		return func(ctx context.Context) error {
			for i, check := range checks {
				if _, err := run.perform(ctx, i, check, func(checklist.Failure) bool { return true }); err != nil {
					return err
				}
			}
			return nil
		}, err
	})
}

// job is the work of a checklistRun.
type job func(context.Context) error

// start begins a run on a connected player, with the job that plan gives.
func (t *Taps) start(source, player string, plan func(*checklistRun, checklist.Game) (job, error)) (Checklist, error) {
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
	run := &checklistRun{
		subject: checklist.Subject{Tap: e.running, Evidence: evidence{e.source, t.data.Inbox}, Player: player},
		done:    make(chan struct{}), state: Checklist{Players: []string{player}, Running: true, Checks: []Check{}},
	}
	work, err := plan(run, checklist.GameOf(e.running))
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
	run.cancel, e.checklists = cancel, append(e.checklists, run)
	go run.do(ctx, work)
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

func (r *checklistRun) do(ctx context.Context, work job) {
	defer close(r.done)
	err := work(ctx)
	r.update(func() {
		r.state.Running = false
		if err != nil {
			r.state.Problem = cmp.Or(context.Cause(ctx), err).Error()
		}
	})
}

// perform runs the check of one line.
func (r *checklistRun) perform(ctx context.Context, line int, check checklist.Check, decides func(checklist.Failure) bool,
) (result checklist.Result, err error) {
	outcome := Check{Name: check.Name, State: "pending"}
	defer r.update(func() { r.state.Checks[line] = outcome })

	r.update(func() { r.state.Checks[line].State = "rejoin" })
	if r.subject.Player, err = r.follow(ctx, r.subject.Tap, r.subject.Player); err != nil {
		return result, err
	}
	r.update(func() {
		r.state.Checks[line].State = "running"
		r.state.Players = slices.Compact(append(r.state.Players, r.subject.Player))
	})
	if result, err = check.Run(ctx, r.subject, decides); err != nil {
		return result, err
	}
	outcome.State = map[checklist.Verdict]string{
		checklist.Pass: "passed", checklist.Fail: "failed", checklist.Unproven: "unproven",
	}[result.Verdict()]
	outcome.Unproven, outcome.Proved = result.Doubts, result.Proved
	for _, failure := range result.Failures {
		outcome.Failures = append(outcome.Failures, failure.String())
	}
	for _, report := range result.Reports {
		outcome.Reports = append(outcome.Reports, report.ID)
	}
	return result, nil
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
