package console

import (
	"context"

	"github.com/rejoin-console/rejoin/app/taps"
)

func (c *Console) startTaps(ctx context.Context, options Options) (err error) {
	if c.Taps, err = taps.Start(ctx, c.Folder, c.Hub); err != nil {
		return err
	}
	c.onClose(c.Taps.Close)
	if options.Tap.Source == "" {
		return nil
	}
	// A start script repeats its flags, which must not undo what was changed since.
	if options.Tap.Grace == c.Taps.Stored(options.Tap.Source).Grace {
		options.Tap.Grace = 0
	}
	_, err = c.Taps.Set(ctx, options.Tap, taps.Change{Author: "rejoin serve"})
	return err
}
