package api

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/conditional"

	"github.com/rejoin-console/rejoin/app/hub"
	"github.com/rejoin-console/rejoin/app/tuning"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
)

// policyPatch has pointers so that a zero is refused rather than overlooked.
type policyPatch struct {
	Grace            *reconnect.Millis    `json:"grace_ms,omitempty"`
	TokenLifetime    *reconnect.Millis    `json:"token_lifetime_ms,omitempty"`
	TokenRenew       *reconnect.Millis    `json:"token_renew_ms,omitempty"`
	HeartbeatTimeout *reconnect.Millis    `json:"heartbeat_timeout_ms,omitempty"`
	WhileAway        *reconnect.WhileAway `json:"while_away,omitempty" enum:"shielded,vulnerable"`
	Overrides        *[]overrideEdit      `json:"overrides,omitempty" doc:"Replaces the whole list."`
	Note             string               `json:"note,omitempty" maxLength:"500" doc:"Why, for the history."`
}

// overrideEdit names its players in one of two ways.
type overrideEdit struct {
	When    map[string]string `json:"when,omitempty" doc:"Attributes that must all match."`
	Players string            `json:"players,omitempty" maxLength:"2000" doc:"In place of when, a search such as platform:ios,android. It makes an override for each combination."`
	reconnect.Terms
}

// overridesOf gives the overrides that some edits describe, if all of them can apply. It is nil for nil.
func (a *API) overridesOf(ctx context.Context, source string, edits *[]overrideEdit) (*[]reconnect.Override, error) {
	if edits == nil {
		return nil, nil
	}
	spellings, err := tuning.SpellingsOf(ctx, a.Folder, source)
	if err != nil {
		return nil, err
	}
	policy := reconnect.DefaultPolicy()
	for _, edit := range *edits {
		audience := []map[string]string{spellings.When(edit.When)}
		switch {
		case edit.Players != "" && len(edit.When) > 0:
			return nil, reconnect.Errorf(reconnect.ErrInvalid, "an override takes players or when, not both")
		case edit.Players != "":
			if audience, err = spellings.Audience(edit.Players); err != nil {
				return nil, err
			}
		}
		for _, when := range audience {
			policy.Overrides = append(policy.Overrides, reconnect.Override{When: when, Terms: edit.Terms})
		}
	}
	if err := policy.Validate(); err != nil {
		return nil, err
	}
	return &policy.Overrides, policy.CheckOverridesApply()
}

func (p policyPatch) apply(policy reconnect.Policy, overrides *[]reconnect.Override) reconnect.Policy {
	replace(&policy.Grace, p.Grace)
	replace(&policy.TokenLifetime, p.TokenLifetime)
	replace(&policy.TokenRenew, p.TokenRenew)
	replace(&policy.HeartbeatTimeout, p.HeartbeatTimeout)
	replace(&policy.WhileAway, p.WhileAway)
	replace(&policy.Overrides, overrides)
	return policy
}

// statesGrace is also true of a patch with no values, which confirms those in force.
func (p policyPatch) statesGrace() bool {
	return p.Grace != nil || p == policyPatch{Note: p.Note}
}

func replace[T any](field, with *T) {
	if with != nil {
		*field = *with
	}
}

type changePolicyInput struct {
	SourcePath
	IfMatch []string `header:"If-Match" doc:"The ETag that the edit started from. The answer is 412 if someone has changed the policy since."`
	DryRun  bool     `query:"dry_run" doc:"Check the change and give its warnings, but store nothing."`
	Body    policyPatch
}

type changedPolicy struct {
	reconnect.Policy
	Warnings []string `json:"warnings" doc:"Values that defeat each other."`
}

type changePolicyOutput struct {
	ETag string `header:"ETag"`
	Body changedPolicy
}

func (a *API) changePolicy(ctx context.Context, in *changePolicyInput) (*changePolicyOutput, error) {
	source, err := a.Hub.Source(ctx, in.Source)
	if err != nil {
		return nil, err
	}
	overrides, err := a.overridesOf(ctx, source.Name, in.Body.Overrides)
	if err != nil {
		return nil, err
	}
	edit := func(policy reconnect.Policy) reconnect.Policy { return in.Body.apply(policy, overrides) }
	if err := a.checkGraceEdit(source, edit); err != nil {
		return nil, err
	}
	change := settings.PolicyChange{Author: caller(ctx).Name, Note: in.Body.Note, StatesGrace: in.Body.statesGrace()}
	change.Edit = func(current settings.PolicyVersion) (reconnect.Policy, error) {
		if (&conditional.Params{IfMatch: in.IfMatch}).PreconditionFailed(policyTag(current), time.Time{}) != nil {
			return reconnect.Policy{}, huma.Error412PreconditionFailed(
				cmp.Or(current.Author, "someone") +
					" has changed the policy since you loaded it; look at it again before you save")
		}
		return edit(current.Policy), nil
	}

	version, _ := source.PolicyVersion()
	if in.DryRun {
		if version.Policy, err = tuning.PresentPolicy(ctx, a.Folder, source.Name, version); err == nil {
			version.Policy, err = change.Apply(version)
		}
	} else {
		version, err = tuning.ChangePolicy(ctx, a.Folder, source, change)
	}
	if err != nil {
		return nil, err
	}
	return &changePolicyOutput{
		ETag: strconv.Quote(policyTag(version)),
		Body: changedPolicy{Policy: version.Policy, Warnings: version.Policy.Warnings()},
	}, nil
}

// checkGraceEdit refuses an edit that would have drops judged by a grace period
// that the server does not keep.
func (a *API) checkGraceEdit(source *hub.Source, edit func(reconnect.Policy) reconnect.Policy) error {
	from := source.Policy()
	to := edit(from)
	addsGrace := slices.ContainsFunc(to.Overrides, func(o reconnect.Override) bool {
		return o.Grace != 0 &&
			!slices.ContainsFunc(from.Overrides, func(old reconnect.Override) bool { return reflect.DeepEqual(old, o) })
	})
	if a.Taps.GraceTold(source.Name) && (from.Grace != to.Grace || addsGrace) {
		return reconnect.Errorf(reconnect.ErrConflict,
			"the grace period of %s is the game server's own, as told to its tap; change it on the server, "+
				"then in the tap's settings", source.Name)
	}
	return nil
}
