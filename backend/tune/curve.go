package tune

// Point is the exact what-if at one pair of limits.
type Point struct {
	Limits
	Projection
}

// curves holds the what-if as one limit moves and the other stays as proposed.
// A page can then follow a drag from its points, with no request.
type curves struct {
	proposed   Limits
	byGrace    ladder // returns whose token would last, by the grace they need
	byLifetime ladder // returns whose slot would be held, by the lifetime they need
}

func (c *curves) add(drop *Drop) {
	grace, lifetime := drop.graceNeeded(), drop.lifetimeNeeded()
	if lifetime <= c.proposed.TokenLifetime {
		c.byGrace.add(grace, grace)
	}
	if grace <= c.proposed.Grace {
		c.byLifetime.add(lifetime, grace)
	}
}

func (c *curves) overGrace(all Projection, end Millis) []Point {
	return trace(&c.byGrace, all, end, func(grace Millis) Limits {
		return Limits{Grace: grace, TokenLifetime: c.proposed.TokenLifetime}
	})
}

func (c *curves) overLifetime(all Projection, end Millis) []Point {
	return trace(&c.byLifetime, all, end, func(lifetime Millis) Limits {
		return Limits{Grace: c.proposed.Grace, TokenLifetime: lifetime}
	})
}

// trace makes a point at each rung up to end. Steps finer than a second are
// left out of a curve so long that they would be too close to pick.
func trace(needs *ladder, all Projection, end Millis, limitsAt func(Millis) Limits) []Point {
	points := []Point{}
	for rung := 1; rung < rungOf(min(end, 30*day)+1); rung++ {
		height := heightOf(rung)
		if end > 20*second && height%second != 0 {
			continue
		}
		limits, saved := limitsAt(height), needs.upTo(height)
		all.Saved = saved.count
		all.IdleSlot = saved.sum + Millis(all.Drops-saved.count)*limits.Grace
		points = append(points, Point{limits, all.rated()})
	}
	return points
}
