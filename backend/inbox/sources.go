package inbox

import (
	"context"
	"database/sql"
	"encoding/json"
	"regexp"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

const (
	maxSources     = 1000
	maxIgnorePaths = 100
	maxPathBytes   = 512
	maxDays        = 36_500
	maxQuota       = 100_000_000
	mebibyte       = 1 << 20
)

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
	return []any{&s.Name, fromMillis{&s.CreatedAt}, fromJSON{&s.SourceSettings}}
}

// Sources lists every source by name.
func (in *Inbox) Sources(ctx context.Context) ([]Source, error) {
	return collect(ctx, in.readers, sourceFields, selectSources+"ORDER BY name")
}

// Source returns one source, or reconnect.ErrNotFound.
func (in *Inbox) Source(ctx context.Context, name string) (Source, error) {
	return findSource(ctx, in.readers, name)
}

func findSource(ctx context.Context, db querier, name string) (Source, error) {
	found, err := collect(ctx, db, sourceFields, selectSources+"WHERE name = ?", name)
	if err != nil {
		return Source{}, err
	}
	if len(found) == 0 {
		return Source{}, reconnect.Errorf(reconnect.ErrNotFound, "there is no source named %.80q", name)
	}
	return found[0], nil
}

// EnsureSource returns a source, creating it with the default settings if it is new.
func (in *Inbox) EnsureSource(ctx context.Context, name string) (Source, error) {
	if err := CheckSourceName(name); err != nil {
		return Source{}, err
	}
	if source, err := in.Source(ctx, name); err == nil {
		return source, nil
	}
	settings, err := json.Marshal(DefaultSourceSettings())
	if err != nil {
		return Source{}, err
	}
	err = in.write(ctx, func(tx *sql.Tx) error {
		var others int
		if err := tx.QueryRow("SELECT count(*) FROM sources WHERE name != ?", name).Scan(&others); err != nil {
			return err
		}
		if others >= maxSources {
			return reconnect.Errorf(reconnect.ErrTooLarge, "an inbox holds at most %d sources", maxSources)
		}
		_, err := tx.Exec("INSERT OR IGNORE INTO sources VALUES (?, ?, ?)", name, time.Now().UnixMilli(), string(settings))
		return err
	})
	if err != nil {
		return Source{}, err
	}
	return in.Source(ctx, name)
}

// UpdateSource stores what edit makes of a source's settings, if that is valid.
func (in *Inbox) UpdateSource(ctx context.Context, name string, edit func(*SourceSettings)) (Source, error) {
	var source Source
	err := in.write(ctx, func(tx *sql.Tx) (err error) {
		if source, err = findSource(context.WithoutCancel(ctx), tx, name); err != nil {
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
		_, err = tx.Exec("UPDATE sources SET settings = ? WHERE name = ?", string(settings), name)
		return err
	})
	if err != nil {
		return Source{}, err
	}
	in.sources.Store(name, source.SourceSettings)
	return source, nil
}

// settings is EnsureSource without a query each time.
func (in *Inbox) settings(ctx context.Context, name string) (SourceSettings, error) {
	cached, ok := in.sources.Load(name)
	if !ok {
		source, err := in.EnsureSource(ctx, name)
		if err != nil {
			return SourceSettings{}, err
		}
		cached, _ = in.sources.LoadOrStore(name, source.SourceSettings)
	}
	return cached.(SourceSettings), nil
}
