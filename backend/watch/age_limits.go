package watch

import (
	"cmp"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

const (
	// SampleSize is how many lost links of each hour are searched for an age limit: its first ones.
	SampleSize = 500

	day = 24 * time.Hour
	// dayMargin is how much of the days before and after is searched too, so that midnight splits no pattern.
	dayMargin = 3 * time.Hour

	// A limit shows as many links that are lost within ageWidth of one age.
	ageWidth     reconnect.Millis = 1000
	youngestAge  reconnect.Millis = 5000 // younger sessions are lost in their handshakes
	fewestLinks                   = 10
	fewestOwners                  = 3 // players, and also separate moments
	overChance                    = 4 // times as many as at the ages beside it
)

// Day is the start of the UTC day by which a drop's age is judged.
func (d Drop) Day() Instant { return dayOf(d.At) }

func dayOf(at Instant) Instant { return InstantOf(at.Time().Truncate(day)) }

// SampleHours lists the starts of the hours that are searched for a day's age limits.
func SampleHours(start Instant) (hours []Instant) {
	for hour := start.Add(-dayMargin); hour < start.Add(day+dayMargin); hour = hour.Add(time.Hour) {
		hours = append(hours, hour)
	}
	return hours
}

// DaysSampling lists the days whose samples the drop may be in.
func (d Drop) DaysSampling() []Instant {
	return slices.Compact([]Instant{dayOf(d.At.Add(-dayMargin)), dayOf(d.At.Add(dayMargin))})
}

// AgeLimits are the session ages, to a tenth of a second, at which something cuts links.
type AgeLimits []reconnect.Millis

// Of is the limit at which a link was lost, or zero.
func (l AgeLimits) Of(drop Drop) reconnect.Millis {
	for _, limit := range l {
		if drop.LostLink && drop.Age >= limit-ageWidth && drop.Age <= limit+ageWidth {
			return limit
		}
	}
	return 0
}

// FindAgeLimits searches the lost links of a day's sample.
func FindAgeLimits(sample []Drop) AgeLimits {
	limits := AgeLimits{}
	links := slices.DeleteFunc(slices.Clone(sample), func(drop Drop) bool { return drop.Age == unknown })
	slices.SortFunc(links, func(a, b Drop) int { return cmp.Or(cmp.Compare(a.Age, b.Age), inDropOrder(&a, &b)) })
	aged := func(from, to reconnect.Millis) []Drop {
		byAge := func(drop Drop, age reconnect.Millis) int { return cmp.Compare(drop.Age, age) }
		start, _ := slices.BinarySearchFunc(links, from, byAge)
		end, _ := slices.BinarySearchFunc(links, to+1, byAge)
		return links[start:end]
	}
	// chance is how many links are lost in a like span of age, on whichever side has more.
	chance := func(age reconnect.Millis) float64 {
		side := min(max(10*ageWidth, age/5), age-2*ageWidth)
		younger, older := aged(age-ageWidth-side, age-ageWidth), aged(age+2*ageWidth, age+2*ageWidth+side)
		return float64(max(len(younger), len(older))) * float64(ageWidth) / float64(side)
	}

	var peaks [][]Drop
	for i, link := range links {
		if link.Age < youngestAge || i+fewestLinks > len(links) || links[i+fewestLinks-1].Age > link.Age+ageWidth {
			continue
		}
		if peak := aged(link.Age, link.Age+ageWidth); float64(len(peak)) >= fewestLinks+overChance*chance(link.Age) {
			peaks = append(peaks, peak)
		}
	}
	slices.SortStableFunc(peaks, func(a, b []Drop) int { return len(b) - len(a) })
	var judged AgeLimits
	for _, peak := range peaks {
		middle := peak[len(peak)/2]
		if judged.Of(middle) == 0 {
			const tenth = 100
			limit := (middle.Age + tenth/2) / tenth * tenth
			if judged = append(judged, limit); unrelated(peak, chance(peak[0].Age)) {
				limits = append(limits, limit)
			}
		}
	}
	return limits
}

// unrelated reports whether links of one age have nothing else in common. Players
// who joined together and were lost together have one age too, and no limit.
func unrelated(links []Drop, chance float64) bool {
	players, times := map[string]bool{}, make([]Instant, len(links))
	for i, link := range links {
		players[link.Player], times[i] = true, link.At
	}
	slices.Sort(times)
	moments, largest := 0, 0
	for len(times) > 0 {
		size, _ := slices.BinarySearch(times, times[0].Add(together)+1)
		moments, largest, times = moments+1, max(largest, size), times[size:]
	}
	return len(players) >= fewestOwners && float64(moments) >= fewestOwners+min(overChance*chance, fewestLinks) && 2*largest <= len(links)
}

// sampleOf picks a day's sample from drops in order.
func sampleOf(drops []Drop, start Instant) (sample []Drop) {
	for _, hour := range SampleHours(start) {
		first, _ := slices.BinarySearchFunc(drops, hour, func(drop Drop, at Instant) int { return cmp.Compare(drop.At, at) })
		end := len(sample) + SampleSize
		for _, drop := range drops[first:] {
			if len(sample) == end || drop.At >= hour.Add(time.Hour) {
				break
			}
			if drop.LostLink {
				sample = append(sample, drop)
			}
		}
	}
	return sample
}
