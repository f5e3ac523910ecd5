package ingest

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/width"
)

// Locale settles what a file leaves open. With the zero Locale, a value that
// could be read two ways is an error.
type Locale struct {
	DateOrder DateOrder
	Decimal   Decimal
	Zone      *time.Location // of the times that name none; nil is UTC
}

// DateOrder says how to read 01/02/2027.
type DateOrder string

// The date orders.
const (
	DayFirst   DateOrder = "dmy"
	MonthFirst DateOrder = "mdy"
)

// Decimal names the mark before a fraction, and so says how to read 1,234.
type Decimal string

// The decimal marks.
const (
	DecimalPoint Decimal = "point"
	DecimalComma Decimal = "comma"
)

var (
	pointNumber = regexp.MustCompile(`^[-+]?(\d*|[1-9]\d{0,2}([,'’ \x{a0}\x{202f}]\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d+)?([eE][-+]?\d+)?$`)
	commaNumber = regexp.MustCompile(`^[-+]?(\d*|[1-9]\d{0,2}([.'’ \x{a0}\x{202f}]\d{3})+)(,\d+)?([eE][-+]?\d+)?$`)
)

// readings gives a number as read with a decimal point and with a decimal
// comma. A reading is nil if the text is not a number when read that way.
func readings(written string) (point, comma *float64) {
	written = width.Narrow.String(written)
	read := func(form *regexp.Regexp, mark rune) *float64 {
		if !form.MatchString(written) {
			return nil
		}
		plain := strings.Map(func(r rune) rune {
			switch {
			case r == mark:
				return '.'
			case strings.ContainsRune("0123456789+-eE", r):
				return r
			default:
				return -1
			}
		}, written)
		number, err := strconv.ParseFloat(plain, 64)
		if err != nil {
			return nil
		}
		return &number
	}
	return read(pointNumber, '.'), read(commaNumber, ',')
}

// decimalOf gives the mark that a number proves by itself, if any.
func decimalOf(written string) Decimal {
	switch point, comma := readings(written); {
	case point != nil && comma == nil:
		return DecimalPoint
	case comma != nil && point == nil:
		return DecimalComma
	default:
		return ""
	}
}

// number reads a number as people and spreadsheets write it.
func (l Locale) number(written string) (float64, error) {
	point, comma := readings(strings.TrimSpace(written))
	switch {
	case point == nil && comma == nil:
		return 0, invalid("%.40q is not a number", written)
	case point == nil || comma != nil && l.Decimal == DecimalComma:
		return *comma, nil
	case comma == nil || l.Decimal == DecimalPoint || *point == *comma:
		return *point, nil
	default:
		return 0, invalid("%q could be %v or %v: set the decimal mark to point or comma (--decimal)", written, *point, *comma)
	}
}

var roundedNumber = regexp.MustCompile(`^\d([.,]\d{1,8})?E\+\d\d$`)

// checkNotRounded refuses a time or an ID whose last digits are gone.
func checkNotRounded(written string) error {
	if roundedNumber.MatchString(written) {
		return invalid("%q is a long number that a spreadsheet has rounded: format the column as text and save it again", written)
	}
	return nil
}
