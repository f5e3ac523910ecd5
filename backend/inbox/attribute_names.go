package inbox

import (
	"context"
	"slices"
	"strings"

	"github.com/rejoin-console/rejoin/backend/search"
)

// AttributeNames lists, in order, the attributes that the matching reports have.
func (in *Inbox) AttributeNames(ctx context.Context, q search.Query) ([]string, error) {
	names := []string{}
	err := in.search(ctx, q, func(x *index, f filter) {
		met := x.namesAmong(f)
		for number, field := range x.attributes.fields {
			if met.has(number) {
				names = append(names, strings.TrimPrefix(field, search.AttributePrefix))
			}
		}
	})
	slices.Sort(names)
	return names, err
}

// namesAmong reads only the pages that could add a name, which are usually few.
func (x *index) namesAmong(f filter) (met bitset) {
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

func (x *index) addNames(names *bitset, attributes []termID) {
	for _, id := range attributes {
		names.add(int(x.attributes.fieldNumber(id)))
	}
}
