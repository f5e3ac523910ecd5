package terminal

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/rejoin-console/rejoin/backend/diagnose"
	"github.com/rejoin-console/rejoin/backend/logs"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// The rarest causes of a drop share one row past this many.
const causesShown = 8

// LogSummary prints what the drops of a log come to, and what the log cannot show.
func LogSummary(w io.Writer, d *logs.Diagnosis) error {
	var p page
	s, what := d.Summary, "rows of events"
	if d.Format != nil {
		what = "lines in the format " + d.Format.Name
	}
	p.line(logs.Count(s.Drops, "drop"), " in ", logs.Count(s.Sessions, "session"))
	p.line(comma(d.Lines), " ", what, ", from ", d.From.Format(time.DateTime), " to ", d.To.Format(time.DateTime), " UTC")
	p.issues(s)
	p.table("Drops by cause", shares(s.Causes, s.Drops, "not logged"))
	p.table("How they ended", shares(s.Outcomes, s.Drops, ""))
	if s.Outcomes[reconnect.OutcomeUnknown] > 0 {
		p.line("  Where it is unknown, the log shows no return, and no end of the player's slot.")
	}
	p.gaps(s)
	p.blindSpots(d)
	_, err := io.WriteString(w, p.text.String())
	return err
}

func (p *page) issues(s *logs.Summary) {
	if s.Drops == 0 {
		return
	}
	p.line()
	issues := s.Issues()
	if len(issues) == 0 {
		p.line("No issue is proved. What this log cannot show is listed below.")
		return
	}
	p.line("Issues")
	for _, issue := range issues {
		p.line("  ", strings.ToUpper(string(issue.Class)), "  ", diagnose.Title(issue.Name), " (", string(issue.Name), "): ",
			logs.Count(issue.Drops, "drop"))
		p.line("    For example ", issue.Example.Player, " at ", issue.Example.At.Format(time.DateTime), ": ", issue.Summary)
		if issue.Fix != "" {
			p.line("    Fix: ", issue.Fix)
		}
	}
	p.line("  To see a player's drops step by step, add --player ID.")
}

// shares makes a row for each count, largest first.
func shares[Word ~string](counts map[Word]int, total int, unnamed string) (rows [][]string) {
	words := slices.SortedFunc(maps.Keys(counts), func(a, b Word) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	rest := total
	for i, word := range words {
		if i == causesShown {
			return append(rows, []string{"others", comma(rest), percent(rest, total)})
		}
		rows = append(rows, []string{cmp.Or(string(word), unnamed), comma(counts[word]), percent(counts[word], total)})
		rest -= counts[word]
	}
	return rows
}

func (p *page) gaps(s *logs.Summary) {
	gaps := s.Gaps()
	if len(gaps) == 0 {
		return
	}
	limits := []reconnect.Millis{5_000, 15_000, 30_000, 60_000, 120_000, 300_000}
	if s.Grace > 0 && !slices.Contains(limits, s.Grace) {
		limits = append(limits, s.Grace)
		slices.Sort(limits)
	}
	var rows [][]string
	for _, limit := range limits {
		back, _ := slices.BinarySearch(gaps, limit+1)
		rows = append(rows, []string{"within " + limit.String(), comma(back), percent(back, len(gaps))})
	}
	p.table(fmt.Sprintf("Time away, of the %s who came back (median %s)", comma(len(gaps)), gaps[len(gaps)/2]), rows)
	if s.Grace > 0 {
		p.line("  ", comma(s.Late), " of them (", percent(s.Late, len(gaps)), ") came over ", s.Grace.String(),
			" after the server had noticed the drop, and so after the grace period.")
	} else {
		p.line("  Give the grace period with --grace to see how many came too late.")
	}
	if s.Undated > 0 {
		p.line("  ", comma(s.Undated), " of these times start when the server noticed, as the log does not date the drop itself.")
	}
}

// blindSpots says what to add to the log for each promise that it leaves unproven.
func (p *page) blindSpots(d *logs.Diagnosis) {
	var rows [][]string
	for _, promise := range reconnect.AllPromises {
		if count := d.Summary.Promises[promise]; count != nil && count.Drops[reconnect.Unproven] > 0 {
			rows = append(rows, []string{
				string(promise), "unproven in " + comma(count.Drops[reconnect.Unproven]), "send " + diagnose.ToProve(count.Unproven, promise),
			})
		}
	}
	p.table("What this log cannot show, and what would show it", rows)
	if len(rows) > 0 {
		p.line(`  A server sends a step by printing it, as in: REJOIN accepted {"player": "ana", "session": "s2"}`)
	}
	notes := d.Notes()
	if d.Format != nil && d.Format.Note != "" && !slices.Contains(notes, d.Format.Note) {
		notes = append(notes, d.Format.Note)
	}
	p.notes(notes)
}

func (p *page) notes(notes []string) {
	rows := make([][]string, len(notes))
	for i, note := range notes {
		rows[i] = []string{note}
	}
	p.table("Notes", rows)
}

func comma(n int) string { return humanize.Comma(int64(n)) }

// percent never rounds some to none, or most to all.
func percent(part, whole int) string {
	share := (200*part + whole) / (2 * whole)
	switch {
	case share == 0 && part > 0:
		return "<1%"
	case share == 100 && part < whole:
		return ">99%"
	default:
		return fmt.Sprintf("%d%%", share)
	}
}
