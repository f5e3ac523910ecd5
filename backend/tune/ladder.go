package tune

import "math"

const (
	second Millis = 1000
	minute        = 60 * second
	hour          = 60 * minute
	day           = 24 * hour
)

// The ladder is the round durations that anyone would pick for a limit: tenths
// of a second up to 5 s, seconds up to 2 min, and so on up to 30 days. Counting
// drops by rung gives exact totals at every rung in one pass, with no sorting.
var flights = [...]struct{ step, top Millis }{
	{tenth, 5 * second}, {second, 2 * minute}, {5 * second, 10 * minute},
	{minute, 2 * hour}, {hour, 2 * day}, {day, 30 * day},
}

const tenth Millis = 100

// lowRungs remembers climb for each tenth of a second up to ten minutes, as every drop asks several times.
var lowRungs = func() (rungs [10*minute/tenth + 1]uint16) {
	for tenths := range rungs {
		rungs[tenths] = uint16(climb(Millis(tenths) * tenth))
	}
	return rungs
}()

// rungOf is the lowest rung at or above d, or one past the top.
func rungOf(d Millis) int {
	if tenths := uint64((d + tenth - 1) / tenth); tenths < uint64(len(lowRungs)) {
		return int(lowRungs[tenths])
	}
	return climb(d)
}

func climb(d Millis) int {
	rung, bottom := 0, Millis(0)
	for _, flight := range &flights {
		if d <= flight.top {
			return rung + int((d-bottom+flight.step-1)/flight.step)
		}
		rung += int((flight.top - bottom) / flight.step)
		bottom = flight.top
	}
	return rung + 1
}

// heightOf is the duration of a rung, and that of the top for any beyond it.
func heightOf(rung int) Millis {
	bottom := Millis(0)
	for _, flight := range &flights {
		rungs := int((flight.top - bottom) / flight.step)
		if rung <= rungs {
			return bottom + Millis(rung)*flight.step
		}
		rung -= rungs
		bottom = flight.top
	}
	return bottom
}

func roundUp(d Millis) Millis { return heightOf(rungOf(d)) }

// ladder counts durations by rung. The zero value is empty.
type ladder struct {
	rungs   []rung
	total   int
	longest Millis
}

type rung struct {
	count int
	sum   Millis // of the values that came with the durations
	peak  Millis // the largest of those values
}

func (r rung) plus(other rung) rung {
	return rung{r.count + other.count, r.sum + other.sum, max(r.peak, other.peak)}
}

// add counts a duration, and with it a value to total up.
func (l *ladder) add(d, value Millis) {
	i := rungOf(d)
	l.extend(i + 1)
	l.rungs[i] = l.rungs[i].plus(rung{1, value, value})
	l.total++
	l.longest = max(l.longest, d)
}

func (l *ladder) merge(other *ladder) {
	l.extend(len(other.rungs))
	for i, r := range other.rungs {
		l.rungs[i] = l.rungs[i].plus(r)
	}
	l.total, l.longest = l.total+other.total, max(l.longest, other.longest)
}

func (l *ladder) extend(rungs int) {
	if rungs > len(l.rungs) {
		l.rungs = append(l.rungs, make([]rung, rungs-len(l.rungs))...)
	}
}

// upTo totals the rungs as far as d, rounded up.
func (l *ladder) upTo(d Millis) (total rung) {
	for _, r := range l.rungs[:min(rungOf(d)+1, len(l.rungs))] {
		total = total.plus(r)
	}
	return total
}

// quantile is the lowest rung that covers a share of the durations.
func (l *ladder) quantile(share float64) Millis {
	const slack = 1e-9 // so that 95% of 100 is 95, not 96
	wanted := int(math.Ceil(share*float64(l.total) - slack))
	for i, r := range l.rungs {
		if wanted -= r.count; wanted <= 0 {
			return heightOf(i)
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
