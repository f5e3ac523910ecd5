package activity

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/rejoin-console/rejoin/backend/store"
	"github.com/rejoin-console/rejoin/backend/tune"
)

const (
	maxAlerts = 500 // the oldest go first, but for conditions that still hold

	// Anyone who has the game can open issues, so a source announces only so many
	// in any tune.Recent.
	maxIssueAlerts = 10
)

// Delivery says how far an alert has got towards the webhook.
type Delivery string

// The states of delivery.
const (
	DeliveryPending Delivery = "pending"
	DeliveryDone    Delivery = "delivered"
	DeliveryFailed  Delivery = "failed"
	DeliveryNone    Delivery = "none" // no webhook wanted it
)

// Alert is one episode of a condition.
type Alert struct {
	ID        int64     `json:"id"`
	Source    string    `json:"source"`
	Rule      tune.Rule `json:"rule" enum:"success_falling,grace_cluster,match_dropped,new_issue,issue_regressed,quota_filling,events_lost"`
	Issue     string    `json:"issue,omitempty" doc:"The id of the issue that it is about."`
	Text      string    `json:"text" doc:"How it stood at the start. It may quote a player."`
	Present   string    `json:"present,omitempty" doc:"How it stands now, or stood at the end, if that differs."`
	RaisedAt  time.Time `json:"raised_at"`
	EndedAt   time.Time `json:"ended_at,omitzero" required:"false" doc:"Absent while it is open."`
	Dismissed bool      `json:"dismissed"`
	Delivery  Delivery  `json:"delivery" enum:"pending,delivered,failed,none" doc:"Of the latest message: its start, or its end."`
	Failure   string    `json:"failure,omitempty" doc:"Why the latest attempt at delivery failed."`

	Usual float64 `json:"-"` // as in tune.Alarm
}

// Open reports whether the alert's condition is not yet over.
func (a Alert) Open() bool { return a.EndedAt.IsZero() }

// Alarm is how a condition stands in one source.
type Alarm struct {
	tune.Alarm
	Source, Issue string
}

// Raise records how some conditions stand. An alarm updates or ends the alert of its episode, or else
// raises a new one. An alert also ends with its issue, or when no alarm has come for tune.Recent.
func (l *Log) Raise(ctx context.Context, alarms []Alarm, now time.Time) error {
	return l.db.Write(ctx, func(tx *store.Tx) error {
		for _, alarm := range alarms {
			if err := raise(tx, alarm, now); err != nil {
				return err
			}
		}
		silence := fmt.Sprintf("There has been nothing to judge it by for %.0f minutes.", tune.Recent.Minutes())
		return cmp.Or(
			tx.Exec(`UPDATE alerts SET ended_at = ?, present = ?, delivery = ?, failure = ''
				WHERE ended_at IS NULL AND issue IS NULL AND seen_at < ?`,
				now.UnixMilli(), silence, DeliveryPending, now.Add(-tune.Recent).UnixMilli()),
			// The team ended this one itself, so the webhook is not told.
			tx.Exec(`UPDATE alerts SET ended_at = ?, present = 'The issue is ' || issues.status || '.' FROM issues
				WHERE ended_at IS NULL AND issues.id = issue AND issues.status != 'open'`, now.UnixMilli()),
			tx.Exec("DELETE FROM alerts WHERE id <= (SELECT max(id) FROM alerts) - ? AND (issue NOT NULL OR ended_at NOT NULL)", maxAlerts),
		)
	})
}

func raise(tx *store.Tx, alarm Alarm, now time.Time) error {
	seen := alarm.Seen.UnixMilli()
	id, continued, err := store.One(tx, store.Column[int64], `SELECT id FROM alerts
		WHERE source = ? AND rule = ? AND coalesce(issue, '') = ? AND seen_at >= ? AND (ended_at IS NULL OR seen_at >= ?)
		ORDER BY id LIMIT 1`, alarm.Source, alarm.Rule, alarm.Issue, alarm.Since.UnixMilli(), seen)
	switch {
	case err != nil, !continued && alarm.FollowUp:
		return err
	case !continued:
		return tx.Exec(`INSERT INTO alerts (source, rule, issue, text, raised_at, seen_at, delivery, usual)
			SELECT ?1, ?2, nullif(?3, ''), ?4, ?5, ?6, ?7, ?8
			WHERE ?3 = '' OR EXISTS (SELECT 1 FROM issues WHERE id = ?3) -- it may just have been erased
			AND (SELECT count(issue) FROM alerts WHERE source = ?1 AND rule = ?2 AND raised_at >= ?9) < ?10`,
			alarm.Source, alarm.Rule, alarm.Issue, alarm.Text, now.UnixMilli(), seen, DeliveryPending, alarm.Usual,
			now.Add(-tune.Recent).UnixMilli(), maxIssueAlerts)
	}
	open, err := tx.Changed(`UPDATE alerts SET seen_at = max(seen_at, ?1), present = iif(text = ?2, '', ?2)
		WHERE id = ?3 AND ended_at IS NULL`, seen, alarm.Text, id)
	if !open || !alarm.Over {
		return err
	}
	return tx.Exec("UPDATE alerts SET ended_at = ?, delivery = ?, failure = '' WHERE id = ?", now.UnixMilli(), DeliveryPending, id)
}

// Alerts lists the alerts of every source, newest first.
func (l *Log) Alerts(ctx context.Context) ([]Alert, error) {
	return store.All(l.db.Reader(ctx), func(a *Alert) []any {
		return []any{
			&a.ID, &a.Source, &a.Rule, &a.Issue, &a.Text, &a.Present, store.Millis(&a.RaisedAt), store.Millis(&a.EndedAt),
			&a.Dismissed, &a.Delivery, &a.Failure, &a.Usual,
		}
	}, `SELECT id, source, rule, coalesce(issue, ''), text, present, raised_at, ended_at, dismissed, delivery, failure, usual
		FROM alerts ORDER BY id DESC`)
}

// DismissAlerts marks as read the alerts with ids from first to last.
func (l *Log) DismissAlerts(ctx context.Context, first, last int64) error {
	return l.db.Exec(ctx, "UPDATE alerts SET dismissed = 1 WHERE id BETWEEN ? AND ?", first, last)
}

// SetDelivery records how far an alert's delivery has got, unless the alert has since ended:
// its end is then still to be told.
func (l *Log) SetDelivery(ctx context.Context, alert Alert, delivery Delivery, failure string) error {
	return l.db.Exec(ctx, "UPDATE alerts SET delivery = ?, failure = ? WHERE id = ? AND (issue NOT NULL OR (ended_at IS NULL) = ?)",
		delivery, failure, alert.ID, alert.Open())
}
