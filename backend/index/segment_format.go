package index

import (
	"bytes"
	"encoding/binary"
	"strings"
)

// An encoded segment is a list of columns, each a count and then that many little-endian
// numbers. The first column is the header. A list of texts takes two columns, for the
// length of each text and for all their bytes.

// header changes with the format, so that an older segment is refused and not misread.
var header = []uint32{1, figureCount}

// columns is the stored order.
func (s *Segment) columns() (wide []*[]int64, narrow []*[]uint32, texts []*[]string) {
	return []*[]int64{&s.keys, &s.times, &s.captures},
		[]*[]uint32{&s.figures, &s.ends, &s.players.places, &s.outlines.places, &s.attributes.places},
		[]*[]string{&s.players.distinct, &s.outlines.distinct, &s.attributes.distinct}
}

// Encode gives the segment's stored form.
func (s *Segment) Encode() []byte {
	encoded := appendColumn(nil, header)
	wide, narrow, texts := s.columns()
	for _, column := range wide {
		encoded = appendColumn(encoded, *column)
	}
	for _, column := range narrow {
		encoded = appendColumn(encoded, *column)
	}
	for _, column := range texts {
		lengths := make([]uint32, len(*column))
		for i, text := range *column {
			lengths[i] = uint32(len(text))
		}
		encoded = appendColumn(appendColumn(encoded, lengths), []byte(strings.Join(*column, "")))
	}
	return encoded
}

// DecodeSegment reads what Encode gave, unless it is in another format. The caller checks for damage.
func DecodeSegment(encoded []byte) (s *Segment, ok bool) {
	if !bytes.HasPrefix(encoded, appendColumn(nil, header)) {
		return nil, false
	}
	s = &Segment{}
	takeColumn[uint32](&encoded)
	wide, narrow, texts := s.columns()
	for _, column := range wide {
		*column = takeColumn[int64](&encoded)
	}
	for _, column := range narrow {
		*column = takeColumn[uint32](&encoded)
	}
	for _, column := range texts {
		lengths, all := takeColumn[uint32](&encoded), string(takeColumn[byte](&encoded))
		*column = make([]string, len(lengths))
		for i, length := range lengths {
			(*column)[i], all = all[:length], all[length:]
		}
	}
	return s, true
}

func appendColumn[T int64 | uint32 | byte](encoded []byte, column []T) []byte {
	encoded = binary.LittleEndian.AppendUint32(encoded, uint32(len(column)))
	encoded, _ = binary.Append(encoded, binary.LittleEndian, column) // it fails only for other types
	return encoded
}

func takeColumn[T int64 | uint32 | byte](encoded *[]byte) []T {
	column := make([]T, binary.LittleEndian.Uint32(*encoded))
	size, _ := binary.Decode((*encoded)[4:], binary.LittleEndian, column) // it fails only on damage
	*encoded = (*encoded)[4+size:]
	return column
}
