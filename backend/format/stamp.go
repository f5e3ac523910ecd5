package format

import (
	"errors"
	"regexp"
	"strings"
	"time"

	"github.com/itchyny/timefmt-go"
	"github.com/tidwall/gjson"

	"github.com/rejoin-console/rejoin/backend/ingest"
)

// stamp is the time that a line gives, which may lack a zone, a year or a whole date.
type stamp struct {
	at    time.Time // with the parts that it lacks as in 1900-01-01 UTC
	found bool
	parts
}

type parts struct{ hasZone, hasYear, hasDay bool }

// stampSpec is a format's "time": where a line has it, and how it is written.
type stampSpec struct {
	Match  string `yaml:"match"`
	Field  string `yaml:"field"`
	Layout string `yaml:"layout"`
}

type stampRule struct {
	stampSpec
	pattern *regexp.Regexp
	parts
}

// usualStamps are tried where a format does not say.
var usualStamps = []stampSpec{
	{Field: "time"}, {Field: "ts"}, {Field: "timestamp"}, {Field: `\@timestamp`},
	{Match: `^\W{0,2}(\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z| ?[-+]\d\d:?\d\d\b)?)`},
	{Match: `^\[(\d{4}\.\d\d\.\d\d-\d\d\.\d\d\.\d\d:\d+)\]`, Layout: "%Y.%m.%d-%H.%M.%S:%f"},
	{Match: `^\W?(\d\d:\d\d:\d\d\.\d{1,6})`, Layout: "%H:%M:%S.%f"},
	{Match: `^\W?(\d\d:\d\d:\d\d)`, Layout: "%H:%M:%S"},
	{Match: `^([A-Z][a-z]{2} [ \d]\d \d\d:\d\d:\d\d)`, Layout: "%b %e %H:%M:%S"},
}

var (
	zoneDirective = regexp.MustCompile(`%(:*z|[sZ+])`)
	yearDirective = regexp.MustCompile(`%[YyFDxcsv+]`)
	dayDirective  = regexp.MustCompile(`%[dejFDxcsv+]`)
	// zonedTime matches a time with no layout that is a number or ends in a zone.
	zonedTime = regexp.MustCompile(`^[\d.eE+]+$|(Z|UTC|GMT|:\d\d(\.\d+)? ?[-+]\d\d(:?\d\d)?)$`)
)

func compileStamps(specs []stampSpec) (rules []stampRule, err error) {
	if len(specs) == 0 {
		specs = usualStamps
	}
	for _, spec := range specs {
		rule := stampRule{stampSpec: spec, parts: parts{hasYear: true, hasDay: true}}
		if (spec.Match == "") == (spec.Field == "") {
			return nil, errors.New(`it needs "match" for text, or "field" for JSON`)
		}
		if spec.Match != "" {
			if rule.pattern, err = regexp.Compile(spec.Match); err != nil {
				return nil, err
			}
		}
		if spec.Layout != "" {
			if !strings.Contains(spec.Layout, "%") {
				return nil, errors.New(`a layout is written as for strptime, as in "%Y-%m-%d %H:%M:%S"`)
			}
			rule.parts = parts{
				hasZone: zoneDirective.MatchString(spec.Layout),
				hasYear: yearDirective.MatchString(spec.Layout),
				hasDay:  dayDirective.MatchString(spec.Layout),
			}
		}
		rules = append(rules, rule)
	}
	return rules, nil
}

// Dateless reports whether the format's lines give only the time of day.
func (f *Format) Dateless() bool { return !f.stamps[0].hasDay }

// stampOf reads a line's time by the first rule that finds one.
func (f *Format) stampOf(line string) (stamp, error) {
	for i := range f.stamps {
		rule := &f.stamps[i]
		if written := rule.find(line); written != "" {
			return rule.read(written)
		}
	}
	return stamp{}, nil
}

// find gives the first group of the match, or all of it.
func (r *stampRule) find(line string) string {
	if r.pattern == nil {
		if !strings.HasPrefix(line, "{") {
			return ""
		}
		return gjson.Get(line, r.Field).String()
	}
	groups := r.pattern.FindStringSubmatch(line)
	if groups == nil {
		return ""
	}
	return groups[min(1, len(groups)-1)]
}

func (r *stampRule) read(written string) (s stamp, err error) {
	s = stamp{found: true, parts: r.parts}
	if r.Layout == "" {
		s.hasZone = strings.HasSuffix(written, "Z") || zonedTime.MatchString(written)
		s.at, err = ingest.Time(written)
	} else if s.at, err = timefmt.Parse(written, r.Layout); err != nil {
		err = invalid("the time %.40q does not fit the layout %q", written, r.Layout)
	}
	return s, err
}
