package inbox

import (
	"context"
	"fmt"
	"slices"

	"github.com/rejoin-console/rejoin/backend/index"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/search"
	"github.com/rejoin-console/rejoin/backend/store"
)

// Page is one part of a list.
type Page[T any] struct {
	Items []T
	Total int    // of the whole list
	Next  string // the cursor of the next part, or "" after the last
}

func summaryFields(r *reconnect.Report) []any { return []any{store.JSON(r), &r.ID, &r.Message} }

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
	keys, err := in.Keys(ctx, q)
	if err != nil {
		return err
	}
	for some := range slices.Chunk(keys, chunk) {
		if err := in.eachWhere(ctx, visit, "key IN (SELECT value FROM json_each(?)) ORDER BY key", store.List(some)); err != nil {
			return err
		}
	}
	return nil
}

// Keys lists the keys of the reports that match, in order of arrival.
func (in *Inbox) Keys(ctx context.Context, q search.Query) ([]int64, error) {
	return find(ctx, in, q, index.Selection.Keys)
}

func (in *Inbox) eachWhere(ctx context.Context, visit func(reconnect.Report) error, condition string, arg string) error {
	type packed struct {
		report   reconnect.Report
		timeline []byte
	}
	rows, err := store.All(in.db.Reader(ctx), func(p *packed) []any { return append(summaryFields(&p.report), &p.timeline) },
		"SELECT summary, id, message, events FROM reports LEFT JOIN timelines ON report = key WHERE "+condition, arg)
	if err != nil {
		return err
	}
	for _, row := range rows {
		if row.report.Timeline, err = in.codec.Events(row.timeline); err != nil {
			return fmt.Errorf("the timeline of report %s is damaged: %w", row.report.ID, err)
		}
		if err := visit(row.report); err != nil {
			return err
		}
	}
	return nil
}

const cursorFormat = "%d_%d"

// Search lists up to limit matching reports without their timelines, newest
// drop first. The cursor is empty, or the Next of an earlier page.
func (in *Inbox) Search(ctx context.Context, q search.Query, cursor string, limit int) (Page[reconnect.Report], error) {
	var page Page[reconnect.Report]
	var after *index.Position
	if cursor != "" {
		after = &index.Position{}
		if _, err := fmt.Sscanf(cursor, cursorFormat, &after.At, &after.Key); err != nil {
			return page, errBadCursor(cursor)
		}
	}
	newest, err := find(ctx, in, q, func(s index.Selection) (newest []index.Position) {
		newest, page.Total = s.Newest(after, limit+1)
		return newest
	})
	if err != nil {
		return page, err
	}
	if len(newest) > limit {
		newest = newest[:limit]
		page.Next = fmt.Sprintf(cursorFormat, newest[limit-1].At, newest[limit-1].Key)
	}
	keys := make([]int64, len(newest))
	for i, position := range newest {
		keys[i] = position.Key
	}
	page.Items, err = in.summaries(ctx, keys)
	return page, err
}

// summaries returns reports without their timelines, in the order asked for.
func (in *Inbox) summaries(ctx context.Context, keys []int64) ([]reconnect.Report, error) {
	return store.All(in.db.Reader(ctx), summaryFields,
		"SELECT summary, r.id, message FROM json_each(?) wanted JOIN reports r ON r.key = wanted.value ORDER BY wanted.key",
		store.List(keys))
}

func errBadCursor(cursor string) error {
	return reconnect.Errorf(reconnect.ErrInvalid, "%.80q is not a cursor: pass the next of the page before", cursor)
}
