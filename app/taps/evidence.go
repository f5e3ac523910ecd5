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

func (e evidence) Player(id string) (reconnect.Player, bool) {
	player, err := e.Source.Player(context.Background(), id)
	return player, err == nil
}

func (e evidence) Reports(ctx context.Context, player string) ([]reconnect.Report, error) {
	links, err := e.Captures(ctx, player)
	if err != nil {
		return nil, err
	}
	var reports []reconnect.Report
	for _, link := range slices.Backward(links) {
		report, err := e.inbox.Report(ctx, link.ID)
		if errors.Is(err, reconnect.ErrNotFound) {
			continue // retracted just now
		}
		if err != nil {
			return nil, err
		}
		reports = append(reports, report)
	}
	return reports, nil
}
