package transport

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

func frame(first byte, masked bool, payload string) []byte {
	data := []byte{first, byte(len(payload))}
	switch {
	case len(payload) > 0xFFFF:
		data = binary.BigEndian.AppendUint64([]byte{first, 127}, uint64(len(payload)))
	case len(payload) > maxControl:
		data = binary.BigEndian.AppendUint16([]byte{first, 126}, uint16(len(payload)))
	}
	if !masked {
		return append(data, payload...)
	}
	mask := []byte{1, 2, 4, 8}
	data[1] |= bitMasked
	data = append(data, mask...)
	for i := range len(payload) {
		data = append(data, payload[i]^mask[i%4])
	}
	return data
}

// deflated compresses messages with one window, so later ones refer to earlier ones.
func deflated(texts ...string) (stream []byte) {
	var buffer bytes.Buffer
	writer, _ := flate.NewWriter(&buffer, flate.BestCompression)
	for _, text := range texts {
		buffer.Reset()
		fmt.Fprint(writer, text)
		writer.Flush()
		stream = append(stream, frame(bitFinal|bitCompressed|1, true, string(buffer.Bytes()[:buffer.Len()-4]))...)
	}
	return stream
}

func scanAll(stream []byte, chunkSize, peek int) (found []string) {
	agreed := http.Header{"Sec-Websocket-Extensions": {"permessage-deflate"}}
	s := frameScanner{inflater: newInflater(agreed, fault.Client)}
	for chunk := range slices.Chunk(stream, chunkSize) {
		for len(chunk) > 0 {
			consumed, m, ok := s.scan(chunk, peek)
			if chunk = chunk[consumed:]; ok {
				found = append(found, fmt.Sprint(m.CloseCode, " ", string(m.Data)))
			}
		}
	}
	return found
}

func sampleStream() []byte {
	return slices.Concat(
		frame(1, true, "frag"), frame(bitFinal|9, true, "ping"), frame(bitFinal, true, "ments"),
		frame(bitFinal|2, false, strings.Repeat("m", 200)),
		deflated("a resume and a token", "a resume and a token again"),
		frame(bitFinal|opClose, true, "\x0f\xa3why"), frame(bitFinal|opClose, false, ""),
	)
}

func TestScannerFindsMessagesHoweverTheyAreSplit(t *testing.T) {
	stream := append(frame(bitFinal|2, true, strings.Repeat("l", 70_000)), sampleStream()...)
	want := []string{"0 llllllllllll", "0 fragments", "0 mmmmmmmmmmmm", "0 a resume and", "0 a resume and", "4003 why", "1005 "}
	for _, chunkSize := range []int{1, 2, 3, 7, 13, 1000, len(stream)} {
		assert.Equal(t, want, scanAll(stream, chunkSize, 12), chunkSize)
	}
	assert.Equal(t, want[5:], scanAll(stream, 100, 0))
}

func TestScannerGivesUpOnAMessageThatInflatesTooFar(t *testing.T) {
	stream := append(deflated(strings.Repeat("0", 2*protocol.Whole)), frame(bitFinal|1, false, "plain")...)
	assert.Equal(t, []string{"0 plain"}, scanAll(stream, 1000, 10))
}

func FuzzScanner(f *testing.F) {
	f.Add(sampleStream(), uint8(3))
	f.Add([]byte{0x82, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 1, 2, 3, 4, 5}, uint8(0))
	f.Add([]byte{0xC1, 3, 0xFF, 0xFF, 0xFF, 0x80, 1, 'x', 0x88, 0x7E, 0, 1, 0}, uint8(1))
	f.Fuzz(func(t *testing.T, stream []byte, split uint8) {
		require.Equal(t, scanAll(stream, len(stream)+1, 64), scanAll(stream, int(split)+1, 64))
	})
}
