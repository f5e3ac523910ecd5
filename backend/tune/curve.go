package tune

// Point is the exact what-if at one pair of limits.
type Point struct {
	Limits
	Projection
}

// curve holds the what-if of some drops as one limit moves. A page can then
// follow a drag from its points, with no request.
type curve struct {
	base    Projection // as if the moving limit were too short for anyone
	reached int        // drops whose grace period is the one that moves
	needs   durations  // returns that it can save, by what they need, with the idle time that adds
}

// add counts a drop under limits of which one, or neither, is moving.
func (c *curve) add(drop *Drop, limits Limits) {
	switch {
	case limits.Grace == moving:
		c.reached++
		c.base.add(drop, Limits{Grace: 0, TokenLifetime: moving})
		if drop.returned() && drop.lifetimeNeeded() <= limits.TokenLifetime {
			c.needs.add(drop.graceNeeded(), drop.graceNeeded())
		}
	case limits.TokenLifetime == moving:
		c.base.add(drop, limits)
		if drop.returned() && drop.graceNeeded() <= limits.Grace {
			c.needs.add(drop.lifetimeNeeded(), drop.graceNeeded()-finite(limits.Grace))
		}
	default:
		c.base.add(drop, limits)
	}
}

func (c *curve) merge(other *curve) {
	c.base, c.reached = c.base.plus(other.base), c.reached+other.reached
	c.needs.merge(&other.needs)
}

// at is the what-if with the moving limit on the end of a bucket.
func (c *curve) at(limit Millis) Projection {
	projection, saved := c.base, c.needs.upTo(limit)
	projection.Saved += saved.count
	projection.IdleSlot += saved.sum
	if c.reached > 0 {
		projection.IdleSlot += Millis(c.reached-saved.count) * limit
	}
	return projection.rated()
}

// stepsUpTo lists the buckets that a curve has a point at. Steps finer than a
// second are left out of one so long that they would be too close to pick.
func stepsUpTo(end Millis) (steps []Millis) {
	for bucket := 1; bucket < bucketOf(min(end, 30*day)+1); bucket++ {
		if height := bucketEnd(bucket); end <= 20*second || height%second == 0 {
			steps = append(steps, height)
		}
	}
	return steps
}

// curves are the two ways to leave the proposal.
type curves struct{ grace, lifetime curve }

func merged(parts []curves, include func(cohort int) bool) (all curves) {
	for cohort := range parts {
		if include(cohort) {
			all.grace.merge(&parts[cohort].grace)
			all.lifetime.merge(&parts[cohort].lifetime)
		}
	}
	return all
}

func (c *curve) points(steps []Millis, limits Limits) []Point {
	points := make([]Point, len(steps))
	for i, step := range steps {
		points[i] = Point{limits.at(Limits{step, step}), c.at(step)}
	}
	return points
}

// Trace is a group's part in each point of a curve.
type Trace struct {
	Saved    []int    `json:"saved"`
	IdleSlot []Millis `json:"idle_slot_ms"`
}

func (c *curve) trace(steps []Millis) *Trace {
	trace := &Trace{Saved: make([]int, len(steps)), IdleSlot: make([]Millis, len(steps))}
	for i, step := range steps {
		projection := c.at(step)
		trace.Saved[i], trace.IdleSlot[i] = projection.Saved, projection.IdleSlot
	}
	return trace
}
