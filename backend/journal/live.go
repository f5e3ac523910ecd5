package journal

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/inbox"
	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/store"
	"github.com/rejoin-console/rejoin/backend/watch"
)

// linkMinutes is how many of a player's last minutes have their captures listed.
const linkMinutes = 10

// CaptureLink points from a player to one of their recent captures.
type CaptureLink struct {
	ID       string                  `json:"id"`
	At       time.Time               `json:"at"`
	Outcome  reconnect.Outcome       `json:"outcome"`
	Reason   reconnect.Reason        `json:"reason,omitempty"`
	Fault    string                  `json:"fault,omitempty" doc:"The injected fault that caused it."`
	Findings []reconnect.FindingName `json:"findings" nullable:"false"`
}

func linkTo(report *reconnect.Report) CaptureLink {
	link := CaptureLink{ID: report.ID, At: report.At, Outcome: report.Outcome, Reason: report.Reason, Findings: []reconnect.FindingName{}}
	for _, finding := range report.Findings {
		link.Findings = append(link.Findings, finding.Name)
	}
	if i := slices.IndexFunc(report.Timeline, func(e reconnect.Event) bool { return e.Fault != "" }); i >= 0 {
		link.Fault = report.Timeline[i].Fault
	}
	return link
}

// lastPages gives a player's pages of so many minutes up to their last, in order.
func lastPages(db store.Querier, source, player string, minutes int) ([]*page, error) {
	return readablePages(db, `player = ?2 AND minute > (SELECT max(minute) FROM pages WHERE source = ?1 AND player = ?2) - ?3
		ORDER BY minute`, source, player, minutes)
}

// View gives the live view of a player, if they have events.
func (j *Journal) View(ctx context.Context, source watch.Source, player string, now time.Time) (reconnect.Player, bool, error) {
	stored, err := lastPages(j.db.Reader(ctx), source.Name, player, watch.ViewMinutes)
	if len(stored) == 0 {
		return reconnect.Player{}, false, err
	}
	pages := make([]watch.Page, len(stored))
	for i, p := range stored {
		pages[i] = p.Page
	}
	return source.View(pages, max(now.Sub(stored[len(stored)-1].heard()), 0)), true, err
}

// Captures lists a player's recent captures that are in the inbox, newest first.
func (j *Journal) Captures(ctx context.Context, source, player string) ([]CaptureLink, error) {
	db := j.db.Reader(ctx)
	pages, err := lastPages(db, source, player, linkMinutes)
	if err != nil {
		return nil, err
	}
	links := []CaptureLink{}
	for _, drop := range appendMarks(watch.Marks{}, pages, nil).Drops {
		link, found, err := store.One(db, func(l *CaptureLink) []any { return []any{store.JSON(l)} },
			"SELECT link FROM drops WHERE (source, at, id) = (?, ?, ?) AND link IS NOT NULL", source, drop.At, drop.ID)
		if found && err == nil {
			found, err = inbox.Has(db, link.ID)
		}
		if err != nil {
			return nil, err
		}
		if found {
			links = append(links, link)
		}
	}
	slices.SortStableFunc(links, func(a, b CaptureLink) int { return b.At.Compare(a.At) })
	return links, nil
}

// Recall is for a console's start. It enters in the Roster the players whom the source has heard
// of lately, and notes their tokens. It leaves out, and lists, those whom only a tap was seeing.
func (c *Cutter) Recall(ctx context.Context, tokens *ingest.RecentTokens, now time.Time) (tapped []string, err error) {
	players, err := store.All(c.reader(ctx), store.Column[string],
		"SELECT DISTINCT player FROM pages INDEXED BY pages_by_age WHERE source = ? AND stored_at > ?",
		c.source.Name, now.Add(-watch.LongestSilence).UnixMilli())
	for _, player := range players {
		pages, err := lastPages(c.reader(ctx), c.source.Name, player, 1)
		if err = errors.Join(err, ctx.Err()); err != nil {
			return nil, err
		}
		for _, p := range pages {
			_ = guard(func() error { // a page that panics is set aside when an event next touches it
				for _, fingerprint := range p.fingerprints() {
					tokens.Note(fingerprint)
				}
				if reading := c.source.Read(p.Page); reading.OnlyTapped() {
					tapped = append(tapped, player)
				} else {
					c.Roster.Put(reading.Presence(p.heard()), now)
				}
				return nil
			})
		}
	}
	return tapped, err
}
