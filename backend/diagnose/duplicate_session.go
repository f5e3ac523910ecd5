package diagnose

import (
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// duplicateSession: the server listed two sessions at once, or ended the old one
// well after it had let a newer one in.
var duplicateSession = rule{
	Rule: Rule{
		Name: reconnect.FoundDuplicateSession, Class: reconnect.ClassBug, Promise: reconnect.PromiseOneSession,
		Title: "Duplicate session",
	},
	needs: seenOpening | seenEnd,
	check: findDuplicateSession,
}

func findDuplicateSession(d *drop) {
	const fix = "Close the player's old session in the same step that lets the new one in, and do not wait for its timeout."
	for _, old := range d.Sessions {
		if old.Next == nil || (!listedTogether(old) && !old.Outlived()) {
			continue
		}
		overlap := positive(timeline.Elapsed(old.Next.Opened, old.Ended))
		evidence := d.found(old.Next.Opened, fix, "The server kept %s open%s after it let in %s.",
			named("old", old), clause(" for %s", overlap), named("new", old.Next))
		evidence.Overlap, evidence.Sessions = overlap, []string{old.ID, old.Next.ID}
		for _, s := range []*timeline.Session{old, old.Next} {
			if grant := d.LastGrant(s, time.Time{}); grant != nil {
				evidence.Tokens = append(evidence.Tokens, grant.Token)
			}
		}
		return
	}
	// The list is proof by itself, even where its names are not the timeline's.
	for i := range d.Entries {
		if len(d.Entries[i].Active) < 2 {
			continue
		}
		if open := slices.Compact(slices.Sorted(slices.Values(d.Entries[i].Active))); len(open) > 1 {
			evidence := d.found(&d.Entries[i], fix, "The server counted %d sessions of the player at once.", len(open))
			evidence.Sessions = open
			for _, grant := range d.Grants[max(len(d.Grants)-len(open), 0):] {
				evidence.Tokens = append(evidence.Tokens, grant.Token)
			}
			return
		}
	}
}

func listedTogether(old *timeline.Session) bool {
	return old.Listed != nil && slices.Contains(old.Listed.Active, old.Next.ID)
}
