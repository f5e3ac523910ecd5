package tune

import (
	"slices"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Undo takes a change back out of the last of the policies that followed it, which are in order
// of time. A value that any of them edited stays, even if it was later set to the change's again.
func (c Change) Undo(later ...reconnect.Policy) reconnect.Policy {
	since := slices.Concat([]reconnect.Policy{c.After}, later)
	undo := func(termsIn func(reconnect.Policy) reconnect.Terms) reconnect.Terms {
		history := []reconnect.Terms{termsIn(c.Before)}
		for _, policy := range since {
			history = append(history, termsIn(policy))
		}
		return undoTerms(history)
	}
	undone := reconnect.Policy{Overrides: []reconnect.Override{}}
	undone.Terms = undo(func(p reconnect.Policy) reconnect.Terms { return p.Terms })
	for _, override := range since[len(since)-1].Overrides {
		override.Terms = undo(func(p reconnect.Policy) reconnect.Terms { return termsFor(p, override.When) })
		if override.Terms != (reconnect.Terms{}) {
			undone.Overrides = append(undone.Overrides, override)
		}
	}
	return undone
}

// undoTerms takes the terms before a change, then those after it and ever since.
func undoTerms(history []reconnect.Terms) reconnect.Terms {
	return reconnect.Terms{
		Grace:            undoValue(history, func(t reconnect.Terms) Millis { return t.Grace }),
		TokenLifetime:    undoValue(history, func(t reconnect.Terms) Millis { return t.TokenLifetime }),
		TokenRenew:       undoValue(history, func(t reconnect.Terms) Millis { return t.TokenRenew }),
		HeartbeatTimeout: undoValue(history, func(t reconnect.Terms) Millis { return t.HeartbeatTimeout }),
		WhileAway:        undoValue(history, func(t reconnect.Terms) reconnect.WhileAway { return t.WhileAway }),
	}
}

func undoValue[T comparable](history []reconnect.Terms, of func(reconnect.Terms) T) T {
	present := of(history[len(history)-1])
	if slices.ContainsFunc(history[1:], func(t reconnect.Terms) bool { return of(t) != present }) {
		return present
	}
	return of(history[0])
}
