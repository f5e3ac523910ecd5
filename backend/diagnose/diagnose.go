// Package diagnose draws conclusions from a report. It is pure: it never knows
// which source made the report or which bug was planted. Each finding is one
// rule in a file of its name, and missing evidence is never a finding.
package diagnose

import (
	"cmp"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Diagnose puts a report's timeline in order and fills its summary and its
// findings, gravest first. Diagnosing the result again changes nothing.
func Diagnose(report reconnect.Report) reconnect.Report {
	d := readDrop(report)
	d.Kind = cmp.Or(d.Kind, reconnect.Filed)
	d.Summary = d.summarize()
	d.Findings = []reconnect.Finding{}
	for _, rule := range rules() {
		if finding := rule.check(d); finding != nil {
			finding.Name, finding.Class = rule.Name, rule.Class
			d.Findings = append(d.Findings, *finding)
		}
	}
	return d.Report
}
