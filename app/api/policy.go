package api

import (
	"cmp"
	"context"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/conditional"

	"github.com/rejoin-console/rejoin/app/hub"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
)

const longestPolicyWait = 5 * time.Minute

func (a *API) policyRoutes() {
	route(a, "PATCH /sources/{source}/policy", setPolicy, "Change the policy", a.changePolicy)
	route(a, "GET /sources/{source}/policy/history", look, "List the versions of the policy", a.listPolicyVersions)
	route(a, "GET /sources/{source}/policy/status", look, "Describe the policy in force", a.describePolicy)
}

func policyTag(version settings.PolicyVersion) string {
	return strconv.Itoa(version.Version)
}

type getPolicyInput struct {
	SourcePath
	IfNoneMatch []string `header:"If-None-Match" doc:"The ETag last seen. The answer is 304 while it still holds."`
	Wait        string   `query:"wait" default:"0s" doc:"How long to wait for a change before answering 304, such as 30s."`
	Server      string   `header:"Rejoin-Server" maxLength:"100" doc:"Which game server is asking; the key's name by default."`
}

type policyOutput struct {
	Status int
	ETag   string `header:"ETag"`
	Body   reconnect.Policy
}

func (a *API) getPolicy(ctx context.Context, in *getPolicyInput) (*policyOutput, error) {
	wait, err := time.ParseDuration(in.Wait)
	if err != nil || wait < 0 || wait > longestPolicyWait {
		return nil, reconnect.Errorf(reconnect.ErrInvalid, "wait must be a duration of up to 5m, such as 30s, not %.40q", in.Wait)
	}
	source, err := a.gameSource(ctx, in.Source, false)
	if err != nil {
		return nil, err
	}
	fetch := func() (*policyOutput, <-chan struct{}) {
		version, replaced := source.PolicyVersion()
		if key := caller(ctx); key.Role == settings.Server || in.Server != "" && key.Role == settings.Admin {
			source.NoteFetch(cmp.Or(in.Server, key.Name), version.Version)
		}
		output := &policyOutput{Status: http.StatusOK, ETag: strconv.Quote(policyTag(version)), Body: version.Policy}
		if (&conditional.Params{IfNoneMatch: in.IfNoneMatch}).PreconditionFailed(policyTag(version), time.Time{}) != nil {
			output.Status = http.StatusNotModified
		}
		return output, replaced
	}

	output, replaced := fetch()
	if output.Status == http.StatusNotModified && wait > 0 {
		authorized, cancel := a.whileAuthorized(ctx)
		defer cancel()
		select {
		case <-replaced:
			output, _ = fetch()
		case <-time.After(wait):
		case <-authorized.Done():
		}
	}
	return output, nil
}

// policyPatch has pointers so that a zero is refused rather than overlooked.
type policyPatch struct {
	Grace            *reconnect.Millis     `json:"grace_ms,omitempty"`
	TokenLifetime    *reconnect.Millis     `json:"token_lifetime_ms,omitempty"`
	TokenRenew       *reconnect.Millis     `json:"token_renew_ms,omitempty"`
	HeartbeatTimeout *reconnect.Millis     `json:"heartbeat_timeout_ms,omitempty"`
	WhileAway        *reconnect.WhileAway  `json:"while_away,omitempty" enum:"shielded,vulnerable"`
	Overrides        *[]reconnect.Override `json:"overrides,omitempty" doc:"Replaces the whole list."`
	Note             string                `json:"note,omitempty" maxLength:"500" doc:"Why, for the history."`
}

func (p policyPatch) apply(policy reconnect.Policy) reconnect.Policy {
	replace(&policy.Grace, p.Grace)
	replace(&policy.TokenLifetime, p.TokenLifetime)
	replace(&policy.TokenRenew, p.TokenRenew)
	replace(&policy.HeartbeatTimeout, p.HeartbeatTimeout)
	replace(&policy.WhileAway, p.WhileAway)
	replace(&policy.Overrides, p.Overrides)
	return policy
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
	if err := a.checkGraceEdit(source, in.Body.apply); err != nil {
		return nil, err
	}
	change := settings.PolicyChange{Author: caller(ctx).Name, Note: in.Body.Note}
	change.Edit = func(current settings.PolicyVersion) (reconnect.Policy, error) {
		if (&conditional.Params{IfMatch: in.IfMatch}).PreconditionFailed(policyTag(current), time.Time{}) != nil {
			return reconnect.Policy{}, huma.Error412PreconditionFailed(
				cmp.Or(current.Author, "someone") + " has changed the policy since you loaded it; look at it again before you save")
		}
		return in.Body.apply(current.Policy), nil
	}

	version, _ := source.PolicyVersion()
	if in.DryRun {
		version.Policy, err = change.Apply(version)
	} else {
		version, err = source.ChangePolicy(ctx, change)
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
		return o.Grace != 0 && !slices.ContainsFunc(from.Overrides, func(old reconnect.Override) bool { return reflect.DeepEqual(old, o) })
	})
	if a.Taps.GraceTold(source.Name) && (from.Grace != to.Grace || addsGrace) {
		return reconnect.Errorf(reconnect.ErrConflict,
			"the grace period of %s is the game server's own, as told to its tap; change it on the server, then in the tap's settings", source.Name)
	}
	return nil
}

func (a *API) listPolicyVersions(ctx context.Context, in *SourcePath) (*reply[list[settings.PolicyVersion]], error) {
	if _, err := a.Settings.Source(ctx, in.Source); err != nil {
		return nil, err
	}
	return wholeList(a.Settings.PolicyHistory(ctx, in.Source))
}

type policyStatus struct {
	settings.PolicyVersion
	Warnings  []string    `json:"warnings"`
	GraceTold bool        `json:"grace_told" doc:"The grace period was told to the source's tap, and cannot be edited here."`
	Servers   []hub.Fetch `json:"servers" doc:"The game servers that have fetched the policy since the console started."`
}

func (a *API) describePolicy(ctx context.Context, in *SourcePath) (*reply[policyStatus], error) {
	source, err := a.Hub.Source(ctx, in.Source)
	if err != nil {
		return nil, err
	}
	version, _ := source.PolicyVersion()
	return replyWith(policyStatus{
		PolicyVersion: version, Warnings: version.Policy.Warnings(), Servers: append([]hub.Fetch{}, source.Fetches()...),
		GraceTold: a.Taps.GraceTold(source.Name),
	}, nil)
}
