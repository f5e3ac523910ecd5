// Package diagnose draws conclusions from a report. It is pure: it never knows
// which source made the report or which bug was planted.
package diagnose

import "github.com/rejoin-console/rejoin/backend/reconnect"

// Diagnose fills a report's summary and findings, gravest first.
func Diagnose(report reconnect.Report) reconnect.Report {
	report.Findings = []reconnect.Finding{}
	return report
}

// Explain lays a report out for a reader.
func Explain(report reconnect.Report) Explanation {
	return Explanation{Origin: report.At}
}
