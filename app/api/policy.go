package api

import (
	"cmp"
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2/conditional"

	"github.com/rejoin-console/rejoin/app/hub"
	"github.com/rejoin-console/rejoin/app/tuning"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/search"
	"github.com/rejoin-console/rejoin/backend/settings"
)

const longestPolicyWait = 5 * time.Minute

func (a *API) policyRoutes() {
	route(a, "PATCH /sources/{source}/policy", setPolicy, "Change the policy", a.changePolicy)
	route(a, "GET /sources/{source}/policy/history", look, "List the versions of the policy", a.listPolicyVersions)
	route(a, "GET /sources/{source}/policy/status", look, "Describe the policy in force", a.describePolicy)
	route(a, "GET /sources/{source}/policy/reach", look, "Count the players an override would match", a.countReach)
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
		output := &policyOutput{Status: http.StatusOK, ETag: strconv.Quote(policyTag(version)), Body: version.Policy.Flattened()}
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

func (a *API) listPolicyVersions(ctx context.Context, in *SourcePath) (*reply[list[settings.PolicyVersion]], error) {
	if _, err := a.Settings.Source(ctx, in.Source); err != nil {
		return nil, err
	}
	return wholeList(a.Settings.PolicyHistory(ctx, in.Source))
}

type policyStatus struct {
	settings.PolicyVersion
	Warnings  []string        `json:"warnings"`
	GraceTold bool            `json:"grace_told" doc:"The grace period was told to the source's tap, and cannot be edited here."`
	Unstated  bool            `json:"unstated" doc:"Nobody has stated the grace period, so no drop is judged by it."`
	Servers   []hub.Fetch     `json:"servers" doc:"The game servers that have fetched the policy since the console started."`
	Audiences []string        `json:"audiences" doc:"For each override, the search that names its players."`
	Trial     *settings.Trial `json:"trial,omitempty"`
}

func (a *API) describePolicy(ctx context.Context, in *SourcePath) (*reply[policyStatus], error) {
	source, err := a.Hub.Source(ctx, in.Source)
	if err != nil {
		return nil, err
	}
	version, _ := source.PolicyVersion()
	if version.Policy, err = tuning.PresentPolicy(ctx, a.Folder, source.Name, version); err != nil {
		return nil, err
	}
	audiences := []string{}
	for _, override := range version.Policy.Overrides {
		audiences = append(audiences, search.SpellEqualities(override.When))
	}
	idle, err := tuning.IdleOverrides(ctx, a.Folder, source.Name, version.Policy)
	if err != nil {
		return nil, err
	}
	trial, err := a.Settings.Trial(ctx, source.Name)
	return replyWith(policyStatus{
		PolicyVersion: version, Warnings: append(version.Policy.Warnings(), idle...),
		Servers:   append([]hub.Fetch{}, source.Fetches()...),
		GraceTold: a.Taps.GraceTold(source.Name), Audiences: audiences, Trial: trial, Unstated: !source.GraceStated(),
	}, err)
}

type reachInput struct {
	SourcePath
	Players string `query:"players" maxLength:"2000" doc:"A search by exact attribute values, such as platform:ios,android."`
}

func (a *API) countReach(ctx context.Context, in *reachInput) (*reply[tuning.Reach], error) {
	if _, err := a.Settings.Source(ctx, in.Source); err != nil {
		return nil, err
	}
	return replyWith(tuning.ReachOf(ctx, a.Folder, in.Source, in.Players))
}
