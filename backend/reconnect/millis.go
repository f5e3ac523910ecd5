package reconnect

import (
	"encoding/json"
	"strconv"
	"strings"
	"time"
)

// Millis is a duration in whole milliseconds, the unit of every *_ms field.
type Millis int64

// Forever is the grace period of a game that holds a slot until the match ends.
// It is a century, so that sums and comparisons need no special case.
const Forever Millis = 100 * 365 * 24 * 3_600_000

// MeansForever reports whether a person has written the grace period Forever.
func MeansForever(text string) bool { return strings.EqualFold(strings.TrimSpace(text), "forever") }

// MillisOf rounds d to the nearest millisecond.
func MillisOf(d time.Duration) Millis {
	return Millis(d.Round(time.Millisecond).Milliseconds())
}

// Between is the time from start to end.
func Between(start, end time.Time) Millis {
	return MillisOf(end.Sub(start))
}

// Duration converts m for use with a clock.
func (m Millis) Duration() time.Duration {
	return time.Duration(m) * time.Millisecond
}

// String spells m for a sentence: "250 ms", "12.4 s", "5 min 30 s".
func (m Millis) String() string {
	const second, minute, hour = 1000, 60_000, 3_600_000
	switch {
	case m >= Forever:
		return "forever"
	case m < 0:
		return "-" + max(-m, 0).String()
	case m < second:
		return strconv.FormatInt(int64(m), 10) + " ms"
	case m < 2*minute:
		tenths := strconv.FormatFloat(float64(m)/second, 'f', 1, 64)
		return strings.TrimSuffix(tenths, ".0") + " s"
	case m < 2*hour:
		return twoUnits(int64(m+second/2)/second, "min", "s")
	default:
		return twoUnits(int64(m/minute), "h", "min")
	}
}

const foreverJSON = `"forever"`

// MarshalJSON writes a number, or "forever".
func (m Millis) MarshalJSON() ([]byte, error) {
	if m == Forever {
		return []byte(foreverJSON), nil
	}
	return strconv.AppendInt(nil, int64(m), 10), nil
}

// UnmarshalJSON reads a number, or "forever".
func (m *Millis) UnmarshalJSON(data []byte) error {
	if string(data) == foreverJSON {
		*m = Forever
		return nil
	}
	return json.Unmarshal(data, (*int64)(m))
}

// twoUnits spells a count of small units, sixty of which make a large one.
func twoUnits(count int64, large, small string) string {
	text := strconv.FormatInt(count/60, 10) + " " + large
	if rest := count % 60; rest != 0 {
		text += " " + strconv.FormatInt(rest, 10) + " " + small
	}
	return text
}
