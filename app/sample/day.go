// Package sample fills a source with a simulated day, so that Tune and the Inbox
// can be learnt before a game has sent anything.
package sample

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/app/hub"
	"github.com/rejoin-console/rejoin/backend/folder"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
)

// Source holds the simulated day, and nothing else.
const Source = "simulated-day"

const (
	matches    = 48
	matchEvery = 28 * time.Minute // so that the day fits an hourly trend
	batchSize  = 1000
)

// Day makes Source, with the drops of the day up to now. It returns once they can be searched.
func Day(ctx context.Context, data *folder.Folder, sources *hub.Hub, author string, now time.Time) error {
	var events []reconnect.Event
	for number := range matches {
		played, err := playMatch(number, now.Add(time.Duration(number-matches)*matchEvery))
		if err = errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		events = append(events, played...)
	}

	ctx = context.WithoutCancel(ctx) // half a day would keep a whole one from being made
	if _, err := data.Settings.Source(ctx, Source); err == nil {
		return errExists
	}
	if _, err := data.Settings.EnsureSource(ctx, Source); err != nil {
		return err
	}
	source, err := sources.Source(ctx, Source)
	if err != nil {
		return err
	}
	_, err = source.ChangePolicy(ctx, settings.PolicyChange{
		Author: author, Note: "What the simulated server followed", StatesGrace: true,
		Edit: func(current settings.PolicyVersion) (reconnect.Policy, error) {
			if current.Version > 0 { // someone else asked at the same moment
				return current.Policy, errExists
			}
			return reconnect.DefaultPolicy(), nil
		},
	})
	if err != nil {
		return err
	}
	for batch := range slices.Chunk(events, batchSize) {
		if err := source.Receive(ctx, batch); err != nil {
			return err
		}
	}
	return source.Flush(ctx)
}

var errExists = reconnect.Errorf(reconnect.ErrConflict,
	"the source %s exists already; delete it in Settings to simulate another day", Source)
