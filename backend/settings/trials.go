package settings

import (
	"context"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/store"
	"github.com/rejoin-console/rejoin/backend/tune"
)

// Trial is a version of a policy that is due to be reverted.
type Trial struct {
	Source  string      `json:"-"`
	Version int         `json:"version"`
	EndsAt  time.Time   `json:"ends_at"`
	Change  tune.Change `json:"-"`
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
	trials, err := store.All(db, func(t *Trial) []any {
		return []any{&t.Source, &t.Version, store.Millis(&t.EndsAt), store.JSON(&t.Change.Before), store.JSON(&t.Change.After)}
	}, `SELECT trials.source, trials.version, ends_at, coalesce(earlier.policy, '{}'), tried.policy
		FROM trials JOIN policies AS tried USING (source, version)
		LEFT JOIN policies AS earlier ON earlier.source = trials.source AND earlier.version = trials.version - 1
		WHERE ? IN ('', trials.source)`, source)
	for i, trial := range trials {
		if trial.Version == 1 {
			trials[i].Change.Before = reconnect.DefaultPolicy()
		}
	}
	return trials, err
}

// openTrial allows one trial a source, as overlapping ones could not each be undone.
func openTrial(tx *store.Tx, source string, version int, endsAt time.Time) error {
	open, err := trialsOf(tx, source)
	if err != nil {
		return err
	}
	if len(open) > 0 {
		return reconnect.Errorf(reconnect.ErrConflict, "version %d is still on trial; revert it before you start another", open[0].Version)
	}
	return tx.Exec("INSERT INTO trials VALUES (?, ?, ?)", source, version, endsAt.UnixMilli())
}

// CloseTrial forgets a trial, and leaves the policy as it is.
func (s *Settings) CloseTrial(ctx context.Context, trial Trial) error {
	return s.db.Exec(ctx, "DELETE FROM trials WHERE source = ? AND version = ?", trial.Source, trial.Version)
}
