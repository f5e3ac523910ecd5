package reconnect

import (
	"slices"
	"strconv"
)

// Attributes are a sender's own facts about a player or a drop, such as
// platform or ping. Each value is a string, a float64 or a bool. A map is never
// changed once it is in an event, so holders may share it.
type Attributes map[string]any

// SortedNames lists the names, in a buffer if they fit.
func (a Attributes) SortedNames(buffer []string) []string {
	names := buffer[:0]
	for name := range a {
		names = append(names, name)
	}
	slices.Sort(names)
	return names
}

// Text is the attribute as people type it in a filter, or "" if it is absent.
func (a Attributes) Text(name string) string {
	switch value := a[name].(type) {
	case string:
		return value
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case bool:
		return strconv.FormatBool(value)
	default:
		return ""
	}
}

// The attributes that Rejoin itself acts on. Each is true or absent.
const (
	CrashAttribute     = "crash"     // the report is of a program's crash, not of a player's drop
	UnrelatedAttribute = "unrelated" // an error that shows no link to a reconnect; its issue opens as ignored
)
