package journal

import (
	"context"
	"errors"
	"slices"

	"github.com/rejoin-console/rejoin/backend/packed"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/store"
)

// Sightings counts events by what they call their player. A part that cannot be read counts
// as one, under the zero Sighting if it may be anyone's.
type Sightings map[reconnect.Sighting]int

// Count adds the events of a batch.
func (s Sightings) Count(batch Batch) {
	for player, event := range packed.Entries(string(batch)) {
		s[reconnect.SightingOf(player, event.Attribute)]++
	}
}

// Sightings reads the stored events of one player of a source, or of all if none is named.
func (j *Journal) Sightings(ctx context.Context, source, player string) (Sightings, error) {
	db, seen := j.db.Reader(ctx), Sightings{}
	// The batches come first, because a Cut may meanwhile move their events to the pages.
	batchesErr := j.eachBatch(ctx, source, func(_ int64, batch Batch, damage error) {
		if seen.Count(batch); damage != nil {
			seen[reconnect.Sighting{}]++
		}
	})

	whose := "?2 = ''"
	if player != "" {
		whose = "player = ?2"
	}
	var row pageRow
	pagesErr := store.Each(db, []any{&row.key, &row.player, &row.minute, &row.body}, func() error {
		if p, damage := row.decode(); damage != nil {
			seen[reconnect.Sighting{Player: row.player}]++
		} else {
			for _, event := range p.Events {
				seen[reconnect.SightingOf(row.player, event.Attribute)]++
			}
		}
		return nil
	}, selectPages+whose, source, player)

	aside, asideErr := store.All(db, store.Column[string],
		"SELECT player FROM set_aside WHERE source = ? AND (player != '' OR length(body) > 0)", source)
	for _, owner := range aside {
		seen[reconnect.Sighting{Player: owner}]++
	}
	for sighting := range seen {
		if player != "" && sighting.Player != player && sighting.Player != "" {
			delete(seen, sighting)
		}
	}
	return seen, errors.Join(batchesErr, pagesErr, asideErr)
}

func (j *Journal) eachBatch(ctx context.Context, source string, visit func(seq int64, batch Batch, damage error)) error {
	var seq int64
	var body []byte
	return store.Each(j.db.Reader(ctx), []any{&seq, &body}, func() error {
		batch, damage := j.codec.Decompress(body)
		if damage != nil {
			batch = nil
		}
		visit(seq, Batch(batch), damage)
		return nil
	}, "SELECT seq, events FROM batches WHERE source = ?", source)
}

// Without gives the batch less one player's events.
func (b Batch) Without(who reconnect.Identity) (rest Batch) {
	for player, event := range packed.Entries(string(b)) {
		if !who.Owns(reconnect.SightingOf(player, event.Attribute)) {
			rest = packed.AppendEntry(rest, player, event)
		}
	}
	return rest
}

// Erase removes a player's events from a source. It may not run beside a Cut of that source.
func (j *Journal) Erase(ctx context.Context, source string, who reconnect.Identity) error {
	err := j.eraseFromBatches(ctx, source, who)
	for _, name := range who.Names {
		err = errors.Join(err, j.Forget(ctx, source, name))
	}
	for _, name := range who.Shared {
		err = errors.Join(err, j.eraseFromShared(ctx, source, name, who))
	}
	return errors.Join(err, j.eraseFromSetAside(ctx, source, slices.Concat(who.Names, who.Shared)))
}

func (j *Journal) eraseFromBatches(ctx context.Context, source string, who reconnect.Identity) error {
	kept := map[int64][]byte{}
	if err := j.eachBatch(ctx, source, func(seq int64, batch Batch, damage error) {
		// A damaged batch may hold the player's events, and nobody's can be read.
		if rest := batch.Without(who); len(rest) < len(batch) || damage != nil {
			kept[seq] = j.codec.Compress(rest)
		}
	}); err != nil {
		return err
	}
	for seq, body := range kept {
		if err := j.db.Exec(ctx, "UPDATE batches SET events = coalesce(?, x'') WHERE seq = ?", body, seq); err != nil {
			return err
		}
	}
	return nil
}

// eraseFromShared takes, of the pages under a name that others have had too, those that may hold the player's events.
// The next player's first page stays, less the attributes that it carries over.
func (j *Journal) eraseFromShared(ctx context.Context, source, name string, who reconnect.Identity) error {
	rows, err := pageRows(j.db.Reader(ctx), "player = ?2", source, name)
	theirs := func(event packed.Event) bool { return who.Owns(reconnect.SightingOf(name, event.Attribute)) }
	identified := func(event packed.Event) bool { return event.Attribute(reconnect.GameIDAttribute) != "" }
	var keys []int64
	for _, row := range rows {
		switch p, damage := row.decode(); {
		case damage != nil, slices.ContainsFunc(slices.Concat(p.Carried.Events, p.Events), theirs):
			keys = append(keys, row.key)
		case !slices.ContainsFunc(p.Carried.Context, theirs):
		case slices.ContainsFunc(p.Events, identified):
			err = errors.Join(err, j.clearContext(ctx, source, p))
		default:
			keys = append(keys, row.key)
		}
	}
	const listed = "key IN (SELECT value FROM json_each(?2)) ORDER BY minute"
	return errors.Join(err, j.removePages(ctx, source, nil, listed, store.List(keys)))
}

func (j *Journal) clearContext(ctx context.Context, source string, p *page) error {
	for i, earlier := range p.Carried.Context {
		event := earlier.Unpack()
		event.Attributes, event.State, event.LiveState = nil, nil, nil
		p.Carried.Context[i] = packed.Pack(&event)
	}
	body := p.encode()
	return j.db.Write(ctx, func(tx *store.Tx) error {
		e := &edit{tx: tx, source: source}
		return errors.Join(e.write(written{pageRow{key: p.key, body: body}, len(body) - p.stored}), e.close())
	})
}

// eraseFromSetAside also empties the parts that may hold anyone's events.
func (j *Journal) eraseFromSetAside(ctx context.Context, source string, names []string) error {
	return j.db.Write(ctx, func(tx *store.Tx) error {
		return errors.Join(
			tx.Exec("DELETE FROM set_aside WHERE source = ? AND player IN (SELECT value FROM json_each(?))", source, store.List(names)),
			tx.Exec("UPDATE set_aside SET body = x'' WHERE source = ? AND player = ''", source))
	})
}
