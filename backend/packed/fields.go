package packed

import (
	"encoding/binary"
	"time"
)

func put[T ~string | ~[]byte](b []byte, tag byte, value T) []byte {
	return append(binary.AppendUvarint(append(b, tag), uint64(len(value))), value...)
}

func putIfSet[T ~string | ~[]byte](b []byte, tag byte, value T) []byte {
	if len(value) == 0 {
		return b
	}
	return put(b, tag, value)
}

func putUint(b []byte, tag byte, value uint64) []byte {
	return binary.BigEndian.AppendUint64(append(b, tag, 8), value)
}

func putNumber(b []byte, tag byte, value *int64) []byte {
	if value == nil {
		return b
	}
	return putUint(b, tag, uint64(*value))
}

func putTime(b []byte, tag byte, t time.Time) []byte {
	if t.IsZero() {
		return b
	}
	return appendTime(append(b, tag, timeSize), t)
}

// appendTime flips the sign bit, so that the bytes sort as the times do.
func appendTime(b []byte, t time.Time) []byte {
	return binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint64(b, uint64(t.Unix())^1<<63), uint32(t.Nanosecond()))
}

func readTime(s string) time.Time {
	return time.Unix(int64(readUint(s)^1<<63), int64(binary.BigEndian.Uint32([]byte(s[8:timeSize])))).UTC()
}

func readUint(s string) uint64 { return binary.BigEndian.Uint64([]byte(s[:8])) }

func flag(set bool) string {
	if set {
		return "1"
	}
	return ""
}

// cutField takes the first field off what follows a header.
func cutField(fields string) (tag byte, value, rest string) {
	length, width := binary.Uvarint([]byte(fields[1:min(len(fields), 1+binary.MaxVarintLen32)]))
	rest = fields[1+width:]
	return fields[0], rest[:length], rest[length:]
}
