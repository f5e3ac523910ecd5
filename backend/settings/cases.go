package settings

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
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

// Tag changes whenever the text does.
func (c Case) Tag() string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(c.YAML))) }

func caseFields(c *Case) []any { return []any{&c.ID, &c.YAML, &c.Author} }

// CaseResult is how a case, saved or built in, last ran.
type CaseResult struct {
	CaseID   string    `json:"-"`
	Failures []string  `json:"failures" doc:"Empty if it passed."`
	RanAt    time.Time `json:"ran_at"`
}

// Cases lists the saved cases, the last saved first.
func (s *Settings) Cases(ctx context.Context) ([]Case, error) {
	return store.All(s.db.Reader(ctx), caseFields, "SELECT id, yaml, author FROM cases ORDER BY saved_at DESC, id")
}

// AddCase saves a new case, and returns its ID.
func (s *Settings) AddCase(ctx context.Context, c Case) (string, error) {
	id := "case-" + strings.ToLower(rand.Text()[:10])
	return id, s.db.Write(ctx, func(tx *store.Tx) error {
		full := reconnect.Errorf(reconnect.ErrTooLarge, "the Lab keeps at most %d cases; delete one first", maxCases)
		return changeOr(tx, full, "INSERT INTO cases SELECT ?, ?, ?, ? WHERE (SELECT count(*) FROM cases) < ?",
			id, c.YAML, c.Author, time.Now().UnixMilli(), maxCases)
	})
}

// ReplaceCase saves over the case of that ID, unless check objects to what is stored.
func (s *Settings) ReplaceCase(ctx context.Context, c Case, check func(stored Case) error) error {
	return s.db.Write(ctx, func(tx *store.Tx) error {
		stored, found, err := store.One(tx, caseFields, "SELECT id, yaml, author FROM cases WHERE id = ?", c.ID)
		if found && err == nil {
			err = check(stored)
		}
		if err != nil {
			return err
		}
		return changeCase(tx, c.ID, "UPDATE cases SET yaml = ?2, author = ?3, saved_at = ?4 WHERE id = ?1",
			c.YAML, c.Author, time.Now().UnixMilli())
	})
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
