package reconnect

import (
	"strconv"
	"strings"
	"time"
)

// Millis is a duration in whole milliseconds, the unit of every *_ms field.
type Millis int64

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

// twoUnits spells a count of small units, sixty of which make a large one.
func twoUnits(count int64, large, small string) string {
	text := strconv.FormatInt(count/60, 10) + " " + large
	if rest := count % 60; rest != 0 {
		text += " " + strconv.FormatInt(rest, 10) + " " + small
	}
	return text
}
