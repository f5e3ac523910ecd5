package settings

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/store"
)

func openIn(t *testing.T, dir string) *Settings {
	t.Helper()
	db, err := store.Open(t.Context(), dir)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	return New(db)
}

func TestSourceSettingsAreValidatedAndKept(t *testing.T) {
	in, ctx := openIn(t, t.TempDir()), t.Context()
	_, err := in.EnsureSource(ctx, "../etc")
	require.ErrorIs(t, err, reconnect.ErrInvalid)
	_, err = in.UpdateSource(ctx, "eu", func(*SourceSettings) {})
	require.ErrorIs(t, err, reconnect.ErrNotFound)

	_, err = in.EnsureSource(ctx, "eu")
	require.NoError(t, err)
	_, err = in.UpdateSource(ctx, "eu", func(s *SourceSettings) { s.IgnorePaths = []string{"position"} })
	require.ErrorContains(t, err, "not a JSON Pointer")
	_, err = in.UpdateSource(ctx, "eu", func(s *SourceSettings) { s.BodyDays = 30 })
	require.NoError(t, err)

	source, err := in.EnsureSource(ctx, "eu")
	require.NoError(t, err)
	assert.Equal(t, 30, source.BodyDays)
	assert.Empty(t, source.IgnorePaths)
}

func TestAKeyInUseEndsAsAnotherProcessRevokesIt(t *testing.T) {
	dir := t.TempDir()
	console, command := openIn(t, dir), openIn(t, dir)
	secret, err := command.AddKey(t.Context(), Key{Name: "mia", Role: Viewer})
	require.NoError(t, err)
	_, err = console.KeyOf(t.Context(), secret)
	require.NoError(t, err)

	require.NoError(t, command.RevokeKey(t.Context(), "mia"))
	_, err = console.KeyOf(t.Context(), secret)
	assert.ErrorIs(t, err, reconnect.ErrNotFound)
}

func TestANewSourceMayNotDifferFromAnotherOnlyInCase(t *testing.T) {
	in, ctx := openIn(t, t.TempDir()), t.Context()
	_, err := in.EnsureSource(ctx, "eu-prod")
	require.NoError(t, err)
	for name, taken := range map[string]string{"EU-PROD": `source "eu-prod"`, "Sim": `source "sim"`} {
		_, err = in.EnsureSource(ctx, name)
		require.ErrorContains(t, err, taken)
	}
}
