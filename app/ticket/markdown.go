package ticket

import (
	"fmt"
	"strings"
	"unicode"
)

// document builds Markdown. Whatever a player may have written goes in through
// code, prose or quotation, so that it cannot add markup, a link or a mention.
type document struct{ strings.Builder }

func (d *document) paragraph(format string, args ...any) {
	fmt.Fprintf(d, format+"\n\n", args...)
}

// table writes rows of cells that are already safe, and nothing if there are none.
func (d *document) table(heading string, head []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	d.paragraph("## %s", heading)
	line := func(cells []string) {
		for _, cell := range cells {
			d.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
		}
		d.WriteString("|\n")
	}
	line(head)
	d.WriteString(strings.Repeat("|---", len(head)) + "|\n")
	for _, row := range rows {
		line(row)
	}
	d.WriteString("\n")
}

// quotation writes text as a fenced block, keeping its lines.
func (d *document) quotation(text string) {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = oneLine(line)
	}
	fence := fenceFor(text, "```")
	d.paragraph("%stext\n%s\n%s", fence, strings.Join(lines, "\n"), fence)
}

// code spells a value as a code span, or as nothing if it is empty.
func code[T ~string](value T) string {
	text := strings.TrimSpace(oneLine(string(value)))
	if text == "" {
		return ""
	}
	// In a table a backslash would cancel the escape of the pipe after it, and end the cell.
	text = strings.ReplaceAll(text, `\|`, `\ |`)
	fence := fenceFor(text, "`")
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

// prose escapes a sentence that may quote a player. Trackers find mentions and
// links after unescaping, so a zero-width space breaks those.
func prose(text string) string {
	const gap = "\u200b"
	return strings.NewReplacer(
		`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "~", `\~`, "[", `\[`, "]", `\]`, "$", `\$`, "<", "&lt;", ">", "&gt;", "&", "&amp;",
		"@", "@"+gap, "#", `\#`+gap, "://", ":"+gap+"//", "www.", "www"+gap+".",
	).Replace(oneLine(text))
}

// fenceFor is a run of backticks longer than any in text.
func fenceFor(text, shortest string) string {
	longest := ""
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, run)
	}
	return max(shortest, longest+"`")
}

func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, text)
}

// facts is a table of names and values, which leaves out the empty ones.
type facts [][]string

func (f *facts) add(name, value string) {
	if value != "" {
		*f = append(*f, []string{name, value})
	}
}
