package search

import (
	"cmp"
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/hashicorp/go-version"
)

// build is a build's name, read as a version.
type build struct {
	*version.Version
	product string // the game in game@1.4.2, as Sentry names releases
	dotted  bool
}

// buildPattern wants a dot or only digits, or a commit such as 12ab9f0 would pass for 12-ab9f0.
var buildPattern = regexp.MustCompile(`^(?:(.*)@)?(v?\d+|v?\d+(\.)\d[^\s(]*)(?: ?\((\d+)\))?$`)

func parseBuild(name string) (build, bool) {
	parts := buildPattern.FindStringSubmatch(strings.ToLower(name))
	if parts == nil {
		return build{}, false
	}
	parsed, err := version.NewVersion(strings.TrimSuffix(parts[2]+"+"+parts[4], "+"))
	return build{Version: parsed, product: parts[1], dotted: parts[3] != ""}, err == nil
}

// compare lets build numbers, as in 1.4.2+57, decide between equal versions that both have one.
func (b build) compare(other build) int {
	mine, mineErr := strconv.Atoi(b.Metadata())
	theirs, theirsErr := strconv.Atoi(other.Metadata())
	if mineErr != nil || theirsErr != nil {
		return b.Compare(other.Version)
	}
	return cmp.Or(b.Compare(other.Version), cmp.Compare(mine, theirs))
}

// CompareBuilds orders two builds by version, if both are versions of one product in one style.
func CompareBuilds(a, b string) (order int, ok bool) {
	first, firstOK := parseBuild(a)
	second, secondOK := parseBuild(b)
	sameProduct := first.product == second.product || first.product == "" || second.product == ""
	if !firstOK || !secondOK || !sameProduct || first.dotted != second.dotted {
		return 0, false
	}
	return first.compare(second), true
}

// versionRange is the builds that lie on the right side of each of its bounds.
type versionRange []versionBound

type versionBound struct {
	build
	comparison string // <, <=, > or >=
}

func (r versionRange) has(name string) bool {
	b, ok := parseBuild(name)
	for _, bound := range r {
		ok = ok && strings.Contains(bound.comparison, [...]string{"<", "=", ">"}[b.compare(bound.build)+1])
	}
	return ok
}

// holdsVersions is true of an attribute in which 1.10 comes after 1.9.
func (f Field) holdsVersions() bool {
	name := strings.ToLower(strings.TrimPrefix(f.Name, AttributePrefix))
	return name == "build" || name == "release" || strings.HasSuffix(name, "version")
}

// parseVersionRange reads a..b, a.., ..b, <a, <=a, >a or >=a.
func parseVersionRange(text string) (r versionRange, err error) {
	name := strings.TrimLeft(text, "<>=")
	ends := [][2]string{{strings.TrimSuffix(text, name), name}}
	if low, high, ok := strings.Cut(text, ".."); ok {
		ends = [][2]string{{">=", low}, {"<=", high}}
	}
	for _, end := range ends {
		b, ok := parseBuild(end[1])
		switch {
		case end[1] == "" && len(ends) > 1:
		case !ok:
			return nil, errors.New(strconv.Quote(end[1]) + " is not a version such as 1.4.2")
		case strings.TrimSuffix(end[0], "=") != "<" && strings.TrimSuffix(end[0], "=") != ">":
			return nil, errComparison
		default:
			r = append(r, versionBound{b, end[0]})
		}
	}
	if len(r) == 2 && r[0].compare(r[1].build) > 0 {
		return nil, errBackwards
	}
	return r, nil
}
