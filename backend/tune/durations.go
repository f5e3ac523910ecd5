package tune

import "math"

const (
	second Millis = 1000
	minute        = 60 * second
	hour          = 60 * minute
	day           = 24 * hour
)

// Buckets end at the round durations that anyone would pick for a limit: tenths of a
// second up to 5 s, seconds up to 2 min, and so on up to 30 days. Counting drops by
// bucket gives exact totals at each such limit in one pass, with no sorting.
var scales = [...]struct{ step, top Millis }{
	{tenth, 5 * second}, {second, 2 * minute}, {5 * second, 10 * minute},
	{minute, 2 * hour}, {hour, 2 * day}, {day, 30 * day},
}

const tenth Millis = 100

// shortBuckets caches findBucket for each tenth of a second up to ten minutes,
// because every drop asks several times.
var shortBuckets = func() (buckets [10*minute/tenth + 1]uint16) {
	for tenths := range buckets {
		buckets[tenths] = uint16(findBucket(Millis(tenths) * tenth))
	}
	return buckets
}()

// bucketOf is the first bucket that ends at or after d, or one past the last.
func bucketOf(d Millis) int {
	if tenths := uint64((d + tenth - 1) / tenth); tenths < uint64(len(shortBuckets)) {
		return int(shortBuckets[tenths])
	}
	return findBucket(d)
}

func findBucket(d Millis) int {
	bucket, bottom := 0, Millis(0)
	for _, scale := range &scales {
		if d <= scale.top {
			return bucket + int((d-bottom+scale.step-1)/scale.step)
		}
		bucket += int((scale.top - bottom) / scale.step)
		bottom = scale.top
	}
	return bucket + 1
}

// bucketEnd is the longest duration in a bucket, or in the last one for any beyond it.
func bucketEnd(bucket int) Millis {
	bottom := Millis(0)
	for _, scale := range &scales {
		buckets := int((scale.top - bottom) / scale.step)
		if bucket <= buckets {
			return bottom + Millis(bucket)*scale.step
		}
		bucket -= buckets
		bottom = scale.top
	}
	return bottom
}

func roundUp(d Millis) Millis { return bucketEnd(bucketOf(d)) }

// durations counts durations by bucket. The zero value is empty.
type durations struct {
	buckets []bucket
	total   int
	longest Millis
}

type bucket struct {
	count int
	sum   Millis // of the values that came with the durations
	peak  Millis // the largest of those values
}

func (r bucket) plus(other bucket) bucket {
	return bucket{r.count + other.count, r.sum + other.sum, max(r.peak, other.peak)}
}

// add counts a duration, and with it a value to total up.
func (l *durations) add(d, value Millis) {
	i := bucketOf(d)
	l.extend(i + 1)
	l.buckets[i] = l.buckets[i].plus(bucket{1, value, value})
	l.total++
	l.longest = max(l.longest, d)
}

func (l *durations) merge(other *durations) {
	l.extend(len(other.buckets))
	for i, r := range other.buckets {
		l.buckets[i] = l.buckets[i].plus(r)
	}
	l.total, l.longest = l.total+other.total, max(l.longest, other.longest)
}

func (l *durations) extend(buckets int) {
	if buckets > len(l.buckets) {
		l.buckets = append(l.buckets, make([]bucket, buckets-len(l.buckets))...)
	}
}

// upTo totals the buckets as far as d, rounded up.
func (l *durations) upTo(d Millis) (total bucket) {
	for _, r := range l.buckets[:min(bucketOf(d)+1, len(l.buckets))] {
		total = total.plus(r)
	}
	return total
}

// quantile is the lowest bucket that covers a share of the durations.
func (l *durations) quantile(share float64) Millis {
	const slack = 1e-9 // so that 95% of 100 is 95, not 96
	wanted := int(math.Ceil(share*float64(l.total) - slack))
	for i, r := range l.buckets {
		if wanted -= r.count; wanted <= 0 {
			return bucketEnd(i)
		}
	}
	return 0
}

// binWidth is the smallest round width that covers a span in so many bins.
func binWidth(span Millis, bins int) Millis {
	for _, width := range []Millis{
		100, 200, 500, second, 2 * second, 5 * second, 10 * second, 15 * second, 30 * second,
		minute, 2 * minute, 5 * minute, 10 * minute, 15 * minute, 30 * minute,
		hour, 2 * hour, 3 * hour, 6 * hour, 12 * hour,
	} {
		if width*Millis(bins) >= span {
			return width
		}
	}
	return (span/(day*Millis(bins)) + 1) * day
}
