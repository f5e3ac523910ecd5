package index

import (
	"encoding/binary"
	"iter"
	"strings"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/search"
)

// An outline is all of a report's terms but its attributes: its source, outcome,
// findings and so on. Most reports share theirs with thousands of others, so the
// index keeps each once, and a search judges each once.
type outline struct {
	terms  []termID // the first is its source
	issues []termID // the last of them, which name its issues
	filed  bool
}

func (o outline) source() termID { return o.terms[0] }

type outlineID uint32

// outlines keeps them end to end, since reports that each open an issue have one each.
type outlines struct {
	terms *dictionary
	known *dictionary // numbers each outline by the bytes of its term IDs
	spans []outlineSpan
	all   []termID
}

type outlineSpan struct {
	start, issues, end uint32
	filed              bool
}

func newOutlines() *outlines {
	return &outlines{terms: newDictionary(), known: newDictionary()}
}

func (o *outlines) at(id outlineID) outline {
	span := o.spans[id]
	return outline{o.all[span.start:span.end], o.all[span.issues:span.end], span.filed}
}

func (o *outlines) each() iter.Seq2[outlineID, outline] {
	return func(yield func(outlineID, outline) bool) {
		for id := range outlineID(len(o.spans)) {
			if !yield(id, o.at(id)) {
				return
			}
		}
	}
}

// intern numbers an outline as it is stored.
func (o *outlines) intern(text string) outlineID {
	var others, issues []termID
	var key []byte
	var filed bool
	for part := range strings.SplitSeq(text, termSeparator) {
		t := parseTerm(part)
		id := o.terms.intern(t)
		filed = filed || t == term{search.Kind, string(reconnect.Filed)}
		if key = binary.AppendUvarint(key, uint64(id)); t.field == search.Issue {
			issues = append(issues, id)
		} else {
			others = append(others, id)
		}
	}
	id := outlineID(o.known.intern(term{value: string(key)}))
	if int(id) == len(o.spans) {
		start := uint32(len(o.all))
		o.all = append(append(o.all, others...), issues...)
		o.spans = append(o.spans, outlineSpan{start, start + uint32(len(others)), uint32(len(o.all)), filed})
	}
	return id
}

// withAny gives a test for the entries whose outline has one of some terms.
func (o *outlines) withAny(terms bitset) func(entry) bool {
	passes := make([]bool, len(o.spans))
	for id, candidate := range o.each() {
		passes[id] = terms.hasAny(candidate.terms)
	}
	return func(e entry) bool { return passes[e.outline] }
}

// with is withAny for one term.
func (o *outlines) with(field, value string) func(entry) bool {
	return o.withAny(o.terms.where(termTest{is(field), is(value)}))
}
