package activity

import (
	"context"
	"slices"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/store"
)

// Reached is a player whom a fault reached.
type Reached struct {
	Player      string
	CancelledBy string
}

// Reached lists the players of a source's fault. It is empty if there is no such fault.
func (l *Log) Reached(ctx context.Context, source, faultID string) ([]Reached, error) {
	return store.All(l.db.Reader(ctx), func(r *Reached) []any { return []any{&r.Player, &r.CancelledBy} }, `
		SELECT p.player, p.cancelled_by FROM actions a INDEXED BY actions_by_fault JOIN fault_players p ON p.action = a.id
		WHERE a.fault_id = ? AND a.source = ? ORDER BY p.player`, faultID, source)
}

// RunningFaults gives, by player, the IDs of a source's faults that have no end on record.
func (l *Log) RunningFaults(ctx context.Context, source string) (map[string][]string, error) {
	type row struct{ player, faultID string }
	rows, err := store.All(l.db.Reader(ctx), func(r *row) []any { return []any{&r.player, &r.faultID} }, `
		SELECT p.player, a.fault_id FROM fault_players p INDEXED BY fault_players_running
		CROSS JOIN actions a ON a.id = p.action WHERE p.running AND a.source = ?`, source)
	running := map[string][]string{}
	for _, r := range rows {
		running[r.player] = append(running[r.player], r.faultID)
	}
	return running, err
}

// NoteFinished records that some faults no longer run. It takes their IDs by player.
func (l *Log) NoteFinished(ctx context.Context, ended map[string][]string) error {
	return l.NoteCancelled(ctx, "", ended)
}

// NoteCancelled is NoteFinished for faults that were ended early, and records by whom.
func (l *Log) NoteCancelled(ctx context.Context, author string, ended map[string][]string) error {
	if len(ended) == 0 {
		return nil
	}
	return l.db.Write(ctx, func(tx *store.Tx) error {
		for player, faultIDs := range ended {
			if err := tx.Exec(`UPDATE fault_players SET running = 0, cancelled_by = coalesce(nullif(?, ''), cancelled_by)
				WHERE player = ? AND action IN (SELECT id FROM actions WHERE fault_id IN (SELECT value FROM json_each(?)))`,
				author, player, store.List(faultIDs)); err != nil {
				return err
			}
		}
		return nil
	})
}

// FaultDrop is a drop that a fault caused, or fell into.
type FaultDrop struct {
	ReportID, Player string
	// Stored is false until the drop has an outcome, or one is overdue.
	Stored bool
	// Report has no timeline. It is nil until it is stored, and once it is deleted.
	Report *reconnect.Report
}

// FaultDrops lists up to limit of a fault's drops, of one player or with "" of all.
func (l *Log) FaultDrops(ctx context.Context, faultID, player string, limit int) ([]FaultDrop, error) {
	return store.All(l.db.Reader(ctx),
		func(d *FaultDrop) []any { return []any{&d.ReportID, &d.Player, &d.Stored, store.JSON(&d.Report)} }, `
		SELECT d.report, d.player, d.stored, coalesce(r.summary, 'null')
		FROM fault_drops d LEFT JOIN reports r ON r.id = d.report
		WHERE d.fault_id = ? AND ? IN ('', d.player) ORDER BY d.player, d.report LIMIT ?`, faultID, player, limit)
}

// FaultsOf lists the IDs of the faults that a report's drop is linked to.
func (l *Log) FaultsOf(ctx context.Context, reportID string) ([]string, error) {
	return store.All(l.db.Reader(ctx), store.Column[string], "SELECT fault_id FROM fault_drops WHERE report = ?", reportID)
}

// FaultIDs lists the injected faults that a timeline names.
func FaultIDs(timeline []reconnect.Event) (ids []string) {
	for i := range timeline {
		ids = append(ids, timeline[i].FaultIDs...)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// NoteFaultDrop links a drop to the faults that its events name.
func NoteFaultDrop(tx *store.Tx, source string, drop FaultDrop, faultIDs []string) error {
	for _, id := range faultIDs {
		if err := tx.Exec(`INSERT INTO fault_drops VALUES (?, ?, ?, ?, ?)
			ON CONFLICT DO UPDATE SET stored = max(stored, excluded.stored)`,
			id, drop.ReportID, source, drop.Player, drop.Stored); err != nil {
			return err
		}
	}
	return nil
}

// ForgetFaultDrops unlinks drops that proved to be none, or to be part of another.
func ForgetFaultDrops(tx *store.Tx, reportIDs []string) error {
	return tx.Exec("DELETE FROM fault_drops WHERE report IN (SELECT value FROM json_each(?))", store.List(reportIDs))
}
