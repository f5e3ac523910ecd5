package settings

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/store"
)

const (
	maxSources     = 1000
	maxIgnorePaths = 100
	maxPathBytes   = 512
	maxDays        = 36_500
	maxQuota       = 100_000_000
)

// SimSource names the source of the simulated server.
const SimSource = "sim"

var sourceName = regexp.MustCompile(`^[a-zA-Z0-9][a-zA-Z0-9._-]{0,63}$`)

// Source is one origin of data. Sources never mix in a figure.
type Source struct {
	Name      string    `json:"name"`
	CreatedAt time.Time `json:"created_at"`
	SourceSettings
}

// SourceSettings say what a source keeps, and what its diagnosis overlooks.
type SourceSettings struct {
	CleanBodyDays int      `json:"clean_body_days" doc:"How long a capture with no finding keeps its timeline. Its summary stays."`
	BodyDays      int      `json:"body_days" doc:"How long any other capture keeps its timeline. A filed report always keeps its own."`
	SummaryDays   int      `json:"summary_days" doc:"How long a capture is kept at all."`
	MaxCaptures   int      `json:"max_captures" doc:"How many captures are kept. Past it, the oldest without a timeline go first."`
	CaptureQuota  int      `json:"capture_quota_mb" doc:"Room for the timelines of captures, in MiB. Past it, the oldest clean ones go first."`
	FiledQuota    int      `json:"filed_quota_mb" doc:"Room for filed reports, in MiB. Past it, new ones are refused."`
	IgnorePaths   []string `json:"ignore_paths" doc:"JSON Pointers left out when the states of later reports are compared."`
}

// DefaultSourceSettings are the settings of a new source.
func DefaultSourceSettings() SourceSettings {
	return SourceSettings{
		CleanBodyDays: 7, BodyDays: 90, SummaryDays: 400,
		MaxCaptures: 2_000_000, CaptureQuota: 2048, FiledQuota: 4096, IgnorePaths: []string{},
	}
}

// CheckSourceName refuses a name that would not be safe in a URL or a search.
func CheckSourceName(name string) error {
	if !sourceName.MatchString(name) {
		return reconnect.Errorf(reconnect.ErrInvalid,
			"%.80q cannot name a source: use up to 64 letters, digits, dots, dashes and underscores, starting with a letter or digit", name)
	}
	return nil
}

func (s SourceSettings) validate() error {
	invalid := func(format string, args ...any) error { return reconnect.Errorf(reconnect.ErrInvalid, format, args...) }
	switch {
	case s.CleanBodyDays < 1 || s.CleanBodyDays > s.BodyDays || s.BodyDays > s.SummaryDays || s.SummaryDays > maxDays:
		return invalid("clean_body_days, body_days and summary_days must each be from 1 to %d and no less than the one before, not %d, %d and %d",
			maxDays, s.CleanBodyDays, s.BodyDays, s.SummaryDays)
	case min(s.MaxCaptures, s.CaptureQuota, s.FiledQuota) < 1 || max(s.MaxCaptures, s.CaptureQuota, s.FiledQuota) > maxQuota:
		return invalid("max_captures, capture_quota_mb and filed_quota_mb must each be from 1 to %d, not %d, %d and %d",
			maxQuota, s.MaxCaptures, s.CaptureQuota, s.FiledQuota)
	case len(s.IgnorePaths) > maxIgnorePaths:
		return invalid("a source ignores at most %d paths, not %d", maxIgnorePaths, len(s.IgnorePaths))
	}
	for _, path := range s.IgnorePaths {
		if !strings.HasPrefix(path, "/") || len(path) > maxPathBytes {
			return invalid("%.80q is not a JSON Pointer of up to %d bytes, such as /position/x", path, maxPathBytes)
		}
	}
	return nil
}

const selectSources = "SELECT name, created_at, settings FROM sources "

func sourceFields(s *Source) []any {
	return []any{&s.Name, store.Millis(&s.CreatedAt), store.JSON(&s.SourceSettings)}
}

// Sources lists every source by name.
func (s *Settings) Sources(ctx context.Context) ([]Source, error) {
	return store.All(s.db.Reader(ctx), sourceFields, selectSources+"ORDER BY name")
}

// Source returns one source, or reconnect.ErrNotFound.
func (s *Settings) Source(ctx context.Context, name string) (Source, error) {
	return SourceIn(s.db.Reader(ctx), name)
}

// SourceIn is Source inside a transaction.
func SourceIn(db store.Querier, name string) (Source, error) {
	source, found, err := store.One(db, sourceFields, selectSources+"WHERE name = ?", name)
	if err == nil && !found {
		err = reconnect.Errorf(reconnect.ErrNotFound, "there is no source named %.80q", name)
	}
	return source, err
}

// EnsureSource returns a source, creating it with the default settings if it is new.
func (s *Settings) EnsureSource(ctx context.Context, name string) (Source, error) {
	if err := CheckSourceName(name); err != nil {
		return Source{}, err
	}
	if source, err := s.Source(ctx, name); err == nil {
		return source, nil
	}
	settings, err := json.Marshal(DefaultSourceSettings())
	if err != nil {
		return Source{}, err
	}
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		others, err := store.All(tx, store.Column[string], "SELECT name FROM sources WHERE name != ?", name)
		if err := cmp.Or(err, checkNewSource(name, others)); err != nil {
			return err
		}
		return tx.Exec("INSERT OR IGNORE INTO sources VALUES (?, ?, ?)", name, time.Now().UnixMilli(), string(settings))
	})
	if err != nil {
		return Source{}, err
	}
	return s.Source(ctx, name)
}

// checkNewSource refuses a name that people would take for another source's.
// A folder that already has two such names keeps both.
func checkNewSource(name string, others []string) error {
	if len(others) >= maxSources {
		return reconnect.Errorf(reconnect.ErrTooLarge, "a data folder holds at most %d sources", maxSources)
	}
	if name == SimSource {
		return nil
	}
	for _, other := range append(others, SimSource) {
		if strings.EqualFold(name, other) {
			return reconnect.Errorf(reconnect.ErrInvalid,
				"%q differs from the source %q only in letter case: use that one, or choose another name", name, other)
		}
	}
	return nil
}

// UpdateSource stores what edit makes of a source's settings, if that is valid.
func (s *Settings) UpdateSource(ctx context.Context, name string, edit func(*SourceSettings)) (Source, error) {
	var source Source
	err := s.db.Write(ctx, func(tx *store.Tx) (err error) {
		if source, err = SourceIn(tx, name); err != nil {
			return err
		}
		edit(&source.SourceSettings)
		if err := source.validate(); err != nil {
			return err
		}
		settings, err := json.Marshal(source.SourceSettings)
		if err != nil {
			return err
		}
		return tx.Exec("UPDATE sources SET settings = ? WHERE name = ?", string(settings), name)
	})
	if err != nil {
		return Source{}, err
	}
	s.sources.Store(name, source.SourceSettings)
	return source, nil
}

// OfSource is EnsureSource without a query each time.
func (s *Settings) OfSource(ctx context.Context, name string) (SourceSettings, error) {
	cached, ok := s.sources.Load(name)
	if !ok {
		source, err := s.EnsureSource(ctx, name)
		if err != nil {
			return SourceSettings{}, err
		}
		cached, _ = s.sources.LoadOrStore(name, source.SourceSettings)
	}
	return cached.(SourceSettings), nil
}

// DeleteSource removes a source with its keys and policies, and all that refers to it in the schema.
func (s *Settings) DeleteSource(tx *store.Tx, name string) error {
	s.sources.Delete(name)
	return errors.Join(
		tx.Exec("DELETE FROM keys WHERE source = ?", name),
		tx.Exec("DELETE FROM trials WHERE source = ?", name),
		tx.Exec("DELETE FROM policies WHERE source = ?", name),
		tx.Exec("DELETE FROM sources WHERE name = ?", name),
		// The last name stays, because an empty list would send the webhook every source's alerts.
		tx.Exec(`UPDATE webhook SET sources = (SELECT json_group_array(value) FROM json_each(sources) WHERE value != ?1)
			WHERE EXISTS (SELECT 1 FROM json_each(sources) WHERE value != ?1)`, name),
	)
}
