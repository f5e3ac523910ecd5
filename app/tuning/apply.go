package tuning

import (
	"context"
	"time"

	"github.com/rejoin-console/rejoin/app/hub"
	"github.com/rejoin-console/rejoin/backend/inbox"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/tune"
)

// Preview is what applying a proposal would do.
type Preview struct {
	Version  int      `json:"version" doc:"The version of the policy that it starts from."`
	Summary  string   `json:"summary"`
	Warnings []string `json:"warnings" doc:"Values that would defeat each other."`
	tune.Impact
}

// PreviewOf finds all whom a proposal affects among the drops in scope.
func PreviewOf(ctx context.Context, in *inbox.Inbox, scope Scope, proposal tune.Proposal, split string, now time.Time) (Preview, error) {
	query, history, err := open(ctx, in, scope, now)
	if err != nil {
		return Preview{}, err
	}
	change := tune.Change{Before: history[0].Policy, After: proposal.Onto(history[0].Policy)}
	if err := change.After.Validate(); err != nil {
		return Preview{}, err
	}
	preview := Preview{Version: history[0].Version, Summary: change.Summary(), Warnings: change.After.Warnings()}
	err = in.WithPopulation(ctx, query, tune.NewLens(split, change.After), func(drops tune.Population) {
		preview.Impact = tune.Preview(drops, change, split)
	})
	return preview, err
}

// Order asks for a proposal to be put into the policy.
type Order struct {
	tune.Proposal
	Version *int             `json:"version,omitempty" doc:"The version that was previewed. The order is refused if the policy has changed since."`
	Note    string           `json:"note,omitempty" maxLength:"500" doc:"Why, for the history."`
	Trial   reconnect.Millis `json:"trial_ms,omitempty" minimum:"1" maximum:"2592000000" doc:"Makes it a trial that reverts after this long."`
}

// Apply carries out an order.
func Apply(ctx context.Context, source *hub.Source, order Order, author string, now time.Time) (inbox.PolicyVersion, error) {
	change := inbox.PolicyChange{Author: author, Note: order.Note}
	if order.Trial > 0 {
		change.TrialEndsAt = now.Add(order.Trial.Duration())
	}
	change.Edit = func(current inbox.PolicyVersion) (reconnect.Policy, error) {
		if order.Version != nil && *order.Version != current.Version {
			return current.Policy, reconnect.Errorf(reconnect.ErrConflict, "the policy has changed since this preview; look at it again before you apply")
		}
		return order.Onto(current.Policy), nil
	}
	return source.ChangePolicy(ctx, change)
}
