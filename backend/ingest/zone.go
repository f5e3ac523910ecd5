package ingest

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // Windows has no zone database of its own
)

var zoneOffset = regexp.MustCompile(`^(?i:utc|gmt)? ?([-+−])([01]?\d)(?::?([0-5]\d))?$`)

// Zone reads a name such as Europe/Berlin, UTC or Local, or an offset such as +02:00.
// It gives nil for an empty name.
func Zone(name string) (*time.Location, error) {
	if name == "" {
		return nil, nil
	}
	if parts := zoneOffset.FindStringSubmatch(name); parts != nil {
		hours, _ := strconv.Atoi(parts[2])
		minutes, _ := strconv.Atoi(parts[3])
		if parts[1] != "+" {
			hours, minutes = -hours, -minutes
		}
		return time.FixedZone(name, (hours*60+minutes)*60), nil
	}
	if zone, ok := loadedZones.Load(name); ok {
		return zone.(*time.Location), nil
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		return nil, invalid("%.40q is not a time zone: write it as Europe/Berlin, UTC, Local or +02:00", name)
	}
	loadedZones.Store(name, zone)
	return zone, nil
}

// loadedZones spares each row of a file the reading of its zone's rules.
var loadedZones sync.Map

// within is the locale of a column whose name gives a zone. An abbreviation such as
// EST or CST means different offsets to different people, so it needs the locale's own zone.
func (l Locale) within(name string) (Locale, error) {
	if name == "UTC" || strings.Contains(name, "/") || zoneOffset.MatchString(name) {
		zone, err := Zone(name)
		l.Zone = zone
		return l, err
	}
	if l.Zone == nil {
		return l, invalid("%.40q does not say which zone for certain: name it, as in --zone America/Los_Angeles", name)
	}
	return l, nil
}

// place reads a date and time of day, given as if in UTC, in the locale's zone.
func (l Locale) place(wall time.Time) time.Time {
	if l.Zone == nil {
		return wall
	}
	year, month, day := wall.Date()
	hour, minute, second := wall.Clock()
	return time.Date(year, month, day, hour, minute, second, wall.Nanosecond(), l.Zone)
}
