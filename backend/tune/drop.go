// Package tune works out what a grace period and a token lifetime would have
// done to the drops on record, advises on both, and decides when figures call
// for an alert. It does no I/O and reads no clock.
package tune

import (
	"iter"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Millis is the unit of every duration here.
type Millis = reconnect.Millis

// Unknown stands for a duration that the source did not give.
const Unknown Millis = -1

func sinceEpoch(t time.Time) Millis { return Millis(t.UnixMilli()) }

func timeAt(sinceEpoch Millis) time.Time { return time.UnixMilli(int64(sinceEpoch)).UTC() }

// Drop is a report cut down to what tuning reads.
type Drop struct {
	At      Millis // since the Unix epoch
	Outcome reconnect.Outcome
	Reason  reconnect.Reason
	Cause   reconnect.Reason

	Gap, Noticed, TokenAge, MatchTime Millis // or Unknown
	Grace, TokenLifetime              Millis // the terms it happened under, or zero

	Cohort int // index in Population.Cohorts

	Filed      bool
	Bug        bool // has a finding of class bug
	BadRestore bool // the restored state was wrong
	Outage     bool // the server failed, or most of the match dropped

	kept, broken, unproven promiseSet
}

// Population is a set of drops.
type Population struct {
	// Drops is walked more than once, and may reuse the Drop that it yields.
	Drops iter.Seq[*Drop]
	// Cohorts are the combinations of attributes among the drops, so that a
	// policy is resolved once a cohort and not once a drop. They need only hold
	// what a Lens sees.
	Cohorts []reconnect.Attributes
}

// DropOf cuts down a diagnosed report.
func DropOf(report reconnect.Report) Drop {
	known := func(figure *Millis) Millis {
		if figure == nil {
			return Unknown
		}
		return *figure
	}
	drop := Drop{
		At: sinceEpoch(report.At), Outcome: report.Outcome, Reason: report.Reason, Cause: report.Cause,
		Gap: known(report.Gap), Noticed: known(report.Noticed),
		TokenAge: known(report.TokenAge), MatchTime: known(report.MatchTime),
		Grace: report.Policy.Grace, TokenLifetime: report.Policy.TokenLifetime,
		Filed: report.Kind == reconnect.Filed,
	}
	drop.kept, drop.broken, drop.unproven = promiseSets(report.Promises)
	for _, finding := range report.Findings {
		drop.Bug = drop.Bug || finding.Class == reconnect.ClassBug
		drop.Outage = drop.Outage || finding.Class == reconnect.ClassOutage
		drop.BadRestore = drop.BadRestore || finding.Name == reconnect.FoundStaleRestore ||
			finding.Name == reconnect.FoundStateMismatch
		// A server may refuse a late return in its own words, such as "seat not found".
		if finding.Name == reconnect.FoundGraceExpired && drop.Outcome == reconnect.OutcomeRefused &&
			drop.Reason != reconnect.TokenExpired {
			drop.Reason = reconnect.GraceExpired
		}
	}
	return drop
}

// PopulationOf gathers diagnosed reports that are already in memory.
func PopulationOf(reports []reconnect.Report) Population {
	drops := make([]Drop, len(reports))
	cohorts := make([]reconnect.Attributes, len(reports))
	for i, report := range reports {
		drops[i], cohorts[i] = DropOf(report), report.Attributes
		drops[i].Cohort = i
	}
	return Population{Cohorts: cohorts, Drops: func(yield func(*Drop) bool) {
		for i := range drops {
			if !yield(&drops[i]) {
				return
			}
		}
	}}
}

// Basis says which kind of report is behind a figure.
type Basis string

// The bases. Filed reports come from unhappy players, so they are used only
// where there is no capture at all.
const (
	FromCaptures Basis = "captures"
	FromFiled    Basis = "filed"
)

// measured is the drops that rates are computed from.
func (p Population) measured() (iter.Seq[*Drop], Basis) {
	filedOnly := false
	for drop := range p.Drops {
		if filedOnly = drop.Filed; !filedOnly {
			break
		}
	}
	basis := FromCaptures
	if filedOnly {
		basis = FromFiled
	}
	return func(yield func(*Drop) bool) {
		p.Drops(func(drop *Drop) bool { return drop.Filed != filedOnly || yield(drop) })
	}, basis
}

// resumed reports whether the player did get their slot back.
func (d *Drop) resumed() bool { return d.Outcome == reconnect.OutcomeResumed }

// serverFailed reports whether the session went down with its server or its match.
func (d *Drop) serverFailed() bool {
	return d.Outcome != reconnect.OutcomeNoDrop && (d.Outage || d.Cause.ServerFailure() || d.Reason.ServerFailure())
}

// triedToResume reports whether the drop counts towards the success rate: the
// player came back, to a match that still wanted them.
func (d *Drop) triedToResume() bool {
	if d.Outcome == reconnect.OutcomeRefused {
		return d.Reason.Meaning() != reconnect.Kicked && d.Reason.Meaning() != reconnect.MatchEnded
	}
	return d.resumed() || d.Outcome == reconnect.OutcomeStartedOver || d.Outcome == reconnect.OutcomeStuck
}

// undecided reports whether the player came back to what may or may not have been their slot.
// Their gap counts, but as neither a success nor a failure.
func (d *Drop) undecided() bool { return d.Outcome == reconnect.OutcomeReturned }
