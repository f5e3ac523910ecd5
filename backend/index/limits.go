package index

import "slices"

// The index holds attributes only up to these sizes, so that no sender can fill the memory with
// them. The rest stay on disk, where searches and Tune read them. Facets and suggestions do not.
const (
	maxAttributeBytes = 256     // a name and its value
	maxReportBytes    = 4 << 10 // all the attributes of one report

	termOverhead = 24 // what a dictionary takes for a term beside its value
	nameOverhead = 64 // and for a new name
)

// maxFiledBytes is for the distinct attributes of one source's filed reports. Only a test changes it.
var maxFiledBytes = 64 << 20

// moreOnDisk is in the outline of a report that has an attribute which the index does not hold.
const moreOnDisk = "more_on_disk"

func withMoreOnDisk(outline string) string {
	return outline + termSeparator + moreOnDisk + valueSeparator + "true"
}

// admit numbers an attribute of a report, unless it is new and the source's filed reports have
// used their room. Captures are exempt: they come from trusted senders, and max_captures limits them.
func (x *Index) admit(attribute term, of outline) (id termID, ok bool) {
	if !of.filed {
		return x.attributes.intern(attribute), true
	}
	if id, known := x.attributes.idOf(attribute); known {
		return id, true
	}
	bytes := x.filedBytes[of.source()] + len(attribute.value) + termOverhead
	if _, known := x.attributes.fieldNumbers[attribute.field]; !known {
		bytes += len(attribute.field) + nameOverhead
	}
	if bytes > maxFiledBytes {
		return 0, false
	}
	x.filedBytes[of.source()] = bytes
	return x.attributes.intern(attribute), true
}

// eachOnDisk visits all the attributes of each selected report that has some only on disk.
func (s Selection) eachOnDisk(visit func(key int64, attribute term)) error {
	if _, used := s.x.outlines.terms.idOf(term{moreOnDisk, "true"}); !used {
		return nil
	}
	s.filter.tests = slices.Concat(allOf(s.x.outlines.with(moreOnDisk, "true")).tests, s.filter.tests)
	return s.lookup.EachTerms(s.Keys(), func(key int64, terms string) {
		_, attributes := splitTerms(terms)
		for text := range attributes {
			visit(key, parseTerm(text))
		}
	})
}
