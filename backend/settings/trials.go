package settings

import (
	"context"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/store"
	"github.com/rejoin-console/rejoin/backend/tune"
)

// Trial is a version of a policy that is due to be reverted.
type Trial struct {
	Source  string    `json:"-"`
	Version int       `json:"version"`
	EndsAt  time.Time `json:"ends_at"`
	Summary string    `json:"summary" doc:"The values that are still on trial."`
	// Reverted is the policy in force without those values.
	Reverted reconnect.Policy `json:"-"`
}

// Trials lists the open trial of every source that has one.
func (s *Settings) Trials(ctx context.Context) ([]Trial, error) {
	return trialsOf(s.db.Reader(ctx), "")
}

// Trial returns a source's open trial, or nil.
func (s *Settings) Trial(ctx context.Context, source string) (*Trial, error) {
	trials, err := trialsOf(s.db.Reader(ctx), source)
	if len(trials) == 0 {
		return nil, err
	}
	return &trials[0], nil
}

func trialsOf(db store.Querier, source string) ([]Trial, error) {
	trials, err := store.All(db, func(t *Trial) []any { return []any{&t.Source, &t.Version, store.Millis(&t.EndsAt)} },
		"SELECT source, version, ends_at FROM trials WHERE ? IN ('', source)", source)
	for i, trial := range trials {
		policies, err := store.All(db, func(p *reconnect.Policy) []any { return []any{store.JSON(p)} },
			"SELECT policy FROM policies WHERE source = ? AND version >= ? ORDER BY version", trial.Source, trial.Version-1)
		if err != nil {
			return nil, err
		}
		if trial.Version == 1 {
			policies = slices.Insert(policies, 0, reconnect.DefaultPolicy())
		}
		if len(policies) < 2 { // the source was deleted between the two queries
			return nil, reconnect.Errorf(reconnect.ErrNotFound, "there is no source %.80q", trial.Source)
		}
		trials[i].Reverted = tune.Change{Before: policies[0], After: policies[1]}.Undo(policies[2:]...)
		trials[i].Summary = tune.Change{Before: trials[i].Reverted, After: policies[len(policies)-1]}.Summary()
	}
	return trials, err
}

// closeTrialIf ends a source's trial if it has one that is over.
func closeTrialIf(tx *store.Tx, source string, over func(Trial) bool) error {
	open, err := trialsOf(tx, source)
	if err != nil || !slices.ContainsFunc(open, over) {
		return err
	}
	return tx.Exec("DELETE FROM trials WHERE source = ?", source)
}

// openTrial allows one trial a source, as overlapping ones could not each be undone.
func openTrial(tx *store.Tx, source string, version int, endsAt time.Time) error {
	open, err := trialsOf(tx, source)
	if err != nil {
		return err
	}
	if len(open) > 0 {
		return reconnect.Errorf(reconnect.ErrConflict,
			"version %d is still on trial; revert it before you start another", open[0].Version)
	}
	return tx.Exec("INSERT INTO trials VALUES (?, ?, ?)", source, version, endsAt.UnixMilli())
}

// CloseTrial forgets a trial, and leaves the policy as it is.
func (s *Settings) CloseTrial(ctx context.Context, trial Trial) error {
	return s.db.Exec(ctx, "DELETE FROM trials WHERE source = ? AND version = ?", trial.Source, trial.Version)
}
