package inbox

import (
	"context"
	"database/sql"
	"strconv"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/store"
)

const (
	// A filed report is on its sender's clock, so its time may differ
	// much from the capture's only if they name the same session.
	sameMomentMs = 15_000
	linkWindowMs = 600_000

	maxLinks = 100

	// The index of players is in periods of 2^22 ms, which a query must name as at >> 22.
	periodBits = 22
)

// Link is a report that bears on another.
type Link struct {
	Relation string `json:"relation" enum:"same_drop,crash,dropped_by_crash" doc:"What this report is to the other."`
	reconnect.Report
}

// linkCandidate is what tells which drop of a player a report is about.
type linkCandidate struct {
	key, at        int64
	match, session string
	timed          bool
	capture        sql.Null[int64]
}

// distance says how far apart in time a filed report and a capture are, if they
// can be of one drop.
func (filed linkCandidate) distance(capture linkCandidate) (int64, bool) {
	apart := max(filed.at-capture.at, capture.at-filed.at)
	switch {
	case filed.match != "" && capture.match != "" && filed.match != capture.match:
		return 0, false
	case filed.session != "" && filed.session == capture.session:
		return apart - linkWindowMs, true // nearer than any that rests on time alone
	case !filed.timed && capture.at < filed.at:
		return apart, true // a player complains some time after the drop
	default:
		return apart, apart <= sameMomentMs
	}
}

func (e *edit) candidatesNear(source, player string, kind reconnect.Kind, at int64) (all []linkCandidate, err error) {
	fields := func(s *linkCandidate) []any { return []any{&s.key, &s.at, &s.match, &s.session, &s.timed, &s.capture} }
	from, to := at-linkWindowMs, at+linkWindowMs
	for period := from >> periodBits; period <= to>>periodBits && player != "" && err == nil; period++ {
		var some []linkCandidate
		// If the kind or the limit were arguments, SQLite would compile this again at every call.
		some, err = store.All(e.Tx, fields, `
			SELECT key, at, match, session, timed, capture FROM reports
			WHERE at >> 22 = ? AND player = ? AND player != '' AND kind = '`+string(kind)+`'
			AND at BETWEEN ? AND ? AND source = ? AND NOT crash
			LIMIT `+strconv.Itoa(maxLinks), period, player, from, to, source)
		all = append(all, some...)
	}
	return all, err
}

// link pairs filed reports with the capture of their drop, whichever came first.
func (e *edit) link(r *record) error {
	switch {
	case isCrash(r.Report):
		return nil
	case r.Kind == reconnect.Capture:
		return e.linkAround(r.Source, r.Player, r.At.UnixMilli())
	default:
		filed := linkCandidate{key: r.key, at: r.At.UnixMilli(), match: r.Match, session: r.session, timed: r.timed}
		return e.linkFiled(r.Source, r.Player, filed)
	}
}

// linkAround decides again for each filed report near a capture that has come, changed or gone.
func (e *edit) linkAround(source, player string, at int64) error {
	near, err := e.candidatesNear(source, player, reconnect.Filed, at)
	if err != nil {
		return err
	}
	for _, filed := range near {
		if err := e.linkFiled(source, player, filed); err != nil {
			return err
		}
	}
	return nil
}

func (e *edit) linkFiled(source, player string, filed linkCandidate) error {
	captures, err := e.candidatesNear(source, player, reconnect.Capture, filed.at)
	if err != nil {
		return err
	}
	var best sql.Null[int64]
	var nearest int64
	for _, capture := range captures {
		if distance, ok := filed.distance(capture); ok && (!best.Valid || distance < nearest) {
			best, nearest = sql.Null[int64]{V: capture.key, Valid: true}, distance
		}
	}
	if best.Valid {
		if err := e.Exec("UPDATE reports SET tier = ? WHERE key = ? AND tier = ?", tierEvidence, best, tierClean); err != nil {
			return err
		}
	}
	if best == filed.capture {
		return nil
	}
	if err := e.Exec("UPDATE reports SET capture = ? WHERE key = ?", best, filed.key); err != nil {
		return err
	}
	return e.noteRevision(filed.key)
}

// Links lists, without their timelines, the other reports of a report's drop and
// the server crashes in its match; or, for a crash, the drops in its match.
func (in *Inbox) Links(ctx context.Context, id string) ([]Link, error) {
	return store.All(in.db.Reader(ctx), func(l *Link) []any { return append(summaryFields(&l.Report), &l.Relation) }, `
		SELECT r.summary, r.id, r.message, 'same_drop' FROM reports self JOIN reports r
		ON r.at >> 22 IN ((self.at - 2 * ?2) >> 22, (self.at + 2 * ?2) >> 22) AND r.player = self.player
			AND r.player != '' AND r.kind IN ('capture', 'filed') AND r.at BETWEEN self.at - 2 * ?2 AND self.at + 2 * ?2
		WHERE self.id = ?1 AND r.key != self.key AND coalesce(r.capture, r.key) = coalesce(self.capture, self.key)
		UNION ALL
		SELECT r.summary, r.id, r.message, iif(r.crash, 'crash', 'dropped_by_crash') FROM reports self JOIN reports r
		ON r.match = self.match AND r.match != '' AND r.crash = 1 - self.crash AND r.at BETWEEN self.at - ?2 AND self.at + ?2
		WHERE self.id = ?1 AND r.source = self.source
		LIMIT ?3`, id, linkWindowMs, maxLinks)
}
