package inbox

import (
	"strings"

	"github.com/rejoin-console/rejoin/backend/search"
)

// An outline is all of a report's terms but its attributes: its source, outcome,
// findings and so on. Most reports share theirs with thousands of others, so the
// index keeps each once, and a search judges each once.
type outline struct {
	terms  []termID // the first is its source
	issues []termID // those of them that name an issue
}

func (o outline) source() termID { return o.terms[0] }

type outlineID uint32

type outlines struct {
	terms *dictionary
	texts *dictionary // numbers each outline as it is stored
	byID  []outline
}

func newOutlines() *outlines {
	return &outlines{terms: newDictionary(), texts: newDictionary()}
}

func (o *outlines) intern(text string) outlineID {
	id := o.texts.intern(term{value: text})
	if int(id) == len(o.byID) {
		o.byID = append(o.byID, o.parse(text))
	}
	return outlineID(id)
}

func (o *outlines) parse(text string) (parsed outline) {
	for part := range strings.SplitSeq(text, termSeparator) {
		t := parseTerm(part)
		id := o.terms.intern(t)
		if parsed.terms = append(parsed.terms, id); t.field == search.Issue {
			parsed.issues = append(parsed.issues, id)
		}
	}
	return parsed
}

// withAny gives a test for the entries whose outline has one of some terms.
func (o *outlines) withAny(terms bitset) func(entry) bool {
	passes := make([]bool, len(o.byID))
	for id, candidate := range o.byID {
		passes[id] = terms.hasAny(candidate.terms)
	}
	return func(e entry) bool { return passes[e.outline] }
}

// with is withAny for one term.
func (o *outlines) with(field, value string) func(entry) bool {
	return o.withAny(o.terms.where(termTest{is(field), is(value)}))
}
