package settings

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/store"
)

const maxCases = 1000

// Case is a scenario that someone saved. Its text is kept as typed.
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
func (s *Settings) Cases(ctx context.Context) ([]Case, error) {
	return store.All(s.db.Reader(ctx), func(c *Case) []any { return []any{&c.ID, &c.YAML, &c.Author} },
		"SELECT id, yaml, author FROM cases ORDER BY saved_at DESC, id")
}

// SaveCase replaces the case of that ID or, given none, adds one. It returns the ID.
func (s *Settings) SaveCase(ctx context.Context, c Case) (string, error) {
	now := time.Now().UnixMilli()
	err := s.db.Write(ctx, func(tx *store.Tx) error {
		if c.ID == "" {
			c.ID = "case-" + strings.ToLower(rand.Text()[:10])
			full := reconnect.Errorf(reconnect.ErrTooLarge, "the Lab keeps at most %d cases; delete one first", maxCases)
			return changeOr(tx, full, "INSERT INTO cases SELECT ?, ?, ?, ? WHERE (SELECT count(*) FROM cases) < ?",
				c.ID, c.YAML, c.Author, now, maxCases)
		}
		return changeCase(tx, c.ID, "UPDATE cases SET yaml = ?2, author = ?3, saved_at = ?4 WHERE id = ?1", c.YAML, c.Author, now)
	})
	return c.ID, err
}

// DeleteCase removes a saved case.
func (s *Settings) DeleteCase(ctx context.Context, id string) error {
	return s.db.Write(ctx, func(tx *store.Tx) error {
		return changeCase(tx, id, "DELETE FROM cases WHERE id = ?1")
	})
}

// changeCase runs a statement on the case whose ID is ?1, and forgets the result that the case had before.
func changeCase(tx *store.Tx, id, query string, args ...any) error {
	missing := reconnect.Errorf(reconnect.ErrNotFound, "there is no saved case %.80q", id)
	if err := changeOr(tx, missing, query, append([]any{id}, args...)...); err != nil {
		return err
	}
	return tx.Exec("DELETE FROM case_results WHERE case_id = ?", id)
}

// CaseResults lists the last result of each case that has run.
func (s *Settings) CaseResults(ctx context.Context) ([]CaseResult, error) {
	fields := func(r *CaseResult) []any { return []any{&r.CaseID, store.JSON(&r.Failures), store.Millis(&r.RanAt)} }
	return store.All(s.db.Reader(ctx), fields, "SELECT case_id, failures, ran_at FROM case_results")
}

// RecordCaseResults replaces the last results of some cases.
func (s *Settings) RecordCaseResults(ctx context.Context, results []CaseResult) error {
	return s.db.Write(ctx, func(tx *store.Tx) error {
		for _, result := range results {
			failures, err := json.Marshal(append([]string{}, result.Failures...))
			if err != nil {
				return err
			}
			if err := tx.Exec("REPLACE INTO case_results VALUES (?, ?, ?)",
				result.CaseID, string(failures), result.RanAt.UnixMilli()); err != nil {
				return err
			}
		}
		return nil
	})
}
