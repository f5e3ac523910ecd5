package index

import (
	"strings"
	"sync"
)

// Stored is what the database keeps of a report for the index.
type Stored struct {
	Key, At int64
	Capture int64  // the key of the capture that it is linked to, or 0
	Figures []byte // from FiguresOf
	Terms   string // from TermsOf; empty if the report has been removed
	Player  string
}

// Segment is what the index needs of some reports, in columns, with a numbering of its own for their words.
type Segment struct {
	keys, times, captures []int64
	figures               []uint32 // figureCount for each
	players, outlines     words    // one for each, which may be empty
	attributes            words
	ends                  []uint32 // where each one's attributes end
}

// words is a list of texts in which each distinct one is spelled once.
type words struct {
	distinct []string
	places   []uint32 // in distinct
	placeOf  map[string]uint32
}

func (w *words) add(text string) {
	place, known := w.placeOf[text]
	if !known {
		if w.placeOf == nil {
			w.placeOf = map[string]uint32{}
		}
		text = strings.Clone(text) // it may be a small part of a large string
		place = uint32(len(w.distinct))
		w.placeOf[text], w.distinct = place, append(w.distinct, text)
	}
	w.places = append(w.places, place)
}

// renumber gives the list in another numbering, which is asked once for each text.
func renumber[ID any](w words, number func(string) ID) []ID {
	distinct, list := make([]ID, len(w.distinct)), make([]ID, len(w.places))
	for place, text := range w.distinct {
		distinct[place] = number(text)
	}
	for i, place := range w.places {
		list[i] = distinct[place]
	}
	return list
}

// Add appends a report.
func (s *Segment) Add(report Stored) {
	outline, attributes := splitTerms(report.Terms)
	room, whole := maxReportBytes, true
	for attribute := range attributes {
		if len(attribute) > min(room, maxAttributeBytes) {
			whole = false
			continue
		}
		room -= len(attribute)
		s.attributes.add(attribute)
	}
	if !whole {
		outline = withMoreOnDisk(outline)
	}
	figures := decodeFigures(report.Figures)
	s.keys, s.times = append(s.keys, report.Key), append(s.times, report.At)
	s.captures, s.figures = append(s.captures, report.Capture), append(s.figures, figures[:]...)
	s.players.add(report.Player)
	s.outlines.add(outline)
	s.ends = append(s.ends, uint32(len(s.attributes.places)))
}

// Append adds reports whose keys are higher than any before.
func (x *Index) Append(s *Segment) { x.take(s, x.add) }

// Revise replaces or removes reports. It ignores those that it does not hold.
func (x *Index) Revise(s *Segment) { x.take(s, x.replace) }

// take hands put each of a segment's reports, in the index's own numbering.
func (x *Index) take(s *Segment, put func(row, []termID)) {
	// Numbering mostly waits on memory, so the players are numbered beside the rest.
	var players []uint32
	var aside sync.WaitGroup
	aside.Go(func() { players = renumber(s.players, x.playerNumber) })
	outlines := renumber(s.outlines, x.outlines.intern)
	attributes, ends := x.numberAttributes(s, outlines)
	aside.Wait()

	start := uint32(0)
	for i, key := range s.keys {
		if removed := s.outlines.distinct[s.outlines.places[i]] == ""; removed {
			x.remove(key)
		} else {
			r := row{key: key, at: s.times[i], figures: figures(s.figures[i*figureCount:]), player: players[i], outline: outlines[i]}
			put(r, attributes[start:ends[i]])
		}
		x.link(key, s.captures[i])
		start = ends[i]
	}
}

// numberAttributes lists the attributes that the index has room for, and where each
// report's end. A report with one that is left out is given an outline that says so.
func (x *Index) numberAttributes(s *Segment, outlines []outlineID) (attributes []termID, ends []uint32) {
	attributes, ends = make([]termID, 0, len(s.attributes.places)), make([]uint32, len(s.ends))
	ids := make([]termID, len(s.attributes.distinct)) // each plus one; zero until it is admitted
	start := uint32(0)
	for i, end := range s.ends {
		whole := true
		for _, place := range s.attributes.places[start:end] {
			if ids[place] == 0 {
				id, ok := x.admit(parseTerm(s.attributes.distinct[place]), x.outlines.at(outlines[i]))
				if !ok {
					whole = false
					continue
				}
				ids[place] = id + 1
			}
			attributes = append(attributes, ids[place]-1)
		}
		if !whole {
			outlines[i] = x.outlines.intern(withMoreOnDisk(s.outlines.distinct[s.outlines.places[i]]))
		}
		start, ends[i] = end, uint32(len(attributes))
	}
	return attributes, ends
}
