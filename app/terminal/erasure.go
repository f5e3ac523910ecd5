package terminal

import (
	"io"
	"strings"

	"github.com/rejoin-console/rejoin/backend/folder"
)

// Footprints prints what erasing a player would take, and what it would leave.
func Footprints(w io.Writer, footprints []folder.Footprint) error {
	var p page
	var rows [][]string
	var notes []string
	for _, f := range footprints {
		rows = append(rows, []string{
			f.Source, strings.Join(f.Names, ", "), comma(f.Reports), comma(f.Events), comma(f.Actions), comma(f.Mentions),
		})
		if f.Unreadable {
			notes = append(notes, f.Source+": Some damaged events may be anyone's, and go too.")
		}
		for _, reason := range f.Kept {
			notes = append(notes, f.Source+": "+reason)
		}
	}
	p.table("To be erased", underHeader(rows, "source", "names", "reports", "events", "actions", "mentions"))
	p.notes(notes)
	_, err := io.WriteString(w, strings.TrimPrefix(p.text.String(), "\n"))
	return err
}
