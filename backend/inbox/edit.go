package inbox

import (
	"slices"

	"github.com/rejoin-console/rejoin/backend/index"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/store"
)

// edit is a change to reports inside a transaction. It adds up their usage and
// notes each build once, however many reports it touches.
type edit struct {
	*store.Tx
	balances  map[account]*balance
	builds    map[sourceBuild]bool
	upgrading bool // its reports are old ones, and so reopen no issue
}

func applyEdit(tx *store.Tx, change func(*edit) error) error {
	e := &edit{Tx: tx, balances: map[account]*balance{}, builds: map[sourceBuild]bool{}}
	if err := change(e); err != nil {
		return err
	}
	return e.settle()
}

// insert stores a record, unless its ID is already there. If it refuses the
// record for want of room or of a source, it has changed nothing.
func (e *edit) insert(r *record) (added bool, err error) {
	if err := e.checkRoom(r); err != nil {
		return false, err
	}
	result, err := e.Run(`
		INSERT INTO reports (at, player, figures, terms, id, source, kind, match, session, timed, crash, stored_at, tier, size, message, summary)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO NOTHING`,
		r.At.UnixMilli(), r.Player, r.figures, r.terms, r.ID, r.Source, string(r.Kind), r.Match, r.session, r.timed,
		isCrash(r.Report), r.storedAt.UnixMilli(), r.tier(), r.size(), r.Message, r.summary)
	if err != nil {
		return false, err
	}
	if inserted, err := result.RowsAffected(); inserted == 0 {
		return false, err
	}
	if r.key, err = result.LastInsertId(); err != nil {
		return false, err
	}
	if err := e.listMessage(r.key, r.Message); err != nil {
		return false, err
	}
	e.charge(r.Source, r.Kind, 1, r.size())
	return true, e.attach(r, nil)
}

// revise puts a capture in the place of its earlier revision.
func (e *edit) revise(r *record) error {
	found, err := store.All(e.Tx, storedFields, selectStored+"id = ? AND source = ? AND kind = 'capture'", r.ID, r.Source)
	if err != nil {
		return err
	}
	if len(found) == 0 {
		return reconnect.Errorf(reconnect.ErrConflict, "the ID %q belongs to another report", r.ID)
	}
	return e.overwrite(r, found[0])
}

func (e *edit) overwrite(r *record, old stored) error {
	r.key = old.key
	size := r.size()
	if e.upgrading {
		size = old.size // an upgrade must not fill a quota
	}
	if err := e.Exec(`
		UPDATE reports SET at = ?, figures = ?, terms = ?, match = ?, session = ?, tier = ?, size = ?, summary = ? WHERE key = ?`,
		r.At.UnixMilli(), r.figures, r.terms, r.Match, r.session, r.tier(), size, r.summary, r.key); err != nil {
		return err
	}
	if err := e.detach(old, r.groups); err != nil {
		return err
	}
	e.charge(r.Source, r.Kind, 0, size-old.size)
	return e.attach(r, index.IssuesIn(old.terms))
}

// remove deletes the reports that meet an SQL condition, and counts them.
func (e *edit) remove(condition string, args ...any) (int, error) {
	found, err := store.All(e.Tx, storedFields, selectStored+condition, args...)
	if err != nil {
		return 0, err
	}
	for _, old := range found {
		if err := e.Exec("DELETE FROM reports WHERE key = ?", old.key); err != nil {
			return 0, err
		}
		if err := e.unlistMessage(old.key, old.message); err != nil {
			return 0, err
		}
		e.charge(old.source, old.kind, -1, -old.size)
		if err := e.detach(old, nil); err != nil {
			return 0, err
		}
		if old.kind == reconnect.Capture {
			if err := e.linkAround(old.source, old.player, old.at); err != nil {
				return 0, err
			}
		}
	}
	return len(found), nil
}

// listMessage lets a report be found by the words of its message.
func (e *edit) listMessage(key int64, message string) error {
	if message == "" {
		return nil
	}
	return e.Exec("INSERT INTO messages (rowid, message) VALUES (?, ?)", key, asWords(message))
}

func (e *edit) unlistMessage(key int64, message string) error {
	if message == "" {
		return nil
	}
	return e.Exec("INSERT INTO messages (messages, rowid, message) VALUES ('delete', ?, ?)", key, asWords(message))
}

// stored is what must be known of a row to undo its effects.
type stored struct {
	key, at                        int64
	size                           int
	kind                           reconnect.Kind
	source, player, terms, message string
}

const selectStored = "SELECT key, at, size, kind, source, player, terms, message FROM reports WHERE "

func storedFields(s *stored) []any {
	return []any{&s.key, &s.at, &s.size, &s.kind, &s.source, &s.player, &s.terms, &s.message}
}

// attach gives a stored row its timeline, its links, and the issues that it was not yet in.
func (e *edit) attach(r *record, joined []string) error {
	if r.timeline != nil {
		if err := e.Exec("INSERT INTO timelines VALUES (?, ?)", r.key, r.timeline); err != nil {
			return err
		}
	}
	if err := e.noteBuild(r); err != nil {
		return err
	}
	for _, g := range r.groups {
		if !slices.Contains(joined, g.id) {
			if err := e.joinIssue(r, g); err != nil {
				return err
			}
		}
	}
	return e.link(r)
}

// detach takes from a row its timeline and the issues that it does not keep,
// and tells the index that it has changed.
func (e *edit) detach(old stored, keep []group) error {
	if err := e.Exec("DELETE FROM timelines WHERE report = ?", old.key); err != nil {
		return err
	}
	for _, id := range index.IssuesIn(old.terms) {
		if !slices.ContainsFunc(keep, func(g group) bool { return g.id == id }) {
			if err := e.leaveIssue(id); err != nil {
				return err
			}
		}
	}
	return e.noteRevision(old.key)
}

func (e *edit) noteRevision(key int64) error {
	if err := e.unseal(key); err != nil {
		return err
	}
	return e.Exec("INSERT INTO revisions (report) VALUES (?)", key)
}
