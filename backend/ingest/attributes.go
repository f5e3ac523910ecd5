package ingest

import (
	"math"
	"regexp"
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
	case value.Type == gjson.Number && math.Abs(value.Num) < 1<<53 && !losesZero(name, value.Raw): // a float64 rounds a longer id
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

var (
	// labelName matches the names of what looks like a number and is not: build 1.10, patch 2.0.
	labelName = regexp.MustCompile(`(?i)(^|[_. ])(id|ip|token)$|` +
		`(^|[_. ])(build|version|ver|release|patch|rev|revision|os|sdk)([_. ](n(o|r|um|umber)|code|name))?$`)
	// measureName matches the names of what is a number however it is written.
	measureName = regexp.MustCompile(
		`(?i)(^|[_. ])(ms|s|secs?|seconds|pct|percent|rate|ratio|loss|ping|rtt|latency|fps|[km]b|[km]bps)$`)
	endsInZero = regexp.MustCompile(`[.,]\d*[1-9]0+$`)
)

// losesZero reports whether making a number of the text could merge it with another value, as 1.10 with 1.1.
func losesZero(name, written string) bool {
	return strings.HasSuffix(written, "0") && strings.Contains(written, ".") &&
		(labelName.MatchString(name) || endsInZero.MatchString(written) && !measureName.MatchString(name))
}
