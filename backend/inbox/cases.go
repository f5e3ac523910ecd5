package inbox

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

const maxCases = 1000

// Case is a scenario that someone saved. The inbox keeps its text as typed.
type Case struct {
	ID, YAML, Author string
}

// CaseResult is how a case, saved or built in, last ran.
type CaseResult struct {
	CaseID   string    `json:"-"`
	Failures []string  `json:"failures" doc:"Empty if it passed."`
	RanAt    time.Time `json:"ran_at"`
}

// Cases lists the saved cases, the last saved first.
func (in *Inbox) Cases(ctx context.Context) ([]Case, error) {
	return collect(ctx, in.readers, func(c *Case) []any { return []any{&c.ID, &c.YAML, &c.Author} },
		"SELECT id, yaml, author FROM cases ORDER BY saved_at DESC, id")
}

// SaveCase replaces the case of that ID or, given none, adds one. It returns the ID.
func (in *Inbox) SaveCase(ctx context.Context, c Case) (string, error) {
	now := time.Now().UnixMilli()
	err := in.write(ctx, func(tx *sql.Tx) error {
		if c.ID == "" {
			c.ID = "case-" + strings.ToLower(rand.Text()[:10])
			result, err := tx.Exec("INSERT INTO cases SELECT ?, ?, ?, ? WHERE (SELECT count(*) FROM cases) < ?", c.ID, c.YAML, c.Author, now, maxCases)
			return changedOr(result, err, reconnect.Errorf(reconnect.ErrTooLarge, "the Lab keeps at most %d cases; delete one first", maxCases))
		}
		result, err := tx.Exec("UPDATE cases SET yaml = ?, author = ?, saved_at = ? WHERE id = ?", c.YAML, c.Author, now, c.ID)
		return forgetResult(tx, c.ID, result, err)
	})
	return c.ID, err
}

// DeleteCase removes a saved case.
func (in *Inbox) DeleteCase(ctx context.Context, id string) error {
	return in.write(ctx, func(tx *sql.Tx) error {
		result, err := tx.Exec("DELETE FROM cases WHERE id = ?", id)
		return forgetResult(tx, id, result, err)
	})
}

// forgetResult follows a statement that should have changed a case, whose last result then says nothing.
func forgetResult(tx *sql.Tx, id string, change sql.Result, err error) error {
	if err := changedOr(change, err, reconnect.Errorf(reconnect.ErrNotFound, "there is no saved case %.80q", id)); err != nil {
		return err
	}
	_, err = tx.Exec("DELETE FROM case_results WHERE case_id = ?", id)
	return err
}

// CaseResults lists the last result of each case that has run.
func (in *Inbox) CaseResults(ctx context.Context) ([]CaseResult, error) {
	return collect(ctx, in.readers, func(r *CaseResult) []any { return []any{&r.CaseID, fromJSON{&r.Failures}, fromMillis{&r.RanAt}} },
		"SELECT case_id, failures, ran_at FROM case_results")
}

// RecordCaseResults replaces the last results of some cases.
func (in *Inbox) RecordCaseResults(ctx context.Context, results []CaseResult) error {
	return in.write(ctx, func(tx *sql.Tx) error {
		for _, result := range results {
			failures, err := json.Marshal(append([]string{}, result.Failures...))
			if err != nil {
				return err
			}
			if _, err := tx.Exec("REPLACE INTO case_results VALUES (?, ?, ?)", result.CaseID, string(failures), result.RanAt.UnixMilli()); err != nil {
				return err
			}
		}
		return nil
	})
}
