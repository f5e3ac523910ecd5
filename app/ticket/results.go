package ticket

import (
	"strings"

	"github.com/rejoin-console/rejoin/app/results"
)

// Results is the summary of a run of checks or scenarios, for a CI page.
func Results(suite string, all results.Results) string {
	var d document
	var rows [][]string
	for _, item := range all.Items {
		label := item.Label()
		if !item.Passed {
			label = "**" + label + "**"
		}
		rows = append(rows, []string{code(item.Name), label, prose(item.Notes()), prose(item.Shown())})
	}
	d.table(code(suite)+": "+all.Tally(), []string{"check", "verdict", "outcome and findings", "promises"}, rows)
	for _, remark := range all.Remarks() {
		d.paragraph("%s", prose(remark))
	}
	for _, item := range all.Items {
		if item.Passed {
			continue
		}
		d.paragraph("### %s: %s", code(item.Name), strings.ToLower(item.Label()))
		for _, reason := range item.Reasons() {
			d.paragraph("%s", prose(reason))
		}
		d.paragraph("<details><summary>Evidence</summary>")
		d.quotation(strings.TrimSpace(results.Item{Reports: item.Reports, Outputs: item.Outputs}.Detail()))
		d.paragraph("</details>")
	}
	return d.String()
}
