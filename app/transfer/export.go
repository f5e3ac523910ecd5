package transfer

import (
	"bufio"
	"context"
	"errors"
	"io"

	"github.com/rejoin-console/rejoin/app/terminal"
	"github.com/rejoin-console/rejoin/backend/inbox"
	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/search"
)

// Format is a form of export, and its file name extension.
type Format string

// The formats.
const (
	JSONLines Format = "jsonl" // whole reports, which import back unchanged
	CSV       Format = "csv"   // summaries
)

// Export writes the reports that match a query, in order of arrival.
func Export(ctx context.Context, in *inbox.Inbox, query search.Query, format Format, out io.Writer) error {
	if format == CSV {
		return ingest.WriteCSV(out, matching(ctx, in, query))
	}
	lines := bufio.NewWriter(out)
	if err := in.Each(ctx, query, func(report reconnect.Report) error { return terminal.JSON(lines, report) }); err != nil {
		return err
	}
	return lines.Flush()
}

func matching(ctx context.Context, in *inbox.Inbox, query search.Query) ingest.Reports {
	return func(yield func(reconnect.Report, error) bool) {
		enough := errors.New("enough")
		err := in.Each(ctx, query, func(report reconnect.Report) error {
			if !yield(report, nil) {
				return enough
			}
			return nil
		})
		if err != nil && !errors.Is(err, enough) {
			yield(reconnect.Report{}, err)
		}
	}
}
