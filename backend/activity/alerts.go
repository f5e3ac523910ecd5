package activity

import (
	"context"
	"time"

	"github.com/rejoin-console/rejoin/backend/store"
	"github.com/rejoin-console/rejoin/backend/tune"
)

const (
	maxAlerts = 500 // the oldest go first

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
	Text      string    `json:"text" doc:"It may quote a player."`
	RaisedAt  time.Time `json:"raised_at"`
	Dismissed bool      `json:"dismissed"`
	Delivery  Delivery  `json:"delivery" enum:"pending,delivered,failed,none"`
	Failure   string    `json:"failure,omitempty" doc:"Why the delivery failed."`

	Episode tune.Episode `json:"-"` // read by Raise only
}

// Raise records that the conditions of some alerts hold. One that continues an
// earlier episode adds nothing; any other becomes a new alert.
func (l *Log) Raise(ctx context.Context, holding []Alert, now time.Time) error {
	if len(holding) == 0 {
		return nil
	}
	return l.db.Write(ctx, func(tx *store.Tx) error {
		for _, alert := range holding {
			if err := raise(tx, alert, now); err != nil {
				return err
			}
		}
		return tx.Exec("DELETE FROM alerts WHERE id <= (SELECT max(id) FROM alerts) - ?", maxAlerts)
	})
}

func raise(tx *store.Tx, alert Alert, now time.Time) error {
	recent := now.Add(-tune.Recent).UnixMilli()
	continued, err := tx.Changed(`UPDATE alerts SET seen_at = max(seen_at, ?)
		WHERE source = ? AND rule = ? AND coalesce(issue, '') = ? AND seen_at >= ?`,
		alert.Episode.Seen.UnixMilli(), alert.Source, alert.Rule, alert.Issue, alert.Episode.Since.UnixMilli())
	if continued || err != nil {
		return err
	}
	return tx.Exec(`INSERT INTO alerts (source, rule, issue, text, raised_at, seen_at, delivery)
		SELECT ?1, ?2, nullif(?3, ''), ?4, ?5, ?9, ?6
		WHERE ?3 = '' OR EXISTS (SELECT 1 FROM issues WHERE id = ?3) -- it may just have been erased
		AND (SELECT count(issue) FROM alerts WHERE source = ?1 AND rule = ?2 AND raised_at >= ?7) < ?8`,
		alert.Source, alert.Rule, alert.Issue, alert.Text, now.UnixMilli(), DeliveryPending, recent, maxIssueAlerts, alert.Episode.Seen.UnixMilli())
}

// Alerts lists the alerts of every source, newest first.
func (l *Log) Alerts(ctx context.Context) ([]Alert, error) {
	return store.All(l.db.Reader(ctx), func(a *Alert) []any {
		return []any{&a.ID, &a.Source, &a.Rule, &a.Issue, &a.Text, store.Millis(&a.RaisedAt), &a.Dismissed, &a.Delivery, &a.Failure}
	}, "SELECT id, source, rule, coalesce(issue, ''), text, raised_at, dismissed, delivery, failure FROM alerts ORDER BY id DESC")
}

// DismissAlerts marks as read the alerts with ids from first to last.
func (l *Log) DismissAlerts(ctx context.Context, first, last int64) error {
	return l.db.Exec(ctx, "UPDATE alerts SET dismissed = 1 WHERE id BETWEEN ? AND ?", first, last)
}

// SetDelivery records how the delivery of an alert ended.
func (l *Log) SetDelivery(ctx context.Context, id int64, delivery Delivery, failure string) error {
	return l.db.Exec(ctx, "UPDATE alerts SET delivery = ?, failure = ? WHERE id = ?", delivery, failure, id)
}
