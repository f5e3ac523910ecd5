// Package jsonstate compares and patches a game's own JSON states by value.
package jsonstate

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/wI2L/jsondiff"
)

const (
	maxPaths  = 1000    // in one finding
	maxCopied = 1 << 20 // bytes that a patch's copy operations may add to a state
)

// Differences lists where two states differ by value, as sorted JSON
// Pointers. It reports false if either is missing.
func Differences(want, got json.RawMessage, ignored []string) ([]string, bool) {
	if want == nil || got == nil {
		return nil, false
	}
	if bytes.Equal(want, got) {
		return nil, true
	}
	patch, err := jsondiff.CompareJSON(want, got, jsondiff.UnmarshalFunc(Decode), jsondiff.Ignores(ignored...))
	if err != nil {
		return nil, false
	}
	var paths []string
	for i, operation := range patch {
		// A list that grew is appended to at "/-", and one that shrank is cut again and
		// again at one index. Either way the list itself is what differs.
		path := operation.Path
		repeated := (i > 0 && patch[i-1].Path == path) || (i+1 < len(patch) && patch[i+1].Path == path)
		if repeated || strings.HasSuffix(path, "/-") {
			path = path[:max(strings.LastIndexByte(path, '/'), 0)]
		}
		if !UnderAny(path, ignored) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	paths = slices.Compact(paths)
	return paths[:min(len(paths), maxPaths)], true
}

// Patched applies RFC 6902 patches in turn, and gives nil if any does not apply.
func Patched(state json.RawMessage, patches []json.RawMessage) json.RawMessage {
	if state == nil || len(patches) == 0 {
		return state
	}
	var all jsonpatch.Patch
	for _, text := range patches {
		patch, err := jsonpatch.DecodePatch(text)
		if err != nil {
			return nil
		}
		all = append(all, patch...)
	}
	result, err := all.ApplyWithOptions(state, &jsonpatch.ApplyOptions{AccumulatedCopySizeLimit: maxCopied})
	if err != nil {
		return nil
	}
	return result
}

// Decode reads JSON into the *any at target, with one spelling for each number.
func Decode(state []byte, target any) error {
	decoder := json.NewDecoder(bytes.NewReader(state))
	decoder.UseNumber()
	if err := decoder.Decode(target); err != nil {
		return err
	}
	value := target.(*any)
	*value = respell(*value)
	return nil
}

func respell(value any) any {
	switch value := value.(type) {
	case map[string]any:
		for name, member := range value {
			value[name] = respell(member)
		}
	case []any:
		for i, element := range value {
			value[i] = respell(element)
		}
	case json.Number:
		return respellNumber(value)
	}
	return value
}

// respellNumber keeps every digit of an integer, which may be a 64-bit ID, and
// reads any other number as the double it stands for.
func respellNumber(number json.Number) json.Number {
	double, err := number.Float64()
	whole, fraction, _ := strings.Cut(string(number), ".")
	switch {
	case err != nil:
		return number
	case double == 0:
		return "0"
	case strings.Trim(fraction, "0") == "" && !strings.ContainsAny(whole, "eE"):
		return json.Number(whole)
	default:
		return json.Number(strconv.FormatFloat(double, 'f', -1, 64))
	}
}

// Under reports whether a JSON Pointer is at or below another.
func Under(path, parent string) bool {
	rest, found := strings.CutPrefix(path, parent)
	return found && (rest == "" || rest[0] == '/')
}

// UnderAny reports whether a JSON Pointer is at or below any of some others.
func UnderAny(path string, parents []string) bool {
	return slices.ContainsFunc(parents, func(parent string) bool { return Under(path, parent) })
}

// Where names the first few paths for the end of a sentence, as in ", at /score".
func Where(paths []string) string {
	const few = 3
	switch {
	case len(paths) == 0 || paths[0] == "":
		return ""
	case len(paths) > few:
		return fmt.Sprintf(", at %s and %d more", strings.Join(paths[:few], ", "), len(paths)-few)
	default:
		return ", at " + strings.Join(paths, ", ")
	}
}
