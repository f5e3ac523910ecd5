package ingest

import (
	"math"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// addAttributes adds every field of an object, under a prefix.
func (d *decoder) addAttributes(to *reconnect.Attributes, prefix string, object gjson.Result) error {
	return eachField(object, func(name string, value gjson.Result) error {
		return d.addAttribute(to, prefix+name, value)
	})
}

// addAttribute adds one value. An object becomes an attribute for each of its
// fields, as in "device.model", and a list is kept as its JSON text.
func (d *decoder) addAttribute(to *reconnect.Attributes, name string, value gjson.Result) (err error) {
	if len(name) > maxNameBytes {
		return invalid("an attribute's name is longer than the limit of %d bytes", maxNameBytes)
	}
	if value.IsObject() {
		return d.addAttributes(to, name+".", value)
	}
	if value.IsArray() {
		value = stringValue(value.Get("@ugly").Raw)
	}
	var attribute any
	switch {
	case value.IsBool():
		attribute = value.Bool()
	case namesToken(name) && !strings.HasPrefix(value.Str, redacted):
		var fingerprint string
		fingerprint, err = d.fingerprint(value)
		attribute = redacted + fingerprint
	case value.Type == gjson.Number && math.Abs(value.Num) < 1<<53: // a float64 would round a longer id
		attribute = value.Num
	default:
		attribute, err = text(value, maxAttributeBytes)
	}
	if err != nil || name == "" {
		return err
	}
	if *to == nil {
		*to = reconnect.Attributes{}
	}
	(*to)[strings.Clone(strings.ToValidUTF8(name, "\uFFFD"))] = attribute
	if len(*to) > maxAttributes {
		return invalid("past the limit of %d attributes", maxAttributes)
	}
	return nil
}

func namesToken(attribute string) bool {
	return strings.HasSuffix(strings.ToLower(attribute), "token")
}

func stringValue(text string) gjson.Result {
	return gjson.Result{Type: gjson.String, Str: text}
}

// attributeName gives the NAME of a field or column called "attributes.NAME".
func attributeName(field string) (string, bool) {
	return strings.CutPrefix(field, attributeColumn)
}
