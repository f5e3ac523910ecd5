package inbox

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/store"
)

// HeadRows is how many rows decide whether a file is a version of an earlier one.
const HeadRows = 2000

var rowNumber = regexp.MustCompile(`^\d{1,7}$`)

// importRow is a row with what makes it the same drop when it comes again: its own id,
// or else its time and player, or else its values and the file that it is in.
type importRow struct {
	*record
	exported  bool // by Rejoin, so its ID is settled
	ownID     string
	numbered  bool   // its id is a small number, which another file may give to another drop
	narrowed  bool   // its id was another drop's too, and has had the player and the time added
	named     bool   // by its time and player
	values    string // of a row that has neither, or only a number
	contentID string // its ID if it had been filed
}

// isExported tells a stored report from a row whose "id" is another tool's.
func isExported(row reconnect.Report) bool {
	return row.Findings != nil && row.Kind != "" && exportedID.MatchString(row.ID)
}

func (imp *Import) prepare(ctx context.Context, report reconnect.Report) (row importRow, err error) {
	source := cmp.Or(imp.Source, report.Source)
	if row.exported = isExported(report); !row.exported {
		report.Findings = nil
	}
	keepsID := row.exported && source == report.Source
	report.Source = source
	// An export keeps its findings: the timeline that proved them may have expired.
	if row.record, err = imp.in.prepare(ctx, report, row.exported); err == nil && !keepsID {
		err = row.identify(report, "")
	}
	if err != nil || row.exported {
		return row, err
	}
	row.ownID = cmp.Or(report.ClientID, report.Attributes.Text("id"), report.Attributes.Text("event_id"))
	row.named = row.timed && !imp.DatesOnly && row.Player != ""
	if row.ownID != "" || row.timed && !imp.DatesOnly {
		row.contentID = row.ID
	}
	row.numbered = report.ClientID == "" && rowNumber.MatchString(row.ownID)
	if row.ownID == "" && !row.named || row.numbered && row.Player == "" {
		row.values = valuesOf(report, row.timelineSum)
	}
	return row, nil
}

// valuesOf lists a row's values without their names, so that renaming a column changes nothing.
func valuesOf(report reconnect.Report, timeline [sha256.Size]byte) string {
	values := []string{
		report.Player, report.Match, report.Message, string(report.Outcome), string(report.Reason), string(report.Cause),
		string(timeline[:]), strconv.FormatInt(report.At.UnixNano(), 10),
	}
	for _, figure := range []*reconnect.Millis{report.Gap, report.Noticed, report.TokenAge, report.MatchTime} {
		if figure != nil {
			values = append(values, strconv.FormatInt(int64(*figure), 10))
		}
	}
	for name := range report.Attributes {
		values = append(values, report.Attributes.Text(name))
	}
	slices.Sort(values)
	return strings.TrimLeft(strings.Join(values, "\x00"), "\x00")
}

// idIn gives the row's ID in a lineage of files.
func (row importRow) idIn(lineage string) string {
	var identity string
	switch {
	case row.exported:
		return row.ID
	case row.ownID != "" && row.values != "":
		identity = "id " + lineage + row.ownID
	case row.ownID != "":
		identity = "id " + row.ownID
	case row.named:
		identity = fmt.Sprint("drop ", row.At.UnixNano(), " ", row.Player)
	default:
		identity = "row " + lineage + " " + row.values
	}
	id := sha256.Sum256([]byte(row.Source + " " + string(row.Kind) + " " + identity))
	if row.timed && row.ownID == "" { // keeps inserts together at one end of the index
		binary.BigEndian.PutUint32(id[:], uint32(row.At.Unix()))
	}
	return hex.EncodeToString(id[:12])
}

// isOtherDropThan reports whether a row only shares an id with a report, as when two
// files number their rows. No correction changes both the player and the time, and a
// mere number needs the player, the time of day or an earlier version of its file to bear it out.
func (row importRow) isOtherDropThan(old stored, lineage string) bool {
	otherTime := row.timed && row.At.UnixMilli() != old.at
	otherPlayer := row.Player != "" && old.player != "" && row.Player != old.player
	switch {
	case row.ownID == "" || row.narrowed:
		return false
	case row.numbered && row.Player == "":
		return otherTime && lineage == ""
	default:
		return otherPlayer && (otherTime || row.numbered && !row.named)
	}
}

// narrow adds to an id what tells the row from the other drop that has it.
func (row *importRow) narrow() {
	if row.ownID, row.narrowed = row.ownID+" "+row.Player, true; row.timed {
		row.ownID += " " + row.At.String()
	}
}

// findLineage decides which earlier files' rows this file's may repeat. Times to the
// second tell drops apart in any file. Without them, two regions may well have like
// rows, so a row repeats another only if its whole file is a version of the other's.
func (imp *Import) findLineage(e *edit, rows []importRow) error {
	var head []uint32
	var encoded []byte
	exact, allTimed := false, true
	for _, row := range rows[:min(len(rows), HeadRows)] {
		if row.values != "" {
			sum := sha256.Sum256([]byte(row.values))
			head, encoded = append(head, binary.BigEndian.Uint32(sum[:])), append(encoded, sum[:4]...)
			exact, allTimed = exact || row.timed && !row.At.Equal(row.At.Truncate(time.Minute)), allTimed && row.timed
		}
	}
	if imp.lineage = new(""); exact && allTimed && !imp.AsNew {
		return nil
	}
	*imp.lineage = rand.Text()
	if len(head) == 0 { // such rows may still come, further down
		*imp.lineage = imp.Name
		return nil
	}
	var earlier PastImport
	var lineage string
	var earlierHead []byte
	err := store.Each(e.Tx, []any{&earlier.Name, &earlier.Rejected, &lineage, &earlierHead}, func() error {
		expected := earlier.Name == imp.Name || earlier.Rejected > 0
		sameNumbers := earlier.Name == imp.Name && rows[0].numbered
		if imp.VersionOf == "" && !imp.AsNew && (sameNumbers || isVersion(head, decodeHead(earlierHead), expected)) {
			*imp.lineage, imp.VersionOf = lineage, cmp.Or(earlier.Name, "an earlier file")
		}
		return nil
	}, "SELECT name, rejected, lineage, head FROM imports WHERE source = ? AND lineage != '' ORDER BY id DESC LIMIT 500", imp.Source)
	if err != nil {
		return err
	}
	return e.Exec("UPDATE imports SET lineage = ?, head = ? WHERE id = ?", *imp.lineage, encoded, imp.ID)
}

func decodeHead(encoded []byte) (head []uint32) {
	for sum := range slices.Chunk(encoded, 4) {
		head = append(head, binary.BigEndian.Uint32(sum))
	}
	return head
}

// isVersion compares the first rows of two files. A version is expected if the file
// has the other's name, or the other had bad rows to correct.
func isVersion(head, other []uint32, expected bool) bool {
	if len(other) < len(head) {
		head, other = other, head
	}
	unmatched, shared := map[uint32]int{}, 0
	for _, sum := range head {
		unmatched[sum]++
	}
	kinds := len(unmatched)
	for _, sum := range other {
		if unmatched[sum] > 0 {
			unmatched[sum], shared = unmatched[sum]-1, shared+1
		}
	}
	varied := kinds > 1 && 2*kinds >= len(head)
	switch {
	case slices.Equal(head, other):
		return expected || kinds > 1
	case varied && kinds >= 20: // chance does not repeat so many, in whatever order
		return 10*shared >= 8*len(head)
	case !varied && !expected:
		return false
	}
	// Any two files of a few kinds of row have much in common, so nearly all must agree, and in order.
	needed := len(head) - len(head)/50
	if expected && len(head) > 3 {
		needed = min(needed, len(head)-1)
	}
	return shared >= needed && sharedInOrder(head, other) >= needed
}

// sharedInOrder is the length of the longest common subsequence.
func sharedInOrder(a, b []uint32) int {
	previous, current := make([]int, len(b)+1), make([]int, len(b)+1)
	for _, x := range a {
		for j, y := range b {
			if current[j+1] = max(current[j], previous[j+1]); x == y {
				current[j+1] = previous[j] + 1
			}
		}
		previous, current = current, previous
	}
	return previous[len(b)]
}
