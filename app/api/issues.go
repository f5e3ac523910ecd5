package api

import (
	"context"
	"time"

	"github.com/rejoin-console/rejoin/app/ticket"
	"github.com/rejoin-console/rejoin/backend/inbox"
	"github.com/rejoin-console/rejoin/backend/index"
)

func (a *API) issueRoutes() {
	route(a, "GET /issues", look, "Search the issues", a.listIssues)
	route(a, "GET /issues/{id}", look, "Get an issue", a.getIssue)
	route(a, "PATCH /issues/{id}", test, "Triage an issue", a.triageIssue)
	route(a, "GET /issues/{id}/ticket", look, "Write an issue as a ticket", a.issueTicket)
}

type listIssuesInput struct {
	SearchParam
	PageParams
	Sort index.IssueOrder `query:"sort" enum:"count,last_seen,first_seen" default:"count" doc:"Largest or latest first."`
}

func (a *API) listIssues(ctx context.Context, in *listIssuesInput) (*reply[list[inbox.Issue]], error) {
	q, err := in.parse()
	if err != nil {
		return nil, err
	}
	return pagedList(a.Inbox.Issues(ctx, inbox.IssueListing{Query: q, Order: in.Sort, Cursor: in.Cursor, Limit: in.Limit, Now: time.Now()}))
}

type notedIssue struct {
	inbox.Issue
	Notes []inbox.Note `json:"notes" doc:"Its history, oldest first."`
}

func (a *API) notedIssue(ctx context.Context, id string) (notedIssue, error) {
	issue, err := a.Inbox.Issue(ctx, id, time.Now())
	if err != nil {
		return notedIssue{}, err
	}
	notes, err := a.Inbox.Notes(ctx, id)
	return notedIssue{issue, notes}, err
}

func (a *API) getIssue(ctx context.Context, in *idPath) (*reply[notedIssue], error) {
	return replyWith(a.notedIssue(ctx, in.ID))
}

type triageInput struct {
	ID   string `path:"id"`
	Body inbox.Triage
}

func (a *API) triageIssue(ctx context.Context, in *triageInput) (*reply[notedIssue], error) {
	if err := a.Inbox.Triage(ctx, in.ID, caller(ctx).Name, in.Body); err != nil {
		return nil, err
	}
	return replyWith(a.notedIssue(ctx, in.ID))
}

func (a *API) issueTicket(ctx context.Context, in *idPath) (*reply[markdownTicket], error) {
	issue, err := a.notedIssue(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	example, err := a.Inbox.Report(ctx, issue.Latest)
	if err != nil {
		return nil, err
	}
	return replyWith(markdownTicket{ticket.Issue(issue.Issue, issue.Notes, example)}, nil)
}
