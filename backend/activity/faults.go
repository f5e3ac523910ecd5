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

// NoteCancelled records who ended some faults early. It takes their IDs by player.
func (l *Log) NoteCancelled(ctx context.Context, author string, ended map[string][]string) error {
	return l.db.Write(ctx, func(tx *store.Tx) error {
		for player, faultIDs := range ended {
			if err := tx.Exec(`UPDATE fault_players SET cancelled_by = ? WHERE player = ?
				AND action IN (SELECT id FROM actions WHERE fault_id IN (SELECT value FROM json_each(?)))`,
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
