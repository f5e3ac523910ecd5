package ingest

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/gjson"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// recentTokens is how many tokens a RecentTokens knows at the least.
const recentTokens = 200_000

// RecentTokens remembers the fingerprints of the tokens in earlier batches. The
// zero value is ready to use, and it is safe for concurrent use.
type RecentTokens struct {
	mu           sync.RWMutex
	newer, older map[uint64]struct{}
}

// Note remembers a token.
func (r *RecentTokens) Note(fingerprint string) {
	if fingerprint == "" {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.newer == nil || len(r.newer) == recentTokens {
		r.newer, r.older = map[uint64]struct{}{}, r.newer
	}
	r.newer[xxhash.Sum64String(fingerprint)] = struct{}{}
}

// Scrub notes the tokens of some events, and replaces their copies of any recent token.
func (r *RecentTokens) Scrub(events []reconnect.Event) {
	for i := range events {
		r.Note(events[i].Token.Fingerprint)
	}
	r.mu.RLock()
	defer r.mu.RUnlock()
	for i := 0; i < len(events) && r.newer != nil; i++ {
		ScrubKnown(&events[i], r.has)
	}
}

func (r *RecentTokens) has(fingerprint string) bool {
	key := xxhash.Sum64String(fingerprint)
	_, newer := r.newer[key]
	_, older := r.older[key]
	return newer || older
}

// ScrubKnown replaces an event's copies of tokens of which only the fingerprints are
// known, and reports whether it had any. It finds those that are a value or a word of one.
func ScrubKnown(event *reconnect.Event, known func(fingerprint string) bool) bool {
	search := tokenSearch{known: known}
	search.text(event.What)
	for name, value := range event.Attributes {
		text, _ := value.(string)
		search.text(name)
		search.text(text)
	}
	for _, document := range []json.RawMessage{event.State, event.LiveState, event.Patch} {
		search.value(gjson.ParseBytes(document))
	}
	if len(search.found) > 0 {
		newScrubber(search.found).contents(event)
	}
	return len(search.found) > 0
}

type tokenSearch struct {
	known func(fingerprint string) bool
	found []string
}

func (s *tokenSearch) value(value gjson.Result) {
	switch value.Type {
	case gjson.String:
		s.text(value.Str)
	case gjson.Number:
		s.try(value.Raw)
	case gjson.JSON:
		value.ForEach(func(key, item gjson.Result) bool {
			s.text(key.Str)
			s.value(item)
			return true
		})
	}
}

// text tries a text whole, and then its words. A token may hold / + : and =, so a
// word is tried with them, as the value of name=token or name:token, and cut at each.
func (s *tokenSearch) text(text string) {
	if len(text) < minSecretBytes || s.try(text) || !strings.ContainsFunc(text, endsPlainWord) {
		return
	}
	for word := range strings.FieldsFuncSeq(text, endsWord) {
		_, afterName, _ := strings.Cut(word, "=")
		_, afterColon, _ := strings.Cut(word, ":")
		unescaped, _ := url.QueryUnescape(afterName)
		if !slices.ContainsFunc([]string{word, strings.TrimRight(word, "."), afterName, afterColon, unescaped}, s.try) {
			for part := range strings.FieldsFuncSeq(word, endsPlainWord) {
				s.try(part)
			}
		}
	}
}

func endsWord(r rune) bool { return endsPlainWord(r) && !strings.ContainsRune("/+:=%", r) }

func endsPlainWord(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.~", r)
}

func (s *tokenSearch) try(word string) bool {
	if len(word) < minSecretBytes || len(word) > maxTokenBytes || !s.known(reconnect.Fingerprint(word)) {
		return false
	}
	s.found = append(s.found, word)
	return true
}
