package inbox

import (
	"context"
	"database/sql"
	"strings"
	"sync"
)

// segmentBytes is the size at which a segment takes no further report.
const segmentBytes = 4 << 20

// segment is what the index needs of some reports, in columns, with a numbering
// of its own for their words. It is a stored format.
type segment struct {
	Keys, Times []int64
	Captures    []int64  // the capture that each is linked to, or 0
	Figures     []uint32 // figureCount for each
	Players     words    // one for each, which may be empty
	Outlines    words    // one for each, empty if the report has been removed
	Attributes  words
	Ends        []uint32 // where each one's attributes end
}

// words is a list of texts in which each distinct one is spelled once.
type words struct {
	Distinct []string
	Places   []uint32 // in Distinct

	placeOf map[string]uint32
	bytes   int
}

func (w *words) add(text string) {
	place, known := w.placeOf[text]
	if !known {
		if w.placeOf == nil {
			w.placeOf = map[string]uint32{}
		}
		place = uint32(len(w.Distinct))
		w.placeOf[text], w.Distinct = place, append(w.Distinct, text)
		w.bytes += len(text)
	}
	w.Places, w.bytes = append(w.Places, place), w.bytes+4
}

// renumber gives the list in another numbering, which is asked once for each text.
func renumber[ID any](w words, number func(string) ID) []ID {
	distinct, list := make([]ID, len(w.Distinct)), make([]ID, len(w.Places))
	for place, text := range w.Distinct {
		distinct[place] = number(text)
	}
	for i, place := range w.Places {
		list[i] = distinct[place]
	}
	return list
}

// arrivalsBetween reads the reports with keys from first to last, or as many as fit.
func arrivalsBetween(ctx context.Context, db querier, first, last int64) (*segment, error) {
	return readSegment(ctx, db,
		"SELECT key, at, coalesce(capture, 0), figures, player, terms FROM reports WHERE key BETWEEN ? AND ? ORDER BY key", first, last)
}

// revisionsBetween reads the present state of the reports that some revisions name, or of as many as fit.
func revisionsBetween(ctx context.Context, db querier, first, last int64) (*segment, error) {
	return readSegment(ctx, db, `
		SELECT report, coalesce(at, 0), coalesce(capture, 0), figures, coalesce(player, ''), coalesce(terms, '')
		FROM revisions LEFT JOIN reports ON key = report WHERE seq BETWEEN ? AND ? ORDER BY seq`, first, last)
}

func readSegment(ctx context.Context, db querier, query string, first, last int64) (*segment, error) {
	rows, err := db.QueryContext(ctx, query, first, last)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var (
		s                segment
		key, at, capture any // scanned as they come, since a conversion goes through text
		player, terms    string
		encoded          sql.RawBytes
	)
	fields := []any{&key, &at, &capture, &encoded, &player, &terms}
	for s.Attributes.bytes+s.Outlines.bytes < segmentBytes && rows.Next() {
		if err := rows.Scan(fields...); err != nil {
			return nil, err
		}
		figures := decodeFigures(encoded)
		outline, attributes := partTerms(terms)
		s.Keys, s.Times, s.Captures = append(s.Keys, key.(int64)), append(s.Times, at.(int64)), append(s.Captures, capture.(int64))
		s.Figures = append(s.Figures, figures[:]...)
		s.Players.add(player)
		s.Outlines.add(outline)
		for attribute := range strings.SplitSeq(attributes, termSeparator) {
			if attribute != "" {
				s.Attributes.add(attribute)
			}
		}
		s.Ends = append(s.Ends, uint32(len(s.Attributes.Places)))
	}
	return &s, rows.Err()
}

// take hands put each of a segment's reports, in the index's own numbering.
func (x *index) take(s *segment, put func(row, []termID)) {
	var players []uint32
	var aside sync.WaitGroup // numbering waits on memory, so two dictionaries take no longer than one
	aside.Go(func() { players = renumber(s.Players, x.playerNumber) })
	outlines := renumber(s.Outlines, x.outlines.intern)
	attributes := renumber(s.Attributes, func(text string) termID { return x.attributes.intern(parseTerm(text)) })
	aside.Wait()

	start := uint32(0)
	for i, key := range s.Keys {
		if removed := s.Outlines.Distinct[s.Outlines.Places[i]] == ""; removed {
			x.remove(key)
		} else {
			r := row{key: key, at: s.Times[i], figures: figures(s.Figures[i*figureCount:]), player: players[i], outline: outlines[i]}
			put(r, attributes[start:s.Ends[i]])
		}
		x.link(key, s.Captures[i])
		start = s.Ends[i]
	}
}
