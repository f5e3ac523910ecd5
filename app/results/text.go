package results

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/rejoin-console/rejoin/app/terminal"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/checklist"
)

const shownLines = 12 // of each program's output

// Line is the item on one line of a terminal.
func (i Item) Line() string {
	if i.Took == 0 { // a scenario, on the virtual clock
		return terminal.Text(strings.TrimSpace(fmt.Sprintf("%s  %-20s %s", i.Label(), i.Name, i.Notes())))
	}
	line := fmt.Sprintf("%-8s  %-19s %3.0f s  %s", i.Label(), i.Name, i.Took.Duration().Seconds(), i.Notes())
	return terminal.Text(strings.TrimSpace(line))
}

// Notes names the findings by which a check failed, or else what its reports say.
func (i Item) Notes() string {
	var notes []string
	for _, name := range i.Findings {
		notes = append(notes, string(name))
	}
	for _, report := range i.Reports {
		if len(i.Findings) == 0 {
			notes = append(notes, string(report.Outcome))
		}
		for _, finding := range report.Findings {
			notes = appendNew(notes, string(finding.Name))
		}
	}
	text := strings.Join(notes, ", ")
	if len(slices.Compact(slices.Clone(i.Runs))) > 1 {
		text += " (varies: " + join(i.Runs) + ")"
	}
	return text
}

// Shown lists the promises by their standing.
func (i Item) Shown() string {
	var parts []string
	for _, standing := range []reconnect.Standing{reconnect.Kept, reconnect.Broken, reconnect.Unproven} {
		if promises := i.Promises.With(standing); len(promises) > 0 {
			parts = append(parts, string(standing)+": "+join(promises))
		}
	}
	return strings.Join(parts, "; ")
}

func join[T ~string](words []T) string {
	plain := make([]string, len(words))
	for i, word := range words {
		plain[i] = string(word)
	}
	return strings.Join(plain, ", ")
}

// Announce prints an item as soon as it is known. A pass also says what it proved, and what it could not.
func (i Item) Announce(w io.Writer) {
	fmt.Fprintln(w, i.Line())
	if i.Passed && i.Took > 0 {
		for _, line := range slices.DeleteFunc([]string{strings.Join(i.Proved, " "), i.Shown()}, isEmpty) {
			fmt.Fprintf(w, "%10s%s\n", "", terminal.Text(line))
		}
	}
}

func isEmpty(text string) bool { return text == "" }

// Reasons are why an item did not pass, a sentence each.
func (i Item) Reasons() []string {
	reasons := slices.Concat(i.Failures, i.Unproven)
	for _, why := range i.Allowed {
		reasons = append(reasons, "Allowed: "+why)
	}
	return reasons
}

// Detail is the reasons, reports and last output of an item.
func (i Item) Detail() string {
	var text strings.Builder
	for _, reason := range i.Reasons() {
		fmt.Fprintln(&text, terminal.Text(reason))
	}
	for _, report := range i.Reports {
		fmt.Fprintln(&text)
		_ = terminal.Explanation(&text, report) // a Builder takes anything
	}
	for _, output := range i.Outputs {
		fmt.Fprintf(&text, "\nLast output of %s:\n", terminal.Text(output.Program))
		for _, line := range output.Lines[max(0, len(output.Lines)-shownLines):] {
			fmt.Fprintln(&text, "  "+terminal.Text(line))
		}
	}
	return text.String()
}

// Conclude explains each item that did not pass, and counts them all. Only a
// failure gets its evidence; the same sentences are given once.
func (r Results) Conclude(w io.Writer) {
	told := map[string]string{}
	for _, item := range r.Items {
		reasons := strings.Join(item.Reasons(), "\n")
		switch first := told[reasons]; {
		case item.Passed:
		case first != "" && len(item.Findings) == 0:
			fmt.Fprintf(w, "\n--- %s\nAs for %s.\n", terminal.Text(item.Name), terminal.Text(first))
		case item.standing() == failed:
			fmt.Fprintf(w, "\n--- %s\n%s", terminal.Text(item.Name), item.Detail())
		default:
			fmt.Fprintf(w, "\n--- %s\n%s", terminal.Text(item.Name), Item{Failures: item.Reasons()}.Detail())
		}
		told[reasons] = cmp.Or(told[reasons], item.Name)
	}
	fmt.Fprintln(w)
	for _, remark := range r.Remarks() {
		fmt.Fprintln(w, terminal.Text(remark))
	}
	fmt.Fprintln(w, r.Tally())
}

// Remarks say what the run as a whole did not do or show.
func (r Results) Remarks() (remarks []string) {
	for _, promise := range reconnect.AllPromises {
		if advice := r.toProve(promise); advice != "" {
			remarks = append(remarks, fmt.Sprintf("No check showed %s. %s", promise, advice))
		}
	}
	var whys []string
	names := map[string][]string{}
	for _, check := range r.LeftOut {
		whys, names[check.Why] = appendNew(whys, check.Why), append(names[check.Why], check.Name)
	}
	for _, why := range whys {
		remarks = append(remarks, fmt.Sprintf("Left out %s: %s.", join(names[why]), why))
	}
	for _, a := range r.Unneeded {
		remarks = append(remarks, fmt.Sprintf("The allowance for %s in %s is no longer needed.",
			cmp.Or(a.Finding, "any failure"), cmp.Or(a.Check, "any check")))
	}
	return remarks
}

// toProve says what to send, if a pass left a promise unproven and no check settled it.
func (r Results) toProve(promise reconnect.Promise) (advice string) {
	for _, item := range r.Items {
		switch standing := item.Promises.Of(promise); {
		case standing == reconnect.Kept || standing == reconnect.Broken:
			return ""
		case standing == reconnect.Unproven && item.Verdict == checklist.Pass:
			advice = cmp.Or(advice, checklist.ToProve(item.Reports, promise))
		}
	}
	return advice
}
