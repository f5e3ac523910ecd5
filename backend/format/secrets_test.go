package format_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/format"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

func TestSecretsInFreeText(t *testing.T) {
	for text, want := range map[string]string{
		"/Game?Password=hunter?Name=Ana":      "/Game?Password=…?Name=Ana",
		"Incorrect password hunter22":         "Incorrect password …",
		"Invalid ticket 14af0c, try again":    "Invalid ticket …, try again",
		"Authorization: Bearer abcdef":        "Authorization: Bearer …",
		"Steam auth ticket has been canceled": "Steam auth ticket has been canceled",
	} {
		assert.Equal(t, want, format.WithoutSecrets(text))
	}
}

func TestAPrintedLineInALogKeepsNoPassword(t *testing.T) {
	const id = "0b0c1d2e-1111-4222-8333-444455556666"
	f, err := format.Open("rejoin")
	require.NoError(t, err)
	events, err := f.NewReader(format.Options{}).Read(f.Match(`2027-01-02 10:00:00 REJOIN refused {"player": "ana", ` +
		`"reason": "bad ticket=abc", "attributes": {"url": "/g?password=abc", "password": "abc", "host": "` + id + `"}}`))
	require.NoError(t, err)
	require.Len(t, events, 1)
	assert.EqualValues(t, "bad ticket=…", events[0].Reason)
	assert.Equal(t, reconnect.Attributes{"url": "/g?password=…", "password": "…", "host": id}, events[0].Attributes)
}
