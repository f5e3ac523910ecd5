package explain

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// axis spans the drop, with a lead-in that shows the old session arriving. The
// join is left off it, as that may be an hour before.
func (d drop) axis() Span {
	const shortest = 1000
	end := max(orZero(d.Gap), shortest)
	if n := len(d.Entries); n > 0 {
		end = max(end, d.position(&d.Entries[n-1], 0))
	}
	return Span{From: -end / 10, To: end + end/20}
}

// position places a step on the axis, or gives a fallback if it was not seen.
func (d drop) position(entry *timeline.Entry, fallback reconnect.Millis) reconnect.Millis {
	return *cmp.Or(timeline.Since(d.At, entry.Time()), &fallback)
}

func (d drop) sessionBars(axis Span) []SessionBar {
	bars := []SessionBar{}
	for _, s := range d.Sessions {
		end := cmp.Or(s.Refused, s.Ended, s.Unlisted, s.Released)
		bar := SessionBar{
			ID: s.ID, Role: "new", Open: end == nil, Reason: end.Why(),
			Span: Span{d.position(s.Arrival(), axis.From), d.position(end, axis.To)},
		}
		switch {
		case s.Refused != nil:
			bar.Role = "refused"
		case s == d.Old:
			bar.Role = "old"
		}
		if s.Duplicated() {
			bar.Overlap = &Span{d.position(s.Next.Opened, 0), bar.To}
			bar.Ghost = bar.Overlap
		}
		if dead := d.position(s.Dropped, bar.To); dead < bar.To && (end != nil || bar.Overlap != nil) {
			bar.Ghost = &Span{dead, bar.To}
		}
		if s.Held() != nil {
			bar.Held = &Span{bar.To, max(bar.To, *cmp.Or(timeline.Since(d.At, s.HoldEnd(d.Policy)), &axis.To))}
		}
		bars = append(bars, bar)
	}
	return bars
}

func (d drop) tokenBars() []TokenBar {
	bars := []TokenBar{}
	barOf := func(token reconnect.Token, session string) *TokenBar {
		i := slices.IndexFunc(bars, func(bar TokenBar) bool { return bar.Fingerprint == token.Fingerprint })
		if i < 0 {
			i = len(bars)
			bars = append(bars, TokenBar{
				Fingerprint: token.Fingerprint, Session: session,
				Issued: timeline.Since(d.At, token.IssuedAt), Expires: timeline.Since(d.At, token.ExpiresAt),
			})
		}
		return &bars[i]
	}
	for _, grant := range d.Grants {
		barOf(timeline.Granted(grant), grant.Owner.ID)
	}
	for _, s := range d.Sessions {
		if token := s.Presented(); token != (reconnect.Token{}) {
			bar := barOf(token, "")
			bar.Presented = append(bar.Presented, d.position(s.Arrival(), 0))
			bar.Refused = s.Refused.Why()
		}
	}
	return bars
}

func (d drop) gapBar() *GapBar {
	first := d.Last
	if len(d.Returns) > 0 {
		first = d.Returns[0]
	}
	grace := d.Old.Grace(d.Policy)
	if d.Gap == nil && (grace == 0 || grace == reconnect.Forever || d.Outcome != reconnect.OutcomeNeverReturned) {
		return nil
	}
	bar := &GapBar{Gap: d.Gap, TokenEnd: d.tokenLeft()}
	switch grace {
	case 0:
		bar.Summary = fmt.Sprintf("Back after %s. Nobody has stated the grace period.", *d.Gap)
		return bar
	case reconnect.Forever:
		bar.Summary = fmt.Sprintf("Back after %s. The slot is to be held until the match ends.", *d.Gap)
		return bar
	}
	noticed := orZero(d.Noticed)
	bar.Grace = &Span{noticed, noticed + grace}
	switch late := orZero(d.LateBy(first)); {
	case d.Gap == nil:
		bar.Summary = fmt.Sprintf("Not back within the %s grace period.", grace)
	case late > 0 && d.Old.Held() == nil && d.Noticed == nil && d.Outcome == reconnect.OutcomeResumed:
		bar.Grace = nil
		bar.Summary = fmt.Sprintf("Back after %s. The report does not show when the %s grace period began.", *d.Gap, grace)
	case late > 0:
		bar.Late = true
		bar.Summary = fmt.Sprintf("Back after %s, which is %s too late for the %s grace period.", *d.Gap, late, grace)
	case -late >= grace:
		bar.Summary = fmt.Sprintf("Back after %s, before the %s grace period had begun.", *d.Gap, grace)
	default:
		bar.Summary = fmt.Sprintf("Back after %s, with %s of the %s grace period left.", *d.Gap, -late, grace)
	}
	return bar
}

// tokenLeft is how long after the drop the token expired. The policy stands in
// for the token's own word only after a refusal: some servers' tokens never expire.
func (d drop) tokenLeft() *reconnect.Millis {
	if d.Token(d.Last).ExpiresAt.IsZero() && d.Reason != reconnect.TokenExpired {
		return nil
	}
	left := timeline.Since(d.At, d.TokenExpiry(d.Last))
	if left == nil && d.TokenAge != nil && d.Policy.TokenLifetime > 0 {
		return new(d.Policy.TokenLifetime - *d.TokenAge)
	}
	return left
}
