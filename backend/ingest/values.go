package ingest

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"
	"golang.org/x/text/width"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// decoder reads the values of one report, or of one batch of events. A CSV cell
// reaches it as a JSON string, so both formats are read by the same rules.
type decoder struct {
	locale  Locale
	inFile  bool     // the values are a file's, not a sender's
	secrets []string // every token secret met so far
}

// eachField visits the fields of an object that hold something, and puts the
// field's name in front of an error.
func eachField(object gjson.Result, visit func(name string, value gjson.Result) error) (err error) {
	if object = unquoted(object); !object.IsObject() {
		return invalid("expected an object, not %s", typeOf(object))
	}
	object.ForEach(func(key, value gjson.Result) bool {
		if value.Type == gjson.Null || value.Raw == `""` {
			return true
		}
		if err = visit(key.Str, value); err != nil {
			err = fmt.Errorf("%.64s: %w", key.Str, err)
		}
		return err == nil
	})
	return err
}

// unquoted opens JSON that travels inside a string, as it must in a CSV cell or
// past an SDK that flattens deep objects.
func unquoted(value gjson.Result) gjson.Result {
	if value.Type == gjson.String {
		if wrapper, err := parseObject(`{"in":`+value.Str+`}`, MaxReportBytes); err == nil {
			return wrapper.Get("in")
		}
	}
	return value
}

// typeOf describes a value without quoting it, as it may be a secret.
func typeOf(value gjson.Result) string {
	switch {
	case value.IsObject():
		return "an object"
	case value.IsArray():
		return "a list"
	case value.Type == gjson.String:
		return "text"
	case value.Type == gjson.Number:
		return "a number"
	default:
		return value.Raw
	}
}

// snakeCase gives one spelling to "Gap (ms)", "gapMs" and "GAP_MS".
func snakeCase(name string) string {
	if !strings.ContainsFunc(name, func(r rune) bool { return (r < 'a' || r > 'z') && r != '_' }) {
		return name
	}
	var words strings.Builder
	var previous rune
	for _, r := range width.Fold.String(strings.TrimSuffix(name, ".")) {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			words.WriteByte(' ')
		}
		if previous = r; !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && r != '.' {
			r = ' '
		}
		words.WriteRune(unicode.ToLower(r))
	}
	return strings.Join(strings.Fields(words.String()), "_")
}

// text reads a scalar. The result is a copy, so that keeping it does not keep
// the whole input in memory.
func text(value gjson.Result, limit int) (string, error) {
	written := value.Raw
	switch value.Type {
	case gjson.JSON:
		return "", invalid("expected text, not %s", typeOf(value))
	case gjson.String:
		written = value.Str
	}
	if len(written) > limit {
		return "", invalid("longer than the limit of %d bytes", limit)
	}
	return strings.Clone(strings.ToValidUTF8(written, "\uFFFD")), nil
}

func identifier(value gjson.Result) (string, error) {
	return text(value, maxNameBytes)
}

// oneOf reads a word of a closed list, in any letter case.
func oneOf[Word ~string](value gjson.Result, words ...Word) (Word, error) {
	if i := slices.Index(words, Word(snakeCase(value.String()))); i >= 0 {
		return words[i], nil
	}
	names := make([]string, len(words))
	for i, word := range words {
		names[i] = string(word)
	}
	return "", invalid("%.40q is not one of %s", value.String(), strings.Join(names, ", "))
}

// reason respells a known reason and keeps any other word as given.
func reason(value gjson.Result) (reconnect.Reason, error) {
	given, err := identifier(value)
	if known := reconnect.Reason(snakeCase(given)); slices.Contains(reconnect.Reasons, known) {
		return known, err
	}
	return reconnect.Reason(given), err
}

func flag(value gjson.Result) (bool, error) {
	switch strings.ToLower(value.String()) {
	case "true", "yes", "1":
		return true, nil
	case "false", "no", "0":
		return false, nil
	default:
		return false, invalid("%.40q is neither true nor false", value.String())
	}
}

// whole reads a count that is not negative, rounding any fraction.
func (d *decoder) whole(value gjson.Result, limit int64) (int64, error) {
	number := value.Num
	if value.Type != gjson.Number {
		var err error
		if number, err = d.locale.number(value.String()); err != nil {
			return 0, err
		}
	}
	if number < 0 || number > float64(limit) {
		return 0, invalid("%s is not between 0 and %d", strconv.FormatFloat(number, 'g', -1, 64), limit)
	}
	return int64(math.Round(number)), nil
}

func (d *decoder) count(value gjson.Result) (int, error) {
	number, err := d.whole(value, math.MaxInt32)
	return int(number), err
}

// millis reads milliseconds, or a duration with its unit such as "30s".
func (d *decoder) millis(value gjson.Result) (reconnect.Millis, error) {
	const longest = 10 * 365 * 24 * time.Hour
	if typed, err := time.ParseDuration(strings.ReplaceAll(value.Str, " ", "")); err == nil && typed >= 0 && typed <= longest {
		return reconnect.MillisOf(typed), nil
	}
	number, err := d.whole(value, longest.Milliseconds())
	return reconnect.Millis(number), err
}

// grace reads a grace period, which may be "forever".
func (d *decoder) grace(value gjson.Result) (reconnect.Millis, error) {
	if reconnect.MeansForever(value.Str) {
		return reconnect.Forever, nil
	}
	return d.millis(value)
}

// known marks a figure as given, which a zero alone would not.
func known[T any](figure T, err error) (*T, error) {
	if err != nil {
		return nil, err
	}
	return &figure, nil
}

// list reads at most limit items, and puts an item's position in front of its error.
func list[T any](value gjson.Result, limit int, read func(gjson.Result) (T, error)) (items []T, err error) {
	if value = unquoted(value); !value.IsArray() {
		return nil, invalid("expected a list, not %s", typeOf(value))
	}
	// The elements are counted first, since an Event is costly to move.
	elements := make([]gjson.Result, 0, 16)
	value.ForEach(func(_, element gjson.Result) bool {
		elements = append(elements, element)
		return len(elements) <= limit
	})
	if len(elements) > limit {
		return nil, invalid("longer than the limit of %d items", limit)
	}
	items = slices.Grow(items, len(elements))
	for i, element := range elements {
		item, err := read(element)
		if err != nil {
			return nil, fmt.Errorf("item %d: %w", i+1, err)
		}
		items = append(items, item)
	}
	return items, nil
}

// document copies a game's own JSON, such as a state, without its white space.
func document(value gjson.Result) json.RawMessage {
	return pretty.Ugly([]byte(strings.ToValidUTF8(value.Raw, "\uFFFD")))
}
