package packed

import (
	"strings"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// An Unpacker remembers this many sets of attributes, of up to this many bytes.
const (
	maxKnownSets  = 4096
	maxKnownBytes = 256
)

// Unpacker unpacks events, and gives those with like attributes one map: making
// it is most of the work. The zero value is ready to use.
type Unpacker struct {
	known map[string]reconnect.Attributes // by their packed form
}

func (u *Unpacker) attributes(fields string) reconnect.Attributes {
	if len(fields) > maxKnownBytes {
		return unpackAttributes(fields)
	}
	attributes, known := u.known[fields]
	if !known {
		if u.known == nil || len(u.known) == maxKnownSets {
			u.known = map[string]reconnect.Attributes{}
		}
		fields = strings.Clone(fields) // lets the rest of the event go
		attributes = unpackAttributes(fields)
		u.known[fields] = attributes
	}
	return attributes
}
