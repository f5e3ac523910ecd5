package taps

import (
	"context"
	"slices"

	"github.com/rejoin-console/rejoin/app/hub"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
)

// GraceTold reports whether a source's grace period only records its server's: it
// was told to the source's tap, and no server follows the policy.
func (t *Taps) GraceTold(source string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	e := t.entries[source]
	return e != nil && e.graceTold()
}

func (e *entry) graceTold() bool {
	return e.source != nil && e.Grace == e.source.Policy().Grace && len(e.source.Fetches()) == 0
}

// checkGrace refuses a grace period that is invalid, or that would replace one that
// somebody else stated or that game servers follow, even if that is the default.
func (t *Taps) checkGrace(ctx context.Context, old *entry, wanted settings.Tap, change Change) error {
	if wanted.Grace == 0 {
		return nil
	}
	current, err := t.data.Settings.Policy(ctx, wanted.Source)
	if err != nil {
		return err
	}
	if _, err := tell(wanted.Grace, change.Author).Apply(current); err != nil {
		return err
	}
	stated := current.Policy.Grace
	unclaimed := current.Stated().Grace == 0 && !t.fetched(wanted.Source)
	if unclaimed || stated == wanted.Grace || old.graceTold() || change.ReplaceGrace {
		return nil
	}
	return reconnect.Errorf(reconnect.ErrConflict,
		"the policy of %s has a grace period of %s, not %s; give the tap none to keep it, or change the policy first",
		wanted.Source, stated, wanted.Grace)
}

// fetched reports whether a game server follows a source's policy.
func (t *Taps) fetched(name string) bool {
	return slices.ContainsFunc(t.hub.Sources(), func(s *hub.Source) bool { return s.Name == name && len(s.Fetches()) > 0 })
}

// statedPolicy keeps the default, which nobody set, from having a tap presume a slot released.
func statedPolicy(source *hub.Source) func() reconnect.Policy {
	return func() reconnect.Policy {
		if !source.GraceStated() {
			return reconnect.Policy{}
		}
		return source.Policy()
	}
}

// stateGrace completes a tap that release 1.0 stored, which wrote no policy if the grace period was the default.
func (e *entry) stateGrace(ctx context.Context) (err error) {
	if e.source == nil || e.Grace == 0 {
		return nil
	}
	if current, _ := e.source.PolicyVersion(); current.Version == 0 {
		_, err = e.source.ChangePolicy(ctx, tell(e.Grace, "rejoin"))
	}
	return err
}

func tell(grace reconnect.Millis, author string) settings.PolicyChange {
	return settings.PolicyChange{
		Author: author, Note: "Told to the tap", StatesGrace: true,
		Edit: func(current settings.PolicyVersion) (reconnect.Policy, error) {
			current.Policy.Grace = grace
			return current.Policy, nil
		},
	}
}
