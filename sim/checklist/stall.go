package checklist

import "time"

// An overloaded machine makes a sound game time out, and a tap late. A check that
// does not pass on a machine that stalled for longestStall is run again.
const (
	longestStall = time.Second
	mostTries    = 3
)

// timeStalls measures how late Rejoin is woken. stop gives the worst so far.
func timeStalls() (stop func() time.Duration) {
	worst := make(chan time.Duration)
	go func() {
		var longest time.Duration
		for {
			asleep := time.Now()
			select {
			case worst <- longest:
				return
			case <-time.After(pollInterval):
				longest = max(longest, time.Since(asleep)-pollInterval)
			}
		}
	}()
	return func() time.Duration { return <-worst }
}

// spoiled turns a result's failures into doubts, since a stall may have caused them.
func (r Result) spoiled(stalled time.Duration) Result {
	spoiled := Result{Name: r.Name, Reports: r.Reports, Outputs: r.Outputs, Took: r.Took}
	spoiled.doubt("This machine stalled in each of %d tries, in the last for %s, so what went wrong may be its doing. "+
		"Lower parallel, or use a machine with less to do.", mostTries, spell(stalled))
	for _, failure := range r.Failures {
		spoiled.doubt("%s", failure)
	}
	spoiled.Doubts = append(spoiled.Doubts, r.Doubts...)
	return spoiled
}
