package tuning

import (
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/rejoin-console/rejoin/app/terminal"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/tune"
)

const (
	histogramRows = 20
	barWidth      = 44
)

// Print writes the view for a terminal.
func (v View) Print(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	fmt.Fprintf(table, "%d drops, %d came back\n", v.Drops, v.Returned)
	for _, why := range slices.Sorted(maps.Keys(v.Apart)) {
		fmt.Fprintf(table, "%d counted apart: %s\n", v.Apart[why], why)
	}
	if v.Returned > 0 {
		v.printHistogram(table)
	}
	fmt.Fprintln(table, "\n\tgrace\ttoken lifetime\tsaved\tshare (95% interval)\tslots idle\tper drop")
	printPoint(table, "now", v.Now)
	differ := slices.ContainsFunc(v.Present, func(part tune.Present) bool { return part.Limits != v.Now.Limits })
	for _, part := range v.Present {
		if differ {
			fmt.Fprintf(table, "  %s\t%s\t%s\t\t\t\t\n", terminal.Text(part.Audience), part.Grace, part.TokenLifetime)
		}
	}
	if v.Point != v.Now {
		printPoint(table, "proposed", v.Point)
	}
	if v.Split != nil {
		printSplit(table, *v.Split)
	}
	if v.Trial != nil {
		fmt.Fprintf(table,
			"\nPolicy version %d is on trial until %s.\n", v.Trial.Version, v.Trial.EndsAt.Format("2006-01-02 15:04 MST"))
	}
	fmt.Fprintln(table)
	for _, caveat := range v.Caveats {
		fmt.Fprintln(table, "Caution:", caveat.Text)
	}
	for _, advice := range v.Advice {
		fmt.Fprintln(table, "Advice:", advice.Text)
	}
	return table.Flush()
}

func printPoint(w io.Writer, name string, point tune.Point) {
	fmt.Fprintf(w, "%s\t%s\t%s\t%d\t%s\t%s\t%s\n", name, point.Grace, point.TokenLifetime,
		point.Saved, point.Share, point.IdleSlot, point.IdleSlot/reconnect.Millis(max(point.Drops, 1)))
}

func printSplit(w io.Writer, split tune.Split) {
	split.Other.Value = "(all others)"
	split.Missing.Value = fmt.Sprintf("(unknown, %.1f%%)", 100*split.Unknown.Value)
	fmt.Fprintf(w, "\n%s\tcame back\tnow\tproposed\n", terminal.Text(split.Attribute))
	for _, group := range slices.Concat(split.Groups, []tune.Group{split.Other, split.Missing}) {
		if group.Now.Drops > 0 {
			fmt.Fprintf(w, "%.40s\t%d\t%s\t%s\n", terminal.Text(group.Value), group.Now.Returned, group.Now.Share,
				group.Proposed.Share)
		}
	}
}

// printHistogram joins bins into rows that fit a screen, and marks the rows
// where the grace periods end.
func (v View) printHistogram(w io.Writer) {
	even, rest := v.Histogram[:len(v.Histogram)-1], v.Histogram[len(v.Histogram)-1:]
	var rows []tune.Bin
	tallest := 0
	for _, bins := range append(slices.Collect(slices.Chunk(even, (len(even)+histogramRows-1)/histogramRows)), rest) {
		row := tune.Bin{From: bins[0].From, To: bins[len(bins)-1].To}
		for _, bin := range bins {
			row.Count, row.Resumed, row.Returned = row.Count+bin.Count, row.Resumed+bin.Resumed, row.Returned+bin.Returned
		}
		rows, tallest = append(rows, row), max(tallest, row.Count)
	}

	legend := "# resumed, x failed"
	if slices.ContainsFunc(rows, func(row tune.Bin) bool { return row.Returned > 0 }) {
		legend += ", ? not known which"
	}
	fmt.Fprintln(w, "\ngap\tplayers\t"+legend)
	bar := func(mark string, count int) string {
		return strings.Repeat(mark, int(math.Ceil(barWidth*float64(count)/float64(tallest))))
	}
	for _, row := range rows {
		label, marks := "to "+row.To.String(), ""
		if row.To == 0 {
			label = "over " + row.From.String()
		}
		if row.From < v.Now.Grace && v.Now.Grace <= row.To {
			marks += " <- grace now"
		}
		if row.From < v.Grace && v.Grace <= row.To && v.Grace != v.Now.Grace {
			marks += " <- proposed"
		}
		bars := bar("#", row.Resumed) + bar("x", row.Count-row.Resumed-row.Returned) + bar("?", row.Returned)
		fmt.Fprintf(w, "%s\t%d\t%s%s\n", label, row.Count, bars, marks)
	}
}
