package journal

import (
	"context"
	"encoding/binary"
	"errors"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/rejoin-console/rejoin/backend/packed"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/store"
	"github.com/rejoin-console/rejoin/backend/watch"
)

// SumBytes is the size of the hash by which an imported event is found again.
const SumBytes = 8

// sumOf leaves out an event's contents, from which a page may scrub a token.
func sumOf(player string, event *reconnect.Event) uint64 {
	var buffer [128]byte
	key := binary.BigEndian.AppendUint64(buffer[:0], uint64(event.At.UnixNano()))
	for _, part := range []string{player, string(event.Step), event.Match, event.Session, string(event.By)} {
		key = append(append(key, part...), 0)
	}
	return xxhash.Sum64(key)
}

// NewAmong gives a hash of each event that is not in a source's pages. Those in batches that are yet to be cut count as new.
func (j *Journal) NewAmong(ctx context.Context, source string, events []reconnect.Event) (sums []byte, err error) {
	type span struct{ first, last watch.Minute }
	spans := map[string]span{}
	for i := range events {
		minute := watch.MinuteOf(events[i].At)
		s, seen := spans[events[i].Player]
		if !seen {
			s = span{minute, minute}
		}
		spans[events[i].Player] = span{min(s.first, minute), max(s.last, minute)}
	}
	known := map[uint64]bool{}
	for player, s := range spans {
		pages, err := readablePages(j.db.Reader(ctx), "player = ?2 AND minute BETWEEN ?3 AND ?4", source, player, s.first, s.last)
		if err != nil {
			return nil, err
		}
		for _, p := range pages {
			for _, event := range p.Events {
				known[sumOf(player, new(event.Unpack()))] = true
			}
		}
	}
	for i := range events {
		if sum := sumOf(events[i].Player, &events[i]); !known[sum] {
			sums = binary.BigEndian.AppendUint64(sums, sum)
		}
	}
	return sums, nil
}

// Retraction is some events to take back.
type Retraction struct {
	Since, Until time.Time
	Sums         []byte // from NewAmong
}

// Retract removes events from the pages, with the captures that may rest on them, and counts
// the events. What else their players had goes back into batches, for the next Cut to file afresh.
func (c *Cutter) Retract(ctx context.Context, r Retraction) (removed int, err error) {
	unwanted := make(map[uint64]bool, len(r.Sums)/SumBytes)
	for sum := range slices.Chunk(r.Sums, SumBytes) {
		unwanted[binary.BigEndian.Uint64(sum)] = true
	}
	players, err := store.All(c.reader(ctx), store.Column[string],
		"SELECT DISTINCT player FROM pages WHERE source = ? AND minute BETWEEN ? AND ?",
		c.source.Name, watch.MinuteOf(r.Since), watch.MinuteOf(r.Until))
	if err != nil {
		return 0, err
	}
	var waiting []unfiling
	var bytes int
	for i, player := range players {
		u, err := c.unfile(ctx, player, unwanted)
		if err != nil {
			return removed, err
		}
		if u.removed > 0 {
			waiting, bytes = append(waiting, u), bytes+len(u.rest)
		}
		if len(waiting) < c.Limits.Chunk && bytes < c.Limits.RoundBytes && i < len(players)-1 {
			continue
		}
		if err := c.storeUnfilings(ctx, waiting); err != nil {
			return removed, err
		}
		for _, u := range waiting {
			if removed += u.removed; c.Roster != nil {
				c.Roster.Remove(u.player)
			}
		}
		waiting, bytes = nil, 0
	}
	return removed, nil
}

// unfiling takes one player's pages apart.
type unfiling struct {
	player  string
	pages   []*page
	rest    Batch
	removed int
	since   time.Time // of the first event that is removed
}

func (c *Cutter) unfile(ctx context.Context, player string, unwanted map[uint64]bool) (u unfiling, err error) {
	u.player = player
	u.pages, err = readablePages(c.reader(ctx), "player = ?2 ORDER BY minute", c.source.Name, player)
	for _, p := range u.pages {
		for _, event := range p.Events {
			if !unwanted[sumOf(player, new(event.Unpack()))] {
				u.rest = packed.AppendEntry(u.rest, player, event)
			} else if u.removed++; u.removed == 1 {
				u.since = event.At()
			}
		}
	}
	return u, err
}

// rebatch puts the events that stay into batches of at most a round each, since a batch is read whole.
func (c *Cutter) rebatch(all []unfiling) (bodies [][]byte) {
	var rest Batch
	for _, u := range all {
		for player, event := range packed.Entries(string(u.rest)) {
			if len(rest) >= c.Limits.RoundBytes {
				bodies, rest = append(bodies, c.journal.codec.Compress(rest)), nil
			}
			rest = packed.AppendEntry(rest, player, event)
		}
	}
	if len(rest) > 0 {
		bodies = append(bodies, c.journal.codec.Compress(rest))
	}
	return bodies
}

func (c *Cutter) storeUnfilings(ctx context.Context, all []unfiling) error {
	// An earlier drop keeps its capture, which filing it afresh revises.
	const reach = time.Hour
	var voided []string
	for _, u := range all {
		for _, drop := range appendMarks(watch.Marks{}, u.pages, nil).Drops {
			if drop.At >= watch.InstantOf(u.since.Add(-reach)) {
				voided = append(voided, drop.ID)
			}
		}
	}
	bodies := c.rebatch(all)
	retraction, err := c.journal.inbox.Prepare(ctx, nil, voided)
	if err != nil {
		return err
	}
	return c.journal.db.Write(ctx, func(tx *store.Tx) error {
		e := &edit{tx: tx, source: c.source.Name, now: time.Now()}
		for _, u := range all {
			err := e.revise(&revision{player: u.player, before: appendMarks(watch.Marks{}, u.pages, nil)})
			for _, p := range u.pages {
				e.growth, err = e.growth-p.stored, errors.Join(err, tx.Exec("DELETE FROM pages WHERE key = ?", p.key))
			}
			if err != nil {
				return err
			}
		}
		for _, body := range bodies {
			if err := insertBatch(tx, c.source.Name, body); err != nil {
				return err
			}
		}
		return errors.Join(e.close(), retraction.Store(tx))
	})
}
