package wire

import (
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// LongestName is in bytes.
const LongestName = 64

const maxAttributes = 16

// Caller is what a client says of itself in the socket's URL, as in
// ?player=ana&match=m-1&platform=web. A token never travels there.
type Caller struct {
	Player     string
	Match      string               // the match to join; empty for any
	Attributes reconnect.Attributes // every other parameter
}

// ParseCaller reads a URL's query.
func ParseCaller(query url.Values) (Caller, error) {
	caller := Caller{Player: strings.Clone(query.Get("player")), Match: query.Get("match")} // a session should not keep its request line
	if caller.Player == "" {
		return Caller{}, reconnect.Errorf(reconnect.ErrInvalid, "name the player in the URL, as in ?player=ana")
	}
	for name := range query {
		value := query.Get(name)
		if !IsName(name) || value != "" && !IsName(value) {
			return Caller{}, reconnect.Errorf(reconnect.ErrInvalid, "each name and value in the URL must be text of at most %d bytes", LongestName)
		}
		if name == "player" || name == "match" {
			continue
		}
		if caller.Attributes == nil {
			caller.Attributes = reconnect.Attributes{}
		}
		caller.Attributes[name] = value
	}
	if len(caller.Attributes) > maxAttributes {
		return Caller{}, reconnect.Errorf(reconnect.ErrInvalid, "a player has at most %d attributes", maxAttributes)
	}
	return caller, nil
}

// IsName reports whether text can name a player, a match or an attribute.
func IsName(text string) bool {
	return text != "" && len(text) <= LongestName && utf8.ValidString(text) && !strings.ContainsFunc(text, unicode.IsControl)
}

// AddTo writes the caller into a query, leaving alone what that already says.
func (c Caller) AddTo(query url.Values) {
	add := func(name, value string) {
		if value != "" && !query.Has(name) {
			query.Set(name, value)
		}
	}
	add("player", c.Player)
	add("match", c.Match)
	for name := range c.Attributes {
		add(name, c.Attributes.Text(name))
	}
}
