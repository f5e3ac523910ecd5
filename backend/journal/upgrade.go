package journal

import (
	"bytes"
	_ "embed"
	"encoding/gob"
	"time"

	"github.com/rejoin-console/rejoin/backend/packed"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/store"
	"github.com/rejoin-console/rejoin/backend/watch"
)

//go:embed schema.sql
var schema string

// Migration makes the journal's tables, and turns each checkpoint of release 1.0
// into a batch of its events. The batches of that release need no change.
var Migration = store.Migration{Version: 13, Up: func(tx *store.Tx) error {
	codec, err := packed.NewCodec()
	if err == nil {
		err = tx.Exec(schema)
	}
	if err != nil {
		return err
	}
	sources, err := store.All(tx, store.Column[string], "SELECT DISTINCT source FROM checkpoint_parts")
	if err != nil {
		return err
	}
	for _, source := range sources {
		if err := convertCheckpoint(tx, codec, source); err != nil {
			return err
		}
	}
	return tx.Exec("DROP TABLE checkpoint_parts")
}}

// checkpoint is what is needed of a gob stream of release 1.0. The names of the fields are that release's.
type checkpoint struct {
	Syncs  bool
	Tracks int
}

type checkpointTrack struct {
	Player string
	Log    []packed.Event
	Stays  []struct {
		Match  string
		Joined time.Time
	}
}

func convertCheckpoint(tx *store.Tx, codec packed.Codec, source string) error {
	parts, err := store.All(tx, store.Column[[]byte], "SELECT state FROM checkpoint_parts WHERE source = ? ORDER BY part", source)
	if err != nil {
		return err
	}
	body := bytes.Join(parts, nil)
	var head checkpoint
	var tracks []checkpointTrack
	if damage := guard(func() (err error) {
		head, tracks, err = readCheckpoint(codec, body)
		return err
	}); damage != nil {
		if err := (aside{body: body, cause: damage}).store(tx, source); err != nil {
			return err
		}
	}

	known := watch.Source{Name: source}
	for _, track := range tracks {
		var batch Batch
		for _, event := range track.Log {
			if batch = packed.AppendEntry(batch, track.Player, event); head.Syncs {
				known.NoteSynced(event.At())
			}
		}
		if err := insertBatch(tx, source, codec.Compress(batch)); err != nil {
			return err
		}
		// The joins themselves may be long gone, and a match is timed from its first.
		// These stays name no player, because no page lists them and so erasing would not find them.
		for _, stay := range track.Stays {
			if joined := watch.InstantOf(stay.Joined); !stay.Joined.IsZero() {
				join := watch.Stay{Match: stay.Match, Since: joined, Until: joined - 1, Joined: true}
				if err := insertStay(tx, source, "", join); err != nil {
					return err
				}
			}
		}
	}
	for _, track := range tracks {
		if err := renameCaptures(tx, known, track); err != nil {
			return err
		}
	}
	return storeSyncsSince(tx, source, known.SyncsSince)
}

// renameCaptures gives a stored capture the ID that its drop has now, where release 1.0
// named it otherwise. Cutting the converted events then revises it, and adds no second one.
func renameCaptures(tx *store.Tx, source watch.Source, track checkpointTrack) error {
	var captures []watch.Capture
	_ = guard(func() error { // events that panic are set aside when they are filed
		events := make([]reconnect.Event, len(track.Log))
		for i, event := range track.Log {
			events[i] = event.Unpack()
			events[i].Player = track.Player
		}
		captures = source.Captures(events)
		return nil
	})
	var ids []string
	for _, capture := range captures {
		ids = append(ids, capture.ID)
	}
	for _, capture := range captures {
		if err := tx.Exec(`UPDATE OR IGNORE reports SET id = ?1
			WHERE at >> 22 = ?2 >> 22 AND player = ?3 AND player != '' AND kind = 'capture' AND at = ?2
			AND source = ?4 AND match = ?5 AND id NOT IN (SELECT value FROM json_each(?6))`,
			capture.ID, capture.At.UnixMilli(), track.Player, source.Name, capture.Match, store.List(ids)); err != nil {
			return err
		}
	}
	return nil
}

// readCheckpoint gives the tracks before any damage.
func readCheckpoint(codec packed.Codec, body []byte) (head checkpoint, tracks []checkpointTrack, err error) {
	state, damage := codec.Decompress(body)
	if damage != nil {
		return head, nil, errDamaged
	}
	decoder := gob.NewDecoder(bytes.NewReader(state))
	for err = decoder.Decode(&head); err == nil && len(tracks) < head.Tracks; {
		var track checkpointTrack
		if err = decoder.Decode(&track); err == nil {
			tracks = append(tracks, track)
		}
	}
	return head, tracks, err
}
