package format

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/rejoin-console/rejoin/backend/ingest"
)

// condition is one entry of a rule's "when": a test of the value at a path of a JSON object.
type condition struct {
	path    string
	oneOf   []string // the value, as text, is one of these
	numeric bool     // one of them is a number, which has other spellings such as 1e2
	pattern *pattern // or it matches this
	exists  bool     // or else it is there, or is not
}

func compileCondition(path string, written any) (c condition, err error) {
	c.path = path
	switch written := written.(type) {
	case nil:
	case []any:
		for _, choice := range written {
			c.oneOf = append(c.oneOf, fmt.Sprint(choice))
		}
	case map[string]any:
		expression, isMatch := written["match"].(string)
		exists, isExists := written["exists"].(bool)
		switch {
		case len(written) == 1 && isMatch:
			c.pattern, err = compilePattern(expression)
		case len(written) == 1 && isExists:
			c.exists = exists
		default:
			err = errors.New("expected a value, a list, {match: ...} or {exists: true}; a field inside another is written a.b")
		}
	default:
		c.oneOf = []string{fmt.Sprint(written)}
	}
	c.numeric = slices.ContainsFunc(c.oneOf, func(value string) bool {
		_, err := strconv.ParseFloat(value, 64)
		return err == nil
	})
	return c, err
}

// mayHold reports false if a message with no escapes in it has none of the condition's values.
func (c condition) mayHold(message []byte) bool {
	return c.oneOf == nil || c.numeric ||
		slices.ContainsFunc(c.oneOf, func(value string) bool { return bytes.Contains(message, []byte(value)) })
}

// holds tests an object, and appends the fields that a pattern finds.
func (c condition) holds(object string, fields []ingest.Field) ([]ingest.Field, bool) {
	if object == "" {
		return fields, false
	}
	value := gjson.Get(object, c.path)
	switch {
	case value.Type == gjson.Null:
		return fields, c.pattern == nil && c.oneOf == nil && !c.exists
	case c.pattern != nil:
		return c.pattern.find(value.String(), fields)
	case c.oneOf != nil:
		return fields, slices.Contains(c.oneOf, value.String())
	default:
		return fields, c.exists
	}
}
