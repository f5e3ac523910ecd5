package journal

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"time"

	"github.com/goccy/go-json"
	"github.com/golang/snappy"

	"github.com/rejoin-console/rejoin/backend/packed"
	"github.com/rejoin-console/rejoin/backend/store"
	"github.com/rejoin-console/rejoin/backend/watch"
)

// A page is read whole, so it has limits. Both are hundreds of times what a player's minute holds.
const (
	maxPageEvents = 100_000
	maxPageBytes  = 64 << 20
)

// page is a watch.Page with what the journal keeps beside it.
type page struct {
	watch.Page
	header
	key    int64 // zero until it is stored
	stored int   // the size of its stored body
}

// header is the first line of a page's body.
type header struct {
	HeardAt int64        `json:"heard_at"`        // when its newest event arrived, in Unix milliseconds
	After   watch.Minute `json:"after,omitempty"` // how many minutes after the page whose carry it has
	Settled watch.Marks  `json:"settled"`
	Open    watch.Marks  `json:"open"`

	// The list that follows has so many events of context, then so many carried, then the page's own.
	ContextLength int `json:"context,omitempty"`
	CarriedLength int `json:"carried,omitempty"`
}

func (p *page) heard() time.Time { return time.UnixMilli(p.HeardAt) }

// marks are those that stand, given the minute of the player's next page if they have one.
func (p *page) marks(next *watch.Minute) watch.Marks {
	if next != nil && p.Minute.CarriesTo(*next) {
		return p.Settled
	}
	return p.Settled.With(p.Open)
}

// lists are the page's events, in the order in which they are stored.
func (p *page) lists() [3][]packed.Event {
	return [...][]packed.Event{p.Carried.Context, p.Carried.Events, p.Events}
}

func (p *page) size() (events, bytes int) {
	for _, list := range p.lists() {
		events += len(list)
		for _, event := range list {
			bytes += len(event)
		}
	}
	return events, bytes
}

func (p *page) checkSize() error {
	events, size := p.size()
	if events > maxPageEvents || size > maxPageBytes {
		return fmt.Errorf("one minute or one drop of a player has %d events in %d MiB, and the limits are %d and %d MiB",
			events, size>>20, maxPageEvents, maxPageBytes>>20)
	}
	return nil
}

// encode gives a checksum and then Snappy, which is several times quicker than zstd on so few bytes.
func (p *page) encode() []byte {
	p.ContextLength, p.CarriedLength = len(p.Carried.Context), len(p.Carried.Events)
	line, _ := json.Marshal(&p.header) // it has only numbers and strings
	events, size := p.size()
	body := append(append(make([]byte, 0, len(line)+1+size+events*packed.EntryOverhead), line...), '\n')
	for _, list := range p.lists() {
		for _, event := range list {
			body = packed.AppendEntry(body, "", event)
		}
	}
	compressed := snappy.Encode(nil, body)
	return append(binary.BigEndian.AppendUint32(make([]byte, 0, crc32.Size+len(compressed)), crc32.ChecksumIEEE(compressed)), compressed...)
}

// pageRow is a page as it is stored.
type pageRow struct {
	key    int64
	player string
	minute watch.Minute
	body   []byte
}

const selectPages = "SELECT key, player, minute, body FROM pages WHERE source = ?1 AND "

func pageRows(db store.Querier, condition string, args ...any) ([]pageRow, error) {
	return store.All(db, func(r *pageRow) []any { return []any{&r.key, &r.player, &r.minute, &r.body} }, selectPages+condition, args...)
}

func (row pageRow) decode() (*page, error) {
	p := &page{Page: watch.Page{Player: row.player, Minute: row.minute}, key: row.key, stored: len(row.body)}
	return p, guard(func() error {
		if len(row.body) < crc32.Size || binary.BigEndian.Uint32(row.body) != crc32.ChecksumIEEE(row.body[crc32.Size:]) {
			return errDamaged
		}
		body, err := snappy.Decode(nil, row.body[crc32.Size:])
		line, list, _ := bytes.Cut(body, []byte{'\n'})
		if err = errors.Join(err, json.Unmarshal(line, &p.header)); err != nil {
			return err
		}
		const usualSize = 64
		events := make([]packed.Event, 0, len(list)/usualSize)
		for _, event := range packed.Entries(string(list)) {
			events = append(events, event)
		}
		own := p.ContextLength + p.CarriedLength
		p.Carried, p.Events = watch.Carry{Context: events[:p.ContextLength], Events: events[p.ContextLength:own]}, events[own:]
		return nil
	})
}

// readablePages leaves out damaged pages. They are set aside when an event next touches them.
func readablePages(db store.Querier, condition string, args ...any) (pages []*page, err error) {
	rows, err := pageRows(db, condition, args...)
	for _, row := range rows {
		if p, damage := row.decode(); damage == nil {
			pages = append(pages, p)
		}
	}
	return pages, err
}
