package console

import (
	"context"

	"github.com/rejoin-console/rejoin/app/taps"
)

func (c *Console) startTaps(ctx context.Context, options Options) (err error) {
	if c.Taps, err = taps.Start(ctx, c.Inbox, c.Hub); err != nil {
		return err
	}
	c.onClose(c.Taps.Close)
	if options.Tap.Source != "" {
		_, err = c.Taps.Set(ctx, options.Tap, "rejoin serve")
	}
	return err
}
