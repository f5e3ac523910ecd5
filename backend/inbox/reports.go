package inbox

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/search"
)

// Page is one part of a list.
type Page[T any] struct {
	Items []T
	Total int    // of the whole list
	Next  string // the cursor of the next part, or "" after the last
}

func summaryFields(r *reconnect.Report) []any { return []any{fromJSON{r}, &r.ID, &r.Message} }

// Report returns one whole report, or reconnect.ErrNotFound.
func (in *Inbox) Report(ctx context.Context, id string) (reconnect.Report, error) {
	var found reconnect.Report
	err := in.eachWhere(ctx, func(report reconnect.Report) error { found = report; return nil }, "id = ?", id)
	if err == nil && found.ID == "" {
		err = reconnect.Errorf(reconnect.ErrNotFound, "there is no report %.80q: it may have expired or been erased", id)
	}
	return found, err
}

// Each visits every whole report that matches, in order of arrival. It holds
// no lock or connection while visit runs.
func (in *Inbox) Each(ctx context.Context, q search.Query, visit func(reconnect.Report) error) error {
	const chunk = 128
	var keys []int64
	if err := in.search(ctx, q, func(x *index, f filter) {
		for e := range x.matching(f) {
			keys = append(keys, e.key)
		}
	}); err != nil {
		return err
	}
	slices.Reverse(keys)
	for some := range slices.Chunk(keys, chunk) {
		if err := in.eachWhere(ctx, visit, "key IN (SELECT value FROM json_each(?)) ORDER BY key", jsonList(some)); err != nil {
			return err
		}
	}
	return nil
}

func (in *Inbox) eachWhere(ctx context.Context, visit func(reconnect.Report) error, condition string, arg string) error {
	type packed struct {
		report   reconnect.Report
		timeline []byte
	}
	rows, err := collect(ctx, in.readers, func(p *packed) []any { return append(summaryFields(&p.report), &p.timeline) },
		"SELECT summary, id, message, events FROM reports LEFT JOIN timelines ON report = key WHERE "+condition, arg)
	if err != nil {
		return explain(in.path, err)
	}
	for _, row := range rows {
		if row.report.Timeline, err = in.codec.unpack(row.timeline); err != nil {
			return fmt.Errorf("the timeline of report %s is damaged: %w", row.report.ID, err)
		}
		if err := visit(row.report); err != nil {
			return err
		}
	}
	return nil
}

// position is a report's place in the list, which arrivals do not shift.
type position struct{ at, key int64 }

const cursorFormat = "%d_%d"

func newestFirst(a, b position) int {
	if a.at != b.at {
		return cmp.Compare(b.at, a.at)
	}
	return cmp.Compare(b.key, a.key)
}

// Search lists up to limit matching reports without their timelines, newest
// drop first. The cursor is empty, or the Next of an earlier page.
func (in *Inbox) Search(ctx context.Context, q search.Query, cursor string, limit int) (Page[reconnect.Report], error) {
	var page Page[reconnect.Report]
	var after position
	if _, err := fmt.Sscanf(cursor, cursorFormat, &after.at, &after.key); err != nil && cursor != "" {
		return page, errBadCursor(cursor)
	}
	newest := newLeaders(limit+1, newestFirst)
	err := in.search(ctx, q, func(x *index, f filter) {
		for e := range x.matching(f) {
			page.Total++
			if p := (position{e.at, e.key}); cursor == "" || newestFirst(after, p) < 0 {
				newest.offer(p)
			}
		}
	})
	if err != nil {
		return page, err
	}
	var keys []int64
	for i, p := range newest.sorted() {
		if i == limit {
			page.Next = fmt.Sprintf(cursorFormat, after.at, after.key)
			break
		}
		keys, after = append(keys, p.key), p
	}
	page.Items, err = in.summaries(ctx, keys)
	return page, err
}

// summaries returns reports without their timelines, in the order asked for.
func (in *Inbox) summaries(ctx context.Context, keys []int64) ([]reconnect.Report, error) {
	return collect(ctx, in.readers, summaryFields,
		"SELECT summary, r.id, message FROM json_each(?) wanted JOIN reports r ON r.key = wanted.value ORDER BY wanted.key", jsonList(keys))
}

func errBadCursor(cursor string) error {
	return reconnect.Errorf(reconnect.ErrInvalid, "%.80q is not a cursor: pass the next of the page before", cursor)
}
