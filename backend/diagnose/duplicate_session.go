package diagnose

import (
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// duplicateSession: the server listed two sessions at once, or ended the old one
// well after it had let a newer one in.
func duplicateSession(d *drop) *reconnect.Finding {
	const fix = "Close the player's old session in the same step that accepts the new one, and do not wait for its timeout."
	for _, old := range d.Sessions {
		if old.Next == nil || (!listedTogether(old) && !old.Outlived()) {
			continue
		}
		overlap := positive(elapsed(old.Next.Opened, old.Ended))
		finding := found(old.Next.Opened, fix, "The server kept %s open%s after it let in %s.",
			named("old", old), clause(" for %s", overlap), named("new", old.Next))
		finding.Evidence.Overlap = overlap
		finding.Evidence.Sessions = []string{old.ID, old.Next.ID}
		for _, s := range []*timeline.Session{old, old.Next} {
			if grant := d.LastGrant(s, time.Time{}); grant != nil {
				finding.Evidence.Tokens = append(finding.Evidence.Tokens, grant.Token)
			}
		}
		return finding
	}
	// The list is proof by itself, even where its names are not the timeline's.
	for i := range d.Entries {
		if open := slices.Compact(slices.Sorted(slices.Values(d.Entries[i].Active))); len(open) > 1 {
			finding := found(&d.Entries[i], fix, "The server counted %d sessions of the player at once.", len(open))
			finding.Evidence.Sessions = open
			for _, grant := range d.Grants[max(len(d.Grants)-len(open), 0):] {
				finding.Evidence.Tokens = append(finding.Evidence.Tokens, grant.Token)
			}
			return finding
		}
	}
	return nil
}

func listedTogether(old *timeline.Session) bool {
	return old.Listed != nil && slices.Contains(old.Listed.Active, old.Next.ID)
}
