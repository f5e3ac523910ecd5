package watch

import (
	"cmp"
	"slices"
	"time"
)

// instants is a sorted multiset of times, in Unix microseconds. It ignores zero times.
type instants []int64

func (s *instants) add(times ...time.Time) {
	for _, t := range times {
		if !t.IsZero() {
			*s = slices.Insert(*s, s.upTo(t), t.UnixMicro())
		}
	}
}

func (s *instants) remove(times ...time.Time) {
	for _, t := range times {
		if !t.IsZero() {
			i := s.upTo(t)
			*s = slices.Delete(*s, i-1, i)
		}
	}
}

func (s *instants) before(t time.Time) int {
	i, _ := slices.BinarySearch(*s, t.UnixMicro())
	return i
}

func (s *instants) upTo(t time.Time) int {
	return s.before(t.Add(time.Microsecond))
}

// busiest is the most times that fit in a span of one width that also holds t.
func (s *instants) busiest(t time.Time, width time.Duration) int {
	near := (*s)[s.before(t.Add(-width)):s.upTo(t.Add(width))]
	most := 0
	for i := range near {
		if len(near)-i <= most {
			break // too few are left to beat it
		}
		end, _ := slices.BinarySearch(near, min(near[i], t.UnixMicro())+width.Microseconds()+1)
		most = max(most, end-i)
	}
	return most
}

func (s *instants) first() time.Time {
	if len(*s) == 0 {
		return time.Time{}
	}
	return time.UnixMicro((*s)[0]).UTC()
}

// earlier is the earlier of two times, where zero means none.
func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		a, b = b, a
	}
	return cmp.Or(a, b)
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
