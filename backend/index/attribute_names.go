package index

import (
	"maps"
	"slices"
	"strings"

	"github.com/rejoin-console/rejoin/backend/search"
)

// AttributeNames lists, in order, the attributes that the reports have.
func (s Selection) AttributeNames() ([]string, error) {
	fields, met := map[string]bool{}, s.x.namesAmong(s.filter)
	for number, field := range s.x.attributes.fields {
		if met.has(number) {
			fields[field] = true
		}
	}
	err := s.eachOnDisk(func(_ int64, attribute term) {
		if !fields[attribute.field] {
			fields[strings.Clone(attribute.field)] = true
		}
	})
	names := []string{}
	for _, field := range slices.Sorted(maps.Keys(fields)) {
		names = append(names, strings.TrimPrefix(field, search.AttributePrefix))
	}
	return names, err
}

// namesAmong reads only the pages that could add a name, which are usually few.
func (x *Index) namesAmong(f filter) (met bitset) {
	for _, p := range x.pages {
		if met.covers(p.names) || !f.mayMatchOn(p) {
			continue
		}
		p.eachMatching(f, func(e entry) bool {
			x.addNames(&met, e.attributes)
			return true
		})
	}
	return met
}

func (x *Index) addNames(names *bitset, attributes []termID) {
	for _, id := range attributes {
		names.add(int(x.attributes.fieldNumber(id)))
	}
}
