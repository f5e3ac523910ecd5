package inbox

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/store"
)

// IssueStatus is what the team has decided about an issue.
type IssueStatus string

// The statuses.
const (
	StatusOpen     IssueStatus = "open"
	StatusResolved IssueStatus = "resolved"
	StatusIgnored  IssueStatus = "ignored"
)

// regressed marks an open issue that had been resolved.
const regressed = "regressed"

// assigned is the action of a note that gives an issue to someone, or to nobody.
const assigned = "assigned"

const (
	maxNoteRunes  = 10_000
	maxNameRunes  = 200 // of a build or an assignee
	maxNotesShown = 500
)

// Triage is a decision about an issue, a new assignee, a note, or several of these.
type Triage struct {
	Status   IssueStatus `json:"status,omitempty" enum:"open,resolved,ignored"`
	Build    string      `json:"build,omitempty" doc:"The build that has the fix; goes with resolved."`
	Note     string      `json:"note,omitempty"`
	Assignee *string     `json:"assignee,omitempty" doc:"Any name. An empty one takes the issue from whoever has it."`
}

// Note is one entry in an issue's history.
type Note struct {
	At       time.Time `json:"at"`
	Author   string    `json:"author,omitempty" doc:"Absent for a regression, which Rejoin notes itself."`
	Action   string    `json:"action,omitempty" enum:"open,resolved,ignored,regressed,assigned" doc:"Absent for a plain note."`
	Build    string    `json:"build,omitempty"`
	Text     string    `json:"text,omitempty"`
	Assignee string    `json:"assignee,omitempty" doc:"Goes with assigned; absent if it went to nobody."`
}

func (d Triage) validate() error {
	switch {
	case d.Status == "" && d.Note == "" && d.Assignee == nil:
		return reconnect.Errorf(reconnect.ErrInvalid, "give a status, an assignee or a note that is not empty")
	case !slices.Contains([]IssueStatus{"", StatusOpen, StatusResolved, StatusIgnored}, d.Status):
		return reconnect.Errorf(reconnect.ErrInvalid, "status is open, resolved or ignored, not %.80q", d.Status)
	case d.Build != "" && d.Status != StatusResolved:
		return reconnect.Errorf(reconnect.ErrInvalid, "a build goes only with the status resolved")
	case utf8.RuneCountInString(d.Note) > maxNoteRunes || utf8.RuneCountInString(d.Build) > maxNameRunes:
		return reconnect.Errorf(reconnect.ErrTooLarge,
			"a note has at most %d characters, and a build %d", maxNoteRunes, maxNameRunes)
	case d.Assignee != nil && utf8.RuneCountInString(*d.Assignee) > maxNameRunes:
		return reconnect.Errorf(reconnect.ErrTooLarge, "an assignee's name has at most %d characters", maxNameRunes)
	default:
		return nil
	}
}

// Triage records what author decided about an issue.
func (in *Inbox) Triage(ctx context.Context, id, author string, decision Triage) error {
	decision.Build = strings.TrimSpace(decision.Build) // a pasted space would make it no version
	decision.Note = strings.TrimSpace(decision.Note)
	if err := decision.validate(); err != nil {
		return err
	}
	return in.write(ctx, func(e *edit) error {
		if found, err := store.All(e.Tx, store.Column[string], "SELECT id FROM issues WHERE id = ?", id); len(found) == 0 {
			return cmp.Or(err, errNoIssue(id))
		}
		if decision.Assignee != nil {
			if err := e.assign(id, author, strings.TrimSpace(*decision.Assignee)); err != nil {
				return err
			}
		}
		if decision.Status == "" && decision.Note == "" {
			return nil
		}
		if decision.Status != "" {
			if err := e.Exec(`
				UPDATE issues SET status = ?, regressed = 0, resolved_in = ?,
					known_builds = (SELECT coalesce(max(key), 0) FROM builds)
				WHERE id = ?`, decision.Status, decision.Build, id); err != nil {
				return err
			}
		}
		return e.addNote(id,
			Note{At: time.Now(), Author: author, Action: string(decision.Status), Build: decision.Build, Text: decision.Note})
	})
}

func (e *edit) assign(issue, author, assignee string) error {
	changed, err := e.Changed("UPDATE issues SET assignee = ?1 WHERE id = ?2 AND assignee != ?1", assignee, issue)
	if !changed {
		return err
	}
	return e.addNote(issue, Note{At: time.Now(), Author: author, Action: assigned, Assignee: assignee})
}

// Notes returns an issue's history, oldest first.
func (in *Inbox) Notes(ctx context.Context, id string) ([]Note, error) {
	notes, err := store.All(in.db.Reader(ctx), func(n *Note) []any {
		return []any{store.Millis(&n.At), &n.Author, &n.Action, &n.Build, &n.Text, &n.Assignee}
	}, "SELECT at, author, action, build, text, assignee FROM issue_notes WHERE issue = ? ORDER BY key DESC LIMIT ?", id, maxNotesShown)
	slices.Reverse(notes)
	return notes, err
}

func (e *edit) addNote(issue string, n Note) error {
	return e.Exec("INSERT INTO issue_notes (issue, at, author, action, build, text, assignee) VALUES (?, ?, ?, ?, ?, ?, ?)",
		issue, n.At.UnixMilli(), n.Author, n.Action, n.Build, n.Text, n.Assignee)
}

func errNoIssue(id string) error {
	return reconnect.Errorf(reconnect.ErrNotFound, "there is no issue %.80q: its reports may have expired or been erased", id)
}
