package settings

import (
	"context"
	"encoding/json"
	"reflect"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/store"
)

// PolicyVersion is a policy as it stood after one change. Version 0 is the
// default, which nobody set.
type PolicyVersion struct {
	Version   int              `json:"version"`
	Policy    reconnect.Policy `json:"policy"`
	Author    string           `json:"author,omitempty"`
	Note      string           `json:"note,omitempty"`
	ChangedAt time.Time        `json:"changed_at,omitzero" required:"false"`
	// AssumedGrace is the default, or a guess from the drops, until somebody says what the servers do.
	AssumedGrace reconnect.Millis `json:"-"`
}

// Stated is the policy without the values that nobody chose, which are no evidence.
func (v PolicyVersion) Stated() reconnect.Policy {
	if v.Version == 0 {
		return reconnect.Policy{}
	}
	if v.Policy.Grace == v.AssumedGrace {
		v.Policy.Grace = 0
	}
	return v.Policy
}

// storedPolicy is the column of that name.
type storedPolicy struct {
	*reconnect.Policy
	AssumedGrace *reconnect.Millis `json:"assumed_grace_ms"`
}

// PolicyChange is one person's edit of a policy.
type PolicyChange struct {
	Author, Note string
	TrialEndsAt  time.Time // if set, the new version is a Trial
	// StatesGrace says that the grace period is what the servers do, and GuessesGrace that it may not be.
	// With neither, a new one counts from now on and says nothing of the past.
	StatesGrace, GuessesGrace bool
	// Edit makes the new policy from the one in force. It runs inside the
	// transaction, so no other change can come between.
	Edit func(current PolicyVersion) (reconnect.Policy, error)
}

// Policy returns the policy in force.
func (s *Settings) Policy(ctx context.Context, source string) (PolicyVersion, error) {
	versions, err := latestPolicies(s.db.Reader(ctx), source, 1)
	if err != nil {
		return PolicyVersion{}, err
	}
	return versions[0], nil
}

// PolicyHistory lists the latest thousand versions, newest first. It is never empty.
func (s *Settings) PolicyHistory(ctx context.Context, source string) ([]PolicyVersion, error) {
	return latestPolicies(s.db.Reader(ctx), source, 1000)
}

// ChangePolicy stores a valid change as a new version. One that changes nothing adds none, unless
// it is the first or states the grace period. A trial ends once none of its values is left to revert.
func (s *Settings) ChangePolicy(ctx context.Context, source string, change PolicyChange) (PolicyVersion, error) {
	var version PolicyVersion
	err := s.db.Write(ctx, func(tx *store.Tx) error {
		latest, err := latestPolicies(tx, source, 1)
		if err != nil {
			return err
		}
		version = latest[0]
		policy, err := change.Apply(version)
		if err != nil {
			return err
		}
		assumed := change.assumedGrace(version, policy.Grace)
		if version.Version > 0 && assumed == version.AssumedGrace && reflect.DeepEqual(policy, version.Policy) {
			return closeTrialIf(tx, source, func(trial Trial) bool { return change.confirms(trial, version) })
		}
		version = PolicyVersion{
			Version: version.Version + 1, Policy: policy, AssumedGrace: assumed,
			Author: change.Author, Note: strings.TrimSpace(change.Note), ChangedAt: time.Now().UTC().Truncate(time.Millisecond),
		}
		encoded, err := json.Marshal(storedPolicy{&policy, &assumed})
		if err != nil {
			return err
		}
		err = tx.Exec("INSERT INTO policies VALUES (?, ?, ?, ?, ?, ?)",
			source, version.Version, string(encoded), version.Author, version.Note, version.ChangedAt.UnixMilli())
		if err != nil {
			return err
		}
		if change.TrialEndsAt.IsZero() {
			return closeTrialIf(tx, source, func(trial Trial) bool { return reflect.DeepEqual(trial.Reverted, policy) })
		}
		return openTrial(tx, source, version.Version, change.TrialEndsAt)
	})
	return version, err
}

// Apply gives the valid policy that the change makes of current, and stores nothing.
func (c PolicyChange) Apply(current PolicyVersion) (reconnect.Policy, error) {
	policy, err := c.Edit(current)
	if err != nil {
		return policy, err
	}
	policy.Overrides = append([]reconnect.Override{}, policy.Overrides...)
	return policy, policy.Validate()
}

// assumedGrace outlives a change to another grace period, so that the end of a trial states none.
func (c PolicyChange) assumedGrace(current PolicyVersion, grace reconnect.Millis) reconnect.Millis {
	switch assumed := current.AssumedGrace; {
	case c.GuessesGrace && current.Policy.Grace == assumed:
		return grace
	case c.EndsAssumption(current):
		return 0
	default:
		return assumed
	}
}

// EndsAssumption reports whether the change states a grace period where there was only an assumed one.
func (c PolicyChange) EndsAssumption(current PolicyVersion) bool {
	return c.StatesGrace && current.Policy.Grace == current.AssumedGrace
}

// confirms reports whether a change sets for good the very values that are on trial.
func (c PolicyChange) confirms(trial Trial, current PolicyVersion) bool {
	policy, err := c.Apply(PolicyVersion{Version: current.Version, Policy: trial.Reverted})
	return err == nil && c.TrialEndsAt.IsZero() && reflect.DeepEqual(policy, current.Policy)
}

func latestPolicies(db store.Querier, source string, limit int) ([]PolicyVersion, error) {
	versions, err := store.All(db,
		func(v *PolicyVersion) []any {
			stored := store.JSON(&storedPolicy{&v.Policy, &v.AssumedGrace})
			return []any{&v.Version, stored, &v.Author, &v.Note, store.Millis(&v.ChangedAt)}
		},
		"SELECT version, policy, author, note, changed_at FROM policies WHERE source = ? ORDER BY version DESC LIMIT ?",
		source, limit)
	if err == nil && len(versions) < limit {
		defaults := reconnect.DefaultPolicy()
		versions = append(versions, PolicyVersion{Policy: defaults, AssumedGrace: defaults.Grace})
	}
	return versions, err
}
