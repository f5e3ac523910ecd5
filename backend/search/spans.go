package search

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"
)

const day = 24 * time.Hour

var (
	errBackwards  = errors.New("the range ends before it starts")
	errComparison = errors.New("compare with <, <=, > or >=")
)

// span is a range of numbers that includes both ends. Times and durations are in milliseconds.
type span struct{ from, to float64 }

func everything() span { return span{math.Inf(-1), math.Inf(1)} }

func (s span) earlier() span { return span{math.Inf(-1), math.Nextafter(s.from, math.Inf(-1))} }
func (s span) later() span   { return span{math.Nextafter(s.to, math.Inf(1)), math.Inf(1)} }
func (s span) upTo() span    { return span{math.Inf(-1), s.to} }
func (s span) onward() span  { return span{s.from, math.Inf(1)} }

// Covers says whether a number falls in one of the spans.
func (c Clause) Covers(n float64) bool { return c.Overlaps(n, n) }

// Overlaps says whether one of the spans has any number from low to high.
func (c Clause) Overlaps(low, high float64) bool {
	for _, s := range c.spans {
		if s.from <= high && low <= s.to {
			return true
		}
	}
	return false
}

func isRange(text string) bool {
	return strings.Contains(text, "..") || strings.HasPrefix(text, "<") || strings.HasPrefix(text, ">")
}

// parseSpan reads a, a..b, a.., ..b, <a, <=a, >a or >=a. A single point is a span
// too, since a date lasts a day.
func (f Field) parseSpan(v Value, now time.Time) (span, error) {
	point := func(text string) (span, error) {
		switch {
		case text == "":
			return everything(), nil
		case f.Type == TimeField:
			return parsePeriod(text, now)
		case f.Type == DurationField:
			return parseMillis(text)
		default:
			return parseNumber(text)
		}
	}
	if low, high, ok := strings.Cut(v.Text, ".."); ok {
		if f.Type == DurationField && (lacksUnit(low, high) || lacksUnit(high, low)) {
			return span{}, errors.New("give both ends a unit, as in 30s..35s")
		}
		from, fromErr := point(low)
		to, toErr := point(high)
		if err := cmp.Or(fromErr, toErr); err != nil || from.from <= to.to {
			return span{from.from, to.to}, err
		}
		return span{}, errBackwards
	}
	text := strings.TrimLeft(v.Text, "<>=")
	comparison := strings.TrimSuffix(v.Text, text)
	if text == "" && !v.IsAny() {
		return span{}, errors.New("a value is missing")
	}
	s, err := point(text)
	switch {
	case comparison == "<", comparison == "" && f.Name == "before":
		return s.earlier(), err
	case comparison == ">=", comparison == "" && f.Name == "since":
		return s.onward(), err
	case comparison == "<=":
		return s.upTo(), err
	case comparison == ">":
		return s.later(), err
	case comparison == "":
		return s, err
	default:
		return span{}, errComparison
	}
}

// lacksUnit is true of the 30 in 30..35s, which is unlikely to mean milliseconds.
func lacksUnit(end, other string) bool {
	n, err := strconv.ParseFloat(end, 64)
	return err == nil && n != 0 && strings.ContainsFunc(other, unicode.IsLetter)
}

// couldBeSeconds is true of bare numbers that are all under 1000, as in 30..35.
func couldBeSeconds(text string) bool {
	largest := 0.0
	for end := range strings.SplitSeq(strings.TrimLeft(text, "<>="), "..") {
		n, err := strconv.ParseFloat(cmp.Or(end, "0"), 64)
		if err != nil {
			return false
		}
		largest = max(largest, n)
	}
	return 0 < largest && largest < 1000
}

func parseNumber(text string) (span, error) {
	n, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(n) {
		return span{}, fmt.Errorf("%q is not a number; to match it as text, put the value in quotation marks", text)
	}
	return span{n, n}, nil
}

// parseMillis reads a duration, or a bare number of milliseconds.
func parseMillis(text string) (span, error) {
	if s, err := parseNumber(text); err == nil {
		return s, nil
	}
	d, ok := parseDuration(text)
	if !ok {
		return span{}, fmt.Errorf("%q is not a duration such as 250ms, 30s or 2m", text)
	}
	ms := float64(d) / float64(time.Millisecond)
	return span{ms, ms}, nil
}

// parseDuration adds whole days to what Go reads.
func parseDuration(text string) (time.Duration, bool) {
	if count, ok := strings.CutSuffix(text, "d"); ok {
		days, err := strconv.ParseUint(count, 10, 16)
		return time.Duration(days) * day, err == nil
	}
	d, err := time.ParseDuration(text)
	return d, err == nil
}

// parsePeriod reads a time as all of the day, minute or second that it names, in the zone of now.
func parsePeriod(text string, now time.Time) (span, error) {
	period := func(start time.Time, length time.Duration) (span, error) {
		return span{float64(start.UnixMilli()), float64(start.Add(length).UnixMilli() - 1)}, nil
	}
	if ago, ok := parseDuration(text); ok {
		return period(now.Add(-ago.Abs()), time.Millisecond)
	}
	for layout, length := range map[string]time.Duration{
		time.DateOnly: day, "2006-01-02T15:04": time.Minute, "2006-01-02T15:04Z07:00": time.Minute,
		"2006-01-02T15:04:05": time.Second, time.RFC3339: time.Second,
	} {
		if start, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			if start.Nanosecond() != 0 {
				length = time.Millisecond
			}
			if length == day { // which is an hour off when the clocks change
				length = start.AddDate(0, 0, 1).Sub(start)
			}
			return period(start, length)
		}
	}
	return span{}, fmt.Errorf("%q is not a time such as 2027-01-02 or 2027-01-02T10:30, nor an age such as 24h or 7d", text)
}
