package api

import (
	"cmp"
	"context"
	"time"

	"github.com/rejoin-console/rejoin/app/ticket"
	"github.com/rejoin-console/rejoin/backend/explain"
	"github.com/rejoin-console/rejoin/backend/inbox"
	"github.com/rejoin-console/rejoin/backend/index"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/search"
)

func (a *API) reportRoutes() {
	route(a, "GET /reports", look, "Search the reports", a.listReports)
	route(a, "GET /reports/{id}", look, "Get a report", a.getReport)
	route(a, "GET /reports/{id}/ticket", look, "Write a report as a ticket", a.reportTicket)
	route(a, "GET /search/facets", look, "Count the matching reports by field", a.listFacets)
	route(a, "GET /search/completions", look, "Complete a search", a.listCompletions)
}

// SearchParam is embedded in the input of each route that takes a search.
type SearchParam struct {
	Q string `query:"q" doc:"A search, such as: source:eu-prod finding:grace_expired platform:ios gap:30s..35s sword"`
}

func (p SearchParam) parse() (search.Query, error) {
	return search.Parse(p.Q, time.Now())
}

// PageParams is embedded in the input of each route that answers a page at a time.
type PageParams struct {
	Cursor string `query:"cursor" doc:"The next of the page before."`
	Limit  int    `query:"limit" default:"50" minimum:"1" maximum:"1000"`
}

func pagedList[T any](page inbox.Page[T], err error) (*reply[list[T]], error) {
	return replyWith(list[T](page), err)
}

type idPath struct {
	ID string `path:"id"`
}

type listReportsInput struct {
	SearchParam
	PageParams
}

type listedReport struct {
	reconnect.Report
	StillAway bool `json:"still_away,omitempty" doc:"An injected fault keeps the player away, so the outcome may yet change."`
}

func (a *API) listReports(ctx context.Context, in *listReportsInput) (*reply[list[listedReport]], error) {
	q, err := in.parse()
	if err != nil {
		return nil, err
	}
	page, err := a.Inbox.Search(ctx, q, in.Cursor, in.Limit)
	if err != nil {
		return nil, err
	}
	reports := list[listedReport]{Items: make([]listedReport, len(page.Items)), Total: page.Total, Next: page.Next}
	for i := range page.Items {
		reports.Items[i].Report = page.Items[i]
		if reports.Items[i].StillAway, err = a.Hub.StillAway(ctx, &page.Items[i]); err != nil {
			return nil, err
		}
	}
	return replyWith(reports, nil)
}

type explainedReport struct {
	reconnect.Report
	StillAway   bool                `json:"still_away,omitempty" doc:"As in the list of reports."`
	Explanation explain.Explanation `json:"explanation"`
	Linked      []inbox.Link        `json:"linked" doc:"Other reports of the same drop, and server crashes in its match."`
	Issues      []inbox.IssueLabel  `json:"issues"`
}

func (a *API) getReport(ctx context.Context, in *idPath) (*reply[explainedReport], error) {
	report, err := a.Inbox.Report(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	linked, linksErr := a.Inbox.Links(ctx, in.ID)
	issues, issuesErr := a.Inbox.IssuesOf(ctx, report)
	away, awayErr := a.Hub.StillAway(ctx, &report)
	return replyWith(explainedReport{report, away, explain.Report(report), linked, issues},
		cmp.Or(linksErr, issuesErr, awayErr))
}

type markdownTicket struct {
	Markdown string `json:"markdown"`
}

func (a *API) reportTicket(ctx context.Context, in *idPath) (*reply[markdownTicket], error) {
	report, err := a.Inbox.Report(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	return replyWith(markdownTicket{ticket.Report(report)}, nil)
}

func (a *API) listFacets(ctx context.Context, in *SearchParam) (*reply[list[index.Facet]], error) {
	q, err := in.parse()
	if err != nil {
		return nil, err
	}
	return wholeList(a.Inbox.Facets(ctx, q))
}

type completionsInput struct {
	Q string `query:"q" maxLength:"2000" doc:"The search up to the caret."`
}

func (a *API) listCompletions(ctx context.Context, in *completionsInput) (*reply[list[index.Suggestion]], error) {
	return wholeList(a.Inbox.Complete(ctx, in.Q, time.Now()))
}
