package tuning

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/rejoin-console/rejoin/app/hub"
	"github.com/rejoin-console/rejoin/backend/folder"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/search"
	"github.com/rejoin-console/rejoin/backend/settings"
	"github.com/rejoin-console/rejoin/backend/tune"
)

// PresentPolicy is the policy that the source's servers follow. Until someone sets one,
// or a grace period in it, its drops say more about that than the defaults do.
func PresentPolicy(
	ctx context.Context, data *folder.Folder, source string, stored settings.PolicyVersion,
) (reconnect.Policy, error) {
	policy := stored.Policy
	if stored.Version > 0 {
		history, err := data.Settings.PolicyHistory(ctx, source)
		if err != nil || source == hub.Sim || slices.ContainsFunc(history, setsGrace) {
			return policy, err
		}
	}
	err := data.Inbox.WithPopulation(ctx, search.Query{}.InSource(source), &tune.Lens{}, func(drops tune.Population) {
		seen := tune.TermsSeen(drops).Clamped()
		if stored.Version > 0 {
			seen = reconnect.Terms{Grace: seen.Grace}
		}
		policy.Terms = seen.Or(policy.Terms)
	})
	return policy, err
}

func setsGrace(version settings.PolicyVersion) bool {
	stated := version.Stated()
	return stated.Grace != 0 || slices.ContainsFunc(stated.Overrides, func(o reconnect.Override) bool { return o.Grace != 0 })
}

// recordedNote marks the version that records limits which were already in force.
const recordedNote = "The limits of the latest drops"

// ChangePolicy makes a change to the present policy. Limits that only the drops gave are recorded
// first, so that those which the change does not name stay, and a trial has them to revert to.
func ChangePolicy(
	ctx context.Context, data *folder.Folder, source *hub.Source, change settings.PolicyChange,
) (settings.PolicyVersion, error) {
	stored, _ := source.PolicyVersion()
	present, err := PresentPolicy(ctx, data, source.Name, stored)
	if err != nil {
		return stored, err
	}
	if present.Terms == stored.Policy.Terms {
		return source.ChangePolicy(ctx, change)
	}
	edit := change.Edit
	recorded, err := source.ChangePolicy(ctx, settings.PolicyChange{
		Author: change.Author, Note: recordedNote, GuessesGrace: true,
		Edit: func(current settings.PolicyVersion) (reconnect.Policy, error) {
			if current.Version == stored.Version {
				current.Policy = present
			}
			_, err := change.Apply(current) // a change that will be refused records nothing
			return current.Policy, err
		},
	})
	if err != nil {
		return recorded, err
	}
	// The edit started from the stored version, and recording its limits is no conflict with that.
	change.Edit = func(current settings.PolicyVersion) (reconnect.Policy, error) {
		if current.Version == stored.Version+1 && current.Note == recordedNote {
			current.Version = stored.Version
		}
		return edit(current)
	}
	return source.ChangePolicy(ctx, change)
}

// IdleOverrides says, a sentence each, which stored overrides cannot apply. A source's drops may
// spell a name otherwise than it was saved, and earlier releases saved any list.
func IdleOverrides(
	ctx context.Context, data *folder.Folder, source string, policy reconnect.Policy,
) (warnings []string, err error) {
	if len(policy.Overrides) == 0 {
		return nil, nil
	}
	if err := policy.CheckOverridesApply(); err != nil {
		warnings = append(warnings, fmt.Sprintf("Not all of this applies: %s.", err))
	}
	spellings, err := SpellingsOf(ctx, data, source)
	for _, override := range policy.Overrides {
		for _, name := range slices.Sorted(maps.Keys(override.When)) {
			if right := spellings.Of(name); right != name {
				warnings = append(warnings,
					fmt.Sprintf("The override for %s matches nobody: write %s.", override.Audience(), right))
			}
		}
	}
	return warnings, err
}
