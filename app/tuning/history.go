package tuning

import (
	"context"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/folder"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/tune"
)

const maxChanges = 10

// History is the trends of some drops, with the changes of policy among them.
type History struct {
	tune.Trends
	Changes []Change `json:"changes" doc:"The latest ten since the first of the drops, oldest first."`
}

// Change is a version of the policy, and whether it did as predicted.
type Change struct {
	Version int       `json:"version"`
	At      time.Time `json:"at"`
	Author  string    `json:"author"`
	Note    string    `json:"note"`
	Summary string    `json:"summary"`
	tune.Result
}

// HistoryOf works out the trends, and checks each change against its prediction.
func HistoryOf(ctx context.Context, data *folder.Folder, scope Scope, now time.Time) (History, error) {
	query, versions, err := open(ctx, data, scope, now)
	if err != nil {
		return History{}, err
	}
	versions = versions[:min(len(versions), maxChanges+1)]
	slices.Reverse(versions)
	policies := []reconnect.Policy{versions[0].Policy}
	var changes []tune.Change
	for i, version := range versions[1:] {
		policies = append(policies, version.Policy)
		changes = append(changes, tune.Change{At: version.ChangedAt, Before: versions[i].Policy, After: version.Policy})
	}
	history := History{Changes: []Change{}}
	var results []tune.Result
	err = data.Inbox.WithPopulation(ctx, query, tune.NewLens("", policies...), func(drops tune.Population) {
		history.Trends, results = tune.TrendsOf(drops), tune.Verify(drops, changes)
	})
	for i, result := range results {
		if version := versions[i+1]; !version.ChangedAt.Before(history.Overall.From) && version.Note != recordedNote {
			history.Changes = append(history.Changes, Change{
				Version: version.Version, At: version.ChangedAt, Author: version.Author, Note: version.Note,
				Summary: changes[i].Summary(), Result: result,
			})
		}
	}
	return history, err
}
