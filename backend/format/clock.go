package format

import (
	"regexp"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// ErrNoDate is why no event can be made of a log that gives only the time of day.
var ErrNoDate = reconnect.Errorf(reconnect.ErrInvalid,
	"the log's times have no full date, and nor has the file's name: give the day of its first line, as in --date 2027-01-02")

const (
	// Threads write their lines a little out of order. A longer step back is the clock's own.
	jitter = time.Minute
	// A time of day that steps back further than summer time can is on the next day.
	longestStepBack = time.Hour + jitter
)

// clock completes the times of a log's lines, which it must see in order.
type clock struct {
	zone *time.Location
	day  time.Time // of the latest line, at midnight UTC; zero if unknown
	wall time.Time // the latest line's date and time of day, as if in UTC
	last time.Time // the latest line's moment

	zoneless    bool // some line named no zone
	dayless     bool // or no day
	steppedBack bool // one with no zone was earlier than the one before it
}

func (c *clock) resolve(s stamp) (time.Time, error) {
	if s.hasZone && s.hasYear {
		return s.at.UTC(), nil
	}
	wall, err := c.withDate(s)
	if err != nil {
		return time.Time{}, err
	}
	zone := c.zone
	if s.hasZone {
		zone = s.at.Location()
	}
	at := c.inZone(wall, zone)
	c.zoneless, c.dayless = c.zoneless || !s.hasZone, c.dayless || !s.hasDay
	c.steppedBack = c.steppedBack || at.Before(c.last.Add(-jitter))
	c.wall, c.last = wall, at
	return at, nil
}

func (c *clock) withDate(s stamp) (time.Time, error) {
	if s.hasYear {
		return s.at, nil
	}
	if c.day.IsZero() {
		return time.Time{}, ErrNoDate
	}
	year, month, day := c.day.Date()
	if s.hasDay {
		_, month, day = s.at.Date()
	}
	hour, minute, second := s.at.Clock()
	wall := time.Date(year, month, day, hour, minute, second, s.at.Nanosecond(), time.UTC)
	const halfYear = 183 * 24 * time.Hour
	switch since := wall.Sub(c.wall); {
	case s.hasDay && c.day.Sub(wall) > halfYear:
		wall = wall.AddDate(1, 0, 0)
	case s.hasDay && wall.Sub(c.day) > halfYear:
		wall = wall.AddDate(-1, 0, 0)
	case s.hasDay || c.wall.IsZero():
	case since < -longestStepBack:
		wall = wall.AddDate(0, 0, 1)
	case since > 24*time.Hour-jitter: // written just before midnight, and printed just after
		return wall.AddDate(0, 0, -1), nil
	}
	c.day = wall.Truncate(24 * time.Hour)
	return wall, nil
}

// inZone places a time of day. In the hour that the end of summer time repeats, it
// takes the first reading that does not go back.
func (c *clock) inZone(wall time.Time, zone *time.Location) time.Time {
	if zone == nil || zone == time.UTC {
		return wall
	}
	year, month, day := wall.Date()
	hour, minute, second := wall.Clock()
	at := time.Date(year, month, day, hour, minute, second, wall.Nanosecond(), zone)
	for _, reading := range []time.Time{at.Add(-time.Hour), at, at.Add(time.Hour)} {
		if reading.Hour() == hour && !reading.Before(c.last.Add(-jitter)) {
			return reading.UTC()
		}
	}
	return at.UTC()
}

var dateInName = regexp.MustCompile(`(?:^|\D)(20\d\d)[-_.]?(\d\d)[-_.]?(\d\d)(?:\D|\d{4}(?:\d\d)?(?:\D|$)|$)`)

// DateIn finds the date in a file's name, as in 2027-01-02-1.log.gz. It gives the zero time if there is none.
func DateIn(name string) time.Time {
	parts := dateInName.FindStringSubmatch(name)
	if parts == nil {
		return time.Time{}
	}
	date, _ := time.Parse("20060102", parts[1]+parts[2]+parts[3]) // a number that is no date gives the zero time
	return date
}
