package protocol

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// How far into a message fields are listed.
const (
	deepestField = 4
	listedItems  = 4 // of an array
)

// fieldName matches what a programmer calls a field, and not an id or a token that serves as a key.
var fieldName = regexp.MustCompile(`^[A-Za-z_]([a-z_-]|[A-Z][a-z]|ID|-[A-Z]){0,23}\d?$`)

// Fields lists the places in a client's message that could name its player, as
// PlayerBy writes them. It gives the names of fields, and never what they hold.
func Fields(m Message, reader Reader) (fields []string) {
	add := func(place, name string) {
		if fieldName.MatchString(name) {
			fields = append(fields, place+":"+name)
		}
	}
	if m.Kind == Request {
		for name, values := range m.Request.URL.Query() {
			if values[0] != "" { // or else the name may be the value
				add("query", name)
			}
		}
		for name := range m.Request.Header {
			if strings.HasPrefix(name, "X-") && !strings.HasPrefix(name, "X-Forwarded-") || nameField.MatchString(name) {
				add("header", name)
			}
		}
		for _, cookie := range m.Request.Cookies() {
			if cookie.Value != "" {
				add("cookie", cookie.Name)
			}
		}
	}
	for _, document := range documents(m, reader) {
		fields = appendPaths(fields, "json:", gjson.ParseBytes(document), 0)
	}
	for _, document := range claims(m) {
		fields = appendPaths(fields, "jwt:", gjson.ParseBytes(document), 0)
	}
	return fields
}

// LooksLikeName reports whether one of Fields is called what a player's name usually is.
func LooksLikeName(field string) bool {
	_, name, _ := strings.Cut(field, ":")
	return nameField.MatchString(name)
}

// appendPaths adds the path of each string and number under a value.
func appendPaths(paths []string, prefix string, value gjson.Result, depth int) []string {
	if value.Type != gjson.JSON || depth == deepestField {
		return paths
	}
	value.ForEach(func(key, item gjson.Result) bool {
		name := key.Str
		if value.IsArray() {
			name = strconv.Itoa(int(key.Num))
		} else if !fieldName.MatchString(name) {
			return true
		}
		if item.Type == gjson.String || item.Type == gjson.Number {
			paths = append(paths, prefix+name)
		}
		paths = appendPaths(paths, prefix+name+".", item, depth+1)
		return !value.IsArray() || key.Num+1 < listedItems
	})
	return paths
}
