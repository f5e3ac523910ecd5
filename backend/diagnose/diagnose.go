// Package diagnose says what a report's evidence proves: its findings, and which
// promises were kept. It is pure: it never knows which source made the report or
// which bug was planted. Each finding is one rule in a file of its name. Missing
// evidence is never a finding, and never keeps a promise.
package diagnose

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// Diagnose puts a report's timeline in order and fills its summary, its findings,
// gravest first, and its promises. Diagnosing the result again changes nothing.
func Diagnose(report reconnect.Report) reconnect.Report {
	d := readDrop(report)
	d.Kind = cmp.Or(d.Kind, reconnect.Filed)
	d.Findings, d.Promises = []reconnect.Finding{}, reconnect.Promises{}
	for _, d.rule = range rules {
		d.rule.check(d)
	}
	for i := range promises {
		if promise := &promises[i]; d.Promises.Of(promise.Name) == "" {
			standing, _ := promise.judge(d)
			d.Promises.Set(promise.Name, standing)
		}
	}
	return d.Report
}

// drop is a report while it is being diagnosed.
type drop struct {
	*timeline.Drop
	restores []timeline.Restore
	rule     *rule // the one being checked
}

func readDrop(report reconnect.Report) *drop {
	read := timeline.ReadDrop(report)
	return &drop{Drop: read, restores: read.Restores()}
}

// found records a finding of the present rule, which breaks that rule's promise. It
// points at the step where things went wrong, if that was seen, and gives its evidence to fill in.
func (d *drop) found(at *timeline.Entry, fix, format string, args ...any) *reconnect.Evidence {
	finding := reconnect.Finding{Name: d.rule.Name, Class: d.rule.Class, Summary: fmt.Sprintf(format, args...), Fix: fix}
	if at != nil {
		finding.Evidence.Event = new(at.Index)
	}
	if d.rule.Promise != "" {
		d.Promises.Set(d.rule.Promise, reconnect.Broken)
	}
	d.Findings = append(d.Findings, finding)
	return &d.Findings[len(d.Findings)-1].Evidence
}

// has reports whether a rule earlier in the list has made any of some findings.
func (d *drop) has(names ...reconnect.FindingName) bool {
	for i := range d.Findings {
		if slices.Contains(names, d.Findings[i].Name) {
			return true
		}
	}
	return false
}
