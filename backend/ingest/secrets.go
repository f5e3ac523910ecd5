package ingest

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

const (
	// redacted, followed by a fingerprint, stands where a secret stood in text.
	redacted = "token:"
	// A shorter secret is not searched for: it would match ordinary words and numbers.
	minSecretBytes = 6
)

// token reads {"value": ...}, {"fingerprint": ...} or a bare secret.
func (d *decoder) token(value gjson.Result) (token reconnect.Token, err error) {
	if !value.IsObject() {
		token.Fingerprint, err = d.fingerprint(value)
		return token, err
	}
	var given string
	err = eachField(value, func(name string, value gjson.Result) (err error) {
		switch snakeCase(name) {
		case "value":
			token.Fingerprint, err = d.fingerprint(value)
		case "fingerprint":
			given, err = d.givenFingerprint(value)
		case "issued_at":
			token.IssuedAt, err = d.moment(value)
		case "expires_at":
			token.ExpiresAt, err = d.moment(value)
		}
		return err
	})
	token.Fingerprint = cmp.Or(token.Fingerprint, given)
	return token, err
}

// fingerprint hashes a secret, and notes it so that its copies can be found.
func (d *decoder) fingerprint(value gjson.Result) (string, error) {
	secret, err := text(value, maxTokenBytes)
	if len(secret) >= minSecretBytes {
		d.secrets = append(d.secrets, secret)
	}
	return reconnect.Fingerprint(secret), err
}

// givenFingerprint takes a fingerprint or a whole SHA-256. Anything else may be
// the secret in the wrong field, and is treated as one.
func (d *decoder) givenFingerprint(value gjson.Result) (string, error) {
	if sum, err := hex.DecodeString(value.Str); err == nil && (len(sum) == 8 || len(sum) == 32) {
		return hex.EncodeToString(sum[:8]), nil
	}
	return d.fingerprint(value)
}

// scrubber replaces copies of secrets with their fingerprints.
type scrubber struct {
	replacer *strings.Replacer
	scratch  *bytes.Buffer
}

func newScrubber(secrets []string) scrubber {
	// Longest first, so that a secret which begins with another goes whole.
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	var pairs []string
	for _, secret := range slices.Compact(secrets) {
		standIn := redacted + reconnect.Fingerprint(secret)
		pairs = append(pairs, secret, standIn)
		if inURL := url.QueryEscape(secret); inURL != secret {
			pairs = append(pairs, inURL, standIn)
		}
	}
	return scrubber{strings.NewReplacer(pairs...), new(bytes.Buffer)}
}

// replace makes no copy of a text that holds no secret.
func (s scrubber) replace(text string) string {
	if len(text) < minSecretBytes {
		return text
	}
	s.scratch.Reset()
	_, _ = s.replacer.WriteString(s.scratch, text) // a Buffer takes every write
	if scrubbed := s.scratch.Bytes(); string(scrubbed) != text {
		return string(scrubbed)
	}
	return text
}

func (s scrubber) report(report *reconnect.Report) {
	s.texts(&report.ClientID, &report.Player, &report.Match, &report.Message, (*string)(&report.Reason), (*string)(&report.Cause))
	report.Attributes = s.object(report.Attributes)
	for i := range report.IgnorePaths {
		s.texts(&report.IgnorePaths[i])
	}
	for i := range report.Timeline {
		event := &report.Timeline[i]
		s.contents(event)
		s.texts(&event.Session, &event.Slot, &event.Node)
		for j := range event.Active {
			s.texts(&event.Active[j])
		}
	}
}

// contents scrubs all of an event but the ids that tie it to others.
func (s scrubber) contents(event *reconnect.Event) {
	s.texts(&event.What, &event.Fault, (*string)(&event.Reason))
	for i := range event.FaultIDs {
		s.texts(&event.FaultIDs[i])
	}
	event.Attributes = s.object(event.Attributes)
	event.State, event.LiveState, event.Patch = s.document(event.State), s.document(event.LiveState), s.document(event.Patch)
}

func (s scrubber) texts(texts ...*string) {
	for _, text := range texts {
		*text = s.replace(*text)
	}
}

func (s scrubber) document(document json.RawMessage) json.RawMessage {
	raw := string(document)
	if raw == "" || !strings.Contains(raw, `\`) && s.replace(raw) == raw { // an escape could hide a secret
		return document
	}
	var tree any
	parser := json.NewDecoder(bytes.NewReader(document))
	parser.UseNumber()
	if parser.Decode(&tree) != nil {
		return nil
	}
	plain, _ := json.Marshal(tree) // what was decoded can be encoded
	scrubbed, _ := json.Marshal(s.value(tree))
	if bytes.Equal(scrubbed, plain) {
		return document // so that a resend in a batch with other tokens still equals it
	}
	return scrubbed
}

func (s scrubber) object(object map[string]any) map[string]any {
	if object == nil {
		return nil
	}
	scrubbed := make(map[string]any, len(object))
	for name, value := range object {
		s.texts(&name)
		scrubbed[name] = s.value(value)
	}
	return scrubbed
}

func (s scrubber) value(value any) any {
	switch value := value.(type) {
	case string:
		s.texts(&value)
		return value
	case json.Number:
		if scrubbed := s.replace(string(value)); scrubbed != string(value) {
			return scrubbed
		}
	case map[string]any:
		return s.object(value)
	case []any:
		for i, item := range value {
			value[i] = s.value(item)
		}
	}
	return value
}
