package tuning

import (
	"context"
	"fmt"
	"time"

	"github.com/rejoin-console/rejoin/app/hub"
	"github.com/rejoin-console/rejoin/backend/folder"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
	"github.com/rejoin-console/rejoin/backend/tune"
)

// Preview is what applying a proposal would do.
type Preview struct {
	Version  int      `json:"version" doc:"The version of the policy that it starts from."`
	Summary  string   `json:"summary"`
	Warnings []string `json:"warnings" doc:"Values that would defeat each other, and side effects."`
	tune.Impact
}

// PreviewOf finds all whom a proposal affects among the drops in scope.
func PreviewOf(
	ctx context.Context, data *folder.Folder, scope Scope, proposal tune.Proposal, split string, now time.Time,
) (Preview, error) {
	query, history, err := open(ctx, data, scope, now)
	if err != nil {
		return Preview{}, err
	}
	present, err := PresentPolicy(ctx, data, scope.Source, history[0])
	if err != nil {
		return Preview{}, err
	}
	if proposal, err = respelled(ctx, data, scope.Source, proposal); err != nil {
		return Preview{}, err
	}
	change := tune.Change{Before: present, After: proposal.Onto(present)}
	if err := change.After.Validate(); err != nil {
		return Preview{}, err
	}
	preview := Preview{Version: history[0].Version, Summary: change.Summary(), Warnings: change.After.Warnings()}
	if present.Terms != history[0].Policy.Terms {
		preview.Warnings = append(preview.Warnings, fmt.Sprintf(
			"Nobody has set this policy yet, so it first takes the limits of the latest drops, for everyone: %s.",
			tune.Change{Before: history[0].Policy, After: present}.Summary()))
	}
	err = data.Inbox.WithPopulation(ctx, query, tune.NewLens(split, change.After), func(drops tune.Population) {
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
func Apply(
	ctx context.Context, data *folder.Folder, source *hub.Source, order Order, author string, now time.Time,
) (settings.PolicyVersion, error) {
	proposal, err := respelled(ctx, data, source.Name, order.Proposal)
	if err != nil {
		return settings.PolicyVersion{}, err
	}
	change := settings.PolicyChange{Author: author, Note: order.Note}
	change.Edit = func(current settings.PolicyVersion) (reconnect.Policy, error) {
		if order.Version != nil && *order.Version != current.Version {
			return current.Policy, reconnect.Errorf(reconnect.ErrConflict,
				"the policy has changed since this preview; look at it again before you apply")
		}
		return proposal.Onto(current.Policy), nil
	}
	if order.Trial > 0 {
		change.TrialEndsAt = now.Add(order.Trial.Duration())
	}
	return ChangePolicy(ctx, data, source, change)
}
