package inbox

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/rejoin-console/rejoin/backend/diagnose"
	"github.com/rejoin-console/rejoin/backend/index"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/search"
	"github.com/rejoin-console/rejoin/backend/store"
)

// IssueLabel says what an issue is and where it stands.
type IssueLabel struct {
	ID         string                `json:"id"`
	Source     string                `json:"source"`
	Title      string                `json:"title"`
	Finding    reconnect.FindingName `json:"finding,omitempty" doc:"Absent if its reports have only a message."`
	Class      reconnect.Class       `json:"class,omitempty"`
	Cause      string                `json:"cause,omitempty" doc:"The refusal reason, the state paths or the gist of the message."`
	Status     IssueStatus           `json:"status" enum:"open,resolved,ignored"`
	Regressed  bool                  `json:"regressed" doc:"It was resolved and has come back."`
	ResolvedIn string                `json:"resolved_in,omitempty" doc:"The build said to have the fix."`
	Assignee   string                `json:"assignee,omitempty"`
	OpenedAt   time.Time             `json:"opened_at" doc:"When its first report arrived, or the one that reopened it."`
}

// Issue is the reports of one source that share a finding and its cause. Its
// figures cover the reports that match the search.
type Issue struct {
	IssueLabel
	index.IssueFigures
	Latest  string `json:"latest_report" doc:"The ID of its newest report."`
	Summary string `json:"summary" doc:"What that report found, or its message."`
	Fix     string `json:"fix,omitempty"`
}

// IssueListing asks for one page of issues.
type IssueListing struct {
	Query  search.Query
	Order  index.IssueOrder
	Cursor string // empty, or the Next of an earlier page
	Limit  int
	Now    time.Time // where trends end
}

// Issues lists the issues that have a matching report. A term about a finding,
// class or status is asked of the issue, not of its reports' other findings.
func (in *Inbox) Issues(ctx context.Context, listing IssueListing) (Page[Issue], error) {
	page := Page[Issue]{Items: []Issue{}}
	skip, err := strconv.ParseUint(cmp.Or(listing.Cursor, "0"), 10, 30)
	if err != nil {
		return page, errBadCursor(listing.Cursor)
	}
	ofIssues, ofReports := listing.Query.Partition(search.Clause.DescribesIssue)
	var shown []index.IssueCount
	err = in.search(ctx, ofReports, func(s index.Selection) (err error) {
		shown, page.Total, err = s.Issues(ofIssues, listing.Order, int(skip), listing.Limit, listing.Now)
		return err
	})
	if err != nil {
		return page, err
	}
	if next := int(skip) + len(shown); next < page.Total {
		page.Next = strconv.Itoa(next)
	}
	page.Items, err = in.describeIssues(ctx, shown)
	return page, err
}

// Issue returns one issue with the figures of all its reports, or reconnect.ErrNotFound.
func (in *Inbox) Issue(ctx context.Context, id string, now time.Time) (Issue, error) {
	page, err := in.Issues(ctx, IssueListing{Query: search.Query{}.InIssue(id), Limit: 1, Now: now})
	if len(page.Items) == 0 {
		return Issue{}, cmp.Or(err, errNoIssue(id))
	}
	return page.Items[0], nil
}

// IssuesOf lists the issues that a stored report is in.
func (in *Inbox) IssuesOf(ctx context.Context, report reconnect.Report) ([]IssueLabel, error) {
	var ids []string
	for _, g := range groupsOf(report) {
		ids = append(ids, g.id)
	}
	return in.labels(ctx, "id IN (SELECT value FROM json_each(?))", store.List(ids))
}

// IssuesOpenedSince lists the first thousand open issues that appeared or regressed after a time.
func (in *Inbox) IssuesOpenedSince(ctx context.Context, since time.Time) ([]IssueLabel, error) {
	return in.labels(ctx, "opened_at > ? AND status = 'open' ORDER BY opened_at LIMIT 1000", since.UnixMilli())
}

func (in *Inbox) labels(ctx context.Context, condition string, arg any) ([]IssueLabel, error) {
	labels, err := store.All(in.db.Reader(ctx), func(l *IssueLabel) []any {
		return []any{
			&l.ID, &l.Source, &l.Finding, &l.Class, &l.Cause, &l.Status, &l.Regressed, &l.ResolvedIn, &l.Assignee,
			store.Millis(&l.OpenedAt),
		}
	}, `SELECT id, source, finding, class, cause, status, regressed, resolved_in, assignee, opened_at
		FROM issues WHERE `+condition, arg)
	for i, label := range labels {
		labels[i].Title = cmp.Or(diagnose.Title(label.Finding), label.Cause)
	}
	return labels, err
}

// describeIssues adds words to figures. It leaves out an issue removed meanwhile.
func (in *Inbox) describeIssues(ctx context.Context, counts []index.IssueCount) ([]Issue, error) {
	issues := []Issue{}
	for _, count := range counts {
		labels, labelErr := in.labels(ctx, "id = ?", count.ID)
		latest, latestErr := in.summaries(ctx, []int64{count.LatestKey})
		if err := cmp.Or(labelErr, latestErr); err != nil {
			return nil, err
		}
		if len(labels) == 0 || len(latest) == 0 {
			continue
		}
		report := latest[0]
		issue := Issue{IssueLabel: labels[0], IssueFigures: count.IssueFigures, Latest: report.ID, Summary: report.Message}
		if i := slices.IndexFunc(report.Findings, func(f reconnect.Finding) bool { return f.Name == issue.Finding }); i >= 0 {
			issue.Summary, issue.Fix = report.Findings[i].Summary, report.Findings[i].Fix
		} else {
			issue.Title = shorten(report.Message, maxTitleRunes)
		}
		issues = append(issues, issue)
	}
	return issues, nil
}

const maxTitleRunes = 120

func shorten(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return text
}
