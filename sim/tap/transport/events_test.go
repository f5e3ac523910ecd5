package transport

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEventsAreFoundHoweverTheyAreSplit(t *testing.T) {
	stream := []byte(":comment\r\n\r\nid: 1\ndata: one\n\ndata:two\r\ndata: 2\r\n\r\ndata: a very long one\n\ndata: unfinished\n")
	for size := 1; size <= len(stream); size++ {
		var scanner eventScanner
		var found []string
		for chunk := range slices.Chunk(stream, size) {
			for len(chunk) > 0 {
				consumed, m, ok := scanner.scan(chunk, 6)
				if chunk = chunk[consumed:]; ok {
					found = append(found, string(m.Data))
				}
			}
		}
		assert.Equal(t, []string{"one", "two\n2", "a very"}, found, size)
	}
}
