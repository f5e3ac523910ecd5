package protocol

import (
	"bytes"
	"encoding/base64"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// PlayerByForms is how a PlayerBy is written, for help texts.
const PlayerByForms = "query:NAME, header:NAME, cookie:NAME, json:PATH, jwt:CLAIM or text:PATTERN"

// longestName lets a UUID through, and no signed token.
const longestName = 40

var (
	// nameField matches the fields that hold a name, and not what could be a credential.
	nameField = regexp.MustCompile(
		`(?i)(player|user|name|nick|device|account|client)([-_.]?id)?$|(^|\.)(u?id|sub|usn)$|nameidentifier$`)
	seatNumber = regexp.MustCompile(`^\d{1,2}$`)
	// A JWT's first two parts are JSON objects in base64. Its signature is never looked at.
	jwtClaims = regexp.MustCompile(`eyJ[\w-]+\.(eyJ[\w-]+)\.`)
)

// PlayerBy says where a client's traffic names its player. The tap applies it to
// every protocol, so a Reader need not. The zero value names nobody.
type PlayerBy struct {
	place, field string
	pattern      *regexp.Regexp
}

// ParsePlayerBy reads one of PlayerByForms, or nothing.
func ParsePlayerBy(text string) (PlayerBy, error) {
	if text == "" {
		return PlayerBy{}, nil
	}
	place, field, _ := strings.Cut(text, ":")
	by := PlayerBy{place: strings.ToLower(strings.TrimSpace(place)), field: strings.TrimSpace(field)}
	if by.field == "" || !slices.Contains([]string{"query", "header", "cookie", "json", "jwt", "text"}, by.place) {
		return PlayerBy{}, invalid("name the player by %s, not %q", PlayerByForms, text)
	}
	if by.place == "text" {
		var err error
		if by.pattern, err = regexp.Compile(field); err != nil || by.pattern.NumSubexp() != 1 {
			return PlayerBy{}, invalid(`text: takes a regular expression with one group, such as text:HELLO (?P<player>\S+)`)
		}
	}
	return by, nil
}

func (by PlayerBy) String() string {
	if by.place == "" {
		return ""
	}
	return by.place + ":" + by.field
}

// InRequest reports whether only an HTTP request's head can hold the name.
func (by PlayerBy) InRequest() bool {
	return by.place == "query" || by.place == "header" || by.place == "cookie"
}

// Name gives the player whom a client's message names, or "". A value that could
// be a secret comes back as its fingerprint.
func (by PlayerBy) Name(m Message, reader Reader) string {
	switch {
	case by.place == "json":
		return inDocuments(documents(m, reader), by.field)
	case by.place == "jwt":
		return inDocuments(claims(m), by.field)
	case by.place == "text":
		if found := by.pattern.FindSubmatch(m.Data); found != nil {
			return shown(by.pattern.SubexpNames()[1], string(found[1]))
		}
	case m.Kind != Request:
	case by.place == "query":
		return shown(by.field, m.Request.URL.Query().Get(by.field))
	case by.place == "header":
		return shown(by.field, m.Request.Header.Get(by.field))
	case by.place == "cookie":
		if cookie, err := m.Request.Cookie(by.field); err == nil {
			return shown(by.field, cookie.Value)
		}
	}
	return ""
}

// inDocuments reads paths joined by "+" from the first document that has them
// all, for games whose seats are numbered within a match.
func inDocuments(documents [][]byte, paths string) string {
	for _, document := range documents {
		var parts []string
		for path := range strings.SplitSeq(paths, "+") {
			value := gjson.GetBytes(document, path)
			if value.Type == gjson.Number && value.Index+len(value.Raw) == len(document) {
				value = gjson.Result{} // the document is cut short, so more digits may follow
			}
			parts = append(parts, shown(path, value.String()))
		}
		if !slices.Contains(parts, "") {
			return strings.Join(parts, "/")
		}
	}
	return ""
}

func shown(field, value string) string {
	if len(value) <= longestName && nameField.MatchString(field) || seatNumber.MatchString(value) {
		return value
	}
	return TokenOf(value).Fingerprint
}

// documents gives the JSON in a client's message. Games put a length, a type or a
// transport's header before it, so it starts at the first brace of each line.
func documents(m Message, reader Reader) [][]byte {
	if decoder, ok := reader.(Decoder); ok {
		return decoder.Decode(m)
	}
	if gjson.ValidBytes(m.Data) {
		return [][]byte{m.Data}
	}
	var found [][]byte
	for line := range bytes.Lines(m.Data) {
		if start := bytes.Index(line, []byte(`{"`)); start >= 0 {
			found = append(found, line[start:])
		}
	}
	return found
}

// claims gives the claims of each JWT in a client's message, wherever it stands.
func claims(m Message) [][]byte {
	texts := [][]byte{m.Data}
	if m.Kind == Request {
		texts = append(texts, headOf(m.Request))
	}
	var found [][]byte
	for _, text := range texts {
		for _, token := range jwtClaims.FindAllSubmatch(text, -1) {
			if decoded, err := base64.RawURLEncoding.AppendDecode(nil, token[1]); err == nil {
				found = append(found, decoded)
			}
		}
	}
	return found
}

func headOf(r *http.Request) []byte {
	head := bytes.NewBufferString(r.URL.RequestURI() + "\n")
	_ = r.Header.Write(head) // a buffer takes anything
	return head.Bytes()
}
