package taps

import (
	"context"
	"errors"
	"slices"

	"github.com/rejoin-console/rejoin/app/hub"
	"github.com/rejoin-console/rejoin/backend/inbox"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// evidence lets a checklist judge by the very reports that the inbox shows.
type evidence struct {
	*hub.Source
	inbox *inbox.Inbox
}

func (e evidence) Reports(ctx context.Context, player string) ([]reconnect.Report, error) {
	links, _ := e.Captures(player)
	var reports []reconnect.Report
	for _, link := range slices.Backward(links) {
		report, err := e.inbox.Report(ctx, link.ID)
		if errors.Is(err, reconnect.ErrNotFound) {
			continue // still on its way to the disk
		}
		if err != nil {
			return nil, err
		}
		reports = append(reports, report)
	}
	return reports, nil
}
