package ingest

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// moment reads a time. One that names no zone is in the locale's.
func (d *decoder) moment(value gjson.Result) (time.Time, error) {
	at, err := d.locale.moment(strings.TrimSpace(value.String()))
	if err != nil || at.IsZero() {
		return time.Time{}, err
	}
	if at = at.UTC(); at.Year() < 1970 || at.Year() > 2200 {
		return time.Time{}, invalid("%.40q is not between the years 1970 and 2200", value.String())
	}
	return at, nil
}

func (l Locale) moment(written string) (time.Time, error) {
	if strings.Contains(written, "T") {
		if at, err := time.Parse(time.RFC3339, written); err == nil {
			return at, nil
		}
	}
	if number, err := strconv.ParseFloat(written, 64); err == nil {
		return l.unixTime(number, written)
	}
	if at, err := l.typedTime(written); err != nil || !at.IsZero() {
		return at, err
	}
	if number, err := l.number(written); err == nil {
		return l.unixTime(number, written)
	}
	return time.Time{}, notATime(written)
}

func notATime(written string) error {
	return invalid("%.40q is not a time: write it as 2027-01-02T10:00:00Z, or in Unix seconds or milliseconds", written)
}

// unixTime tells the unit from the size, which is sound from 1973 on.
func (l Locale) unixTime(number float64, written string) (time.Time, error) {
	if err := checkNotRounded(written); err != nil {
		return time.Time{}, err
	}
	// As milliseconds, 202701021000 would be in 1976.
	if compact := "20060102150405"; strings.HasPrefix(written, "20") && slices.Contains([]int{8, 12, 14}, len(written)) {
		if at, err := time.Parse(compact[:len(written)], written); err == nil {
			return l.place(at), nil
		}
	}
	for _, microseconds := range []float64{1e6, 1e3, 1, 1e-3} {
		if since := number * microseconds; since >= 1e14 && since < 1e17 {
			return time.UnixMicro(int64(math.Round(since))), nil
		}
	}
	return time.Time{}, notATime(written)
}

var (
	clockAndZone = regexp.MustCompile(`(?i)^(.*?)(?:,? +(?:at )?|T)(\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?)[ \x{202f}]?([AP]M)? ?(Z|UTC|GMT)?(?:([-+]\d\d(?::?\d\d)?)(?: UTC| \(.*\))?)?$`)
	numericDate  = regexp.MustCompile(`^(\d\d?)([-/.])(\d\d?)[-/.](\d{4}|\d\d)\b`)
	weekday      = regexp.MustCompile(`(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? `)
)

// typedTime reads a date, with or without a time of day, as people and
// spreadsheets write it. It gives the zero time if the text is no such thing.
func (l Locale) typedTime(written string) (time.Time, error) {
	date, clock, clockLayout := written, "", ""
	if parts := clockAndZone.FindStringSubmatch(written); parts != nil {
		date = parts[1]
		clock, clockLayout = spellClock(parts[2], parts[3], parts[5])
		if parts[4]+parts[5] != "" {
			l.Zone = nil
		}
	}
	layouts := []string{"2006 1 2", "2 Jan 2006", "2 January 2006", "2 Jan 06", "Jan 2 2006", "January 2 2006"}
	if numericDate.MatchString(date) {
		order := dateOrderOf(date)
		if l.DateOrder != "" {
			order = l.DateOrder
		}
		if parts := numericDate.FindStringSubmatch(date); order == "" && parts[1] != parts[3] {
			return time.Time{}, invalid("%q could have the day or the month first: set the date order to dmy or mdy (--date-order)", written)
		}
		layouts = []string{"2 1 2006", "2 1 06"}
		if order == MonthFirst {
			layouts = []string{"1 2 2006", "1 2 06"}
		}
	}
	words := strings.FieldsFunc(weekday.ReplaceAllString(date, ""), func(r rune) bool { return strings.ContainsRune("-/., ", r) })
	for _, layout := range layouts {
		if at, err := time.Parse(layout+clockLayout, strings.Join(words, " ")+clock); err == nil {
			return l.place(at), nil
		}
	}
	return time.Time{}, nil
}

// spellClock puts a time of day into one form, and gives the layout of that form.
func spellClock(clock, half, offset string) (spelled, layout string) {
	if strings.Count(clock, ":") == 1 {
		clock += ":00"
	}
	offset = strings.ReplaceAll(offset, ":", "")
	offset += "+0000"[len(offset):]
	if half != "" {
		return " " + clock + strings.ToUpper(half) + offset, " 3:04:05PM-0700"
	}
	return " " + clock + offset, " 15:04:05-0700"
}

// dateOrderOf gives the order that a date proves by itself, if any.
func dateOrderOf(date string) DateOrder {
	parts := numericDate.FindStringSubmatch(date)
	if parts == nil {
		return ""
	}
	aboveTwelve := func(digits string) bool { return len(digits) == 2 && digits > "12" }
	switch {
	case aboveTwelve(parts[3]):
		return MonthFirst
	case aboveTwelve(parts[1]), parts[2] == ".": // no country puts the month first with dots
		return DayFirst
	default:
		return ""
	}
}
