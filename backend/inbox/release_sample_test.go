package inbox_test

import (
	"crypto/sha256"
	"encoding/json"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/activity"
	"github.com/rejoin-console/rejoin/backend/inbox"
	"github.com/rejoin-console/rejoin/backend/journal"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
	"github.com/rejoin-console/rejoin/backend/store"
	"github.com/rejoin-console/rejoin/backend/tune"
	"github.com/rejoin-console/rejoin/backend/watch"
)

const sampleSecret = "rj_sample"

// writeSample puts a row in every table.
func (f fixture) writeSample() {
	ctx := f.tb.Context()
	must := func(_ any, err error) { require.NoError(f.tb, err) }

	f.configure(func(s *settings.SourceSettings) { s.IgnorePaths = []string{"/position"} })
	must(f.data.Settings.AddKey(ctx, settings.Key{Name: "game", Role: settings.Reporter, Source: "eu"}))
	hash := sha256.Sum256([]byte(sampleSecret))
	f.exec("UPDATE keys SET hash = ?", hash[:])
	must(f.data.Settings.ChangePolicy(ctx, "eu", settings.PolicyChange{
		Author: "mia", Note: "Longer on phones", TrialEndsAt: noon().Add(day),
		Edit: func(current settings.PolicyVersion) (reconnect.Policy, error) {
			current.Policy.Overrides = []reconnect.Override{{When: map[string]string{"connection": "cellular"}, Terms: reconnect.Terms{Grace: 60_000}}}
			return current.Policy, nil
		},
	}))
	must(nil, f.data.Activity.RecordAction(ctx, "eu", activity.Action{At: noon(), Author: "mia", Player: "ana", What: "cut for 2s"}))
	must(nil, f.data.Activity.RecordAction(ctx, "eu", activity.Action{
		At: noon(), Author: "mia", Match: "m-1", What: "crash for 3 s", FaultID: "f1", Fault: "crash", Recipe: "Server crash",
	}, "ana"))
	must(nil, f.data.Activity.NoteCancelled(ctx, "mia", map[string][]string{"ana": {"f1"}}))
	must(nil, f.data.Store.Write(ctx, func(tx *store.Tx) error {
		return activity.NoteFaultDrop(tx, "eu", activity.FaultDrop{ReportID: "gone", Player: "ana", Stored: true}, []string{"f1"})
	}))

	f.capture(cleanDrop("ana", noon()))
	f.capture(withAttributes(lateDrop("ana", noon()), reconnect.Attributes{"build": "1.4.2", "ping_ms": 180.0}))
	issue := f.onlyIssue().ID
	must(nil, f.Triage(ctx, issue, "mia", inbox.Triage{Status: inbox.StatusResolved, Build: "1.5.0", Note: "Raised the grace period"}))
	filed := asFiled(wrongRestore("ana", noon(), `{"score":3}`, `{"score":4}`))
	filed.Message = "My sword is gone"
	f.add(filed)
	f.skipKeys(segmentKeys)
	imported := complaint("ben", "From an import that was killed")
	imported.At = noon()
	must(f.BeginImport("eu").Add(ctx, []reconnect.Report{imported}))
	imported.Match = "corrected"
	must(f.BeginImport("eu").Add(ctx, []reconnect.Report{imported}))

	f.seal()

	f.writeJournal()
	must(nil, f.data.Activity.NoteIntakes(ctx, "eu", []activity.Intake{{Way: activity.ByEvents, Count: 2, LastAt: noon(), Seen: 3}}))
	must(nil, f.data.Settings.SaveTap(ctx, settings.Tap{Source: "eu", TapSettings: settings.TapSettings{Upstream: "ws://127.0.0.1:2567", Protocol: "colyseus", Grace: 20_000}}))
	must(nil, f.data.Settings.NameDevice(ctx, "eu", settings.Device{Address: "192.0.2.7", Name: "Mia's phone"}))
	must(nil, f.data.Settings.SetWebhook(ctx, settings.Webhook{URL: "https://chat.example/hook", Format: "slack", Sources: []string{"eu"}}))
	must(nil, f.data.Activity.Raise(ctx, []activity.Alarm{{Source: "eu", Issue: issue, Alarm: tune.Alarm{Rule: tune.NewIssue, Text: "A new issue"}}}, noon()))
	id, err := f.data.Settings.AddCase(ctx, settings.Case{YAML: "steps: [{at: 5s, player: ana, fault: cut}]", Author: "mia"})
	must(nil, err)
	must(nil, f.data.Settings.RecordCaseResults(ctx, []settings.CaseResult{{CaseID: id, Failures: []string{"ana was refused"}, RanAt: noon()}}))
}

// writeJournal leaves a drop half in a page and half in a later batch.
func (f fixture) writeJournal() {
	events := cleanDrop("cy", noon()).Timeline
	for i := range events {
		events[i].Player, events[i].Match = "cy", "m-2"
	}
	for i, half := range [][]reconnect.Event{events[:2], events[2:]} {
		batch, err := journal.NewBatch(half)
		require.NoError(f.tb, err)
		require.NoError(f.tb, f.data.Journal.Append(f.tb.Context(), "eu", batch))
		if i == 0 {
			_, err = f.data.Journal.Cutter(watch.Source{Name: "eu"}).Cut(f.tb.Context(), time.Now())
			require.NoError(f.tb, err)
		}
	}
}

// finishJournal gives the timeline of the drop that writeJournal left under way.
func (f fixture) finishJournal() []reconnect.Event {
	require.NoError(f.tb, f.data.Journal.Cutter(watch.Source{Name: "eu"}).Finish(f.tb.Context()), staleAdvice)
	links, err := f.data.Journal.Captures(f.tb.Context(), "eu", "cy")
	require.NoError(f.tb, err)
	require.Len(f.tb, links, 1, staleAdvice)
	report, err := f.Report(f.tb.Context(), links[0].ID)
	require.NoError(f.tb, err)
	return report.Timeline
}

// readSample gives, as JSON, everything that writeSample stored.
func (f fixture) readSample() []byte {
	ctx := f.tb.Context()
	got := func(value any, err error) any {
		require.NoError(f.tb, err, staleAdvice)
		return value
	}
	late := f.issues("finding:grace_expired")
	require.Len(f.tb, late, 1, staleAdvice)

	actions, err := f.data.Activity.Actions(ctx, "eu", activity.ActionQuery{Limit: 10})
	sample := map[string]any{
		"sources": got(f.data.Settings.Sources(ctx)), "usage": got(f.Usage(ctx, "eu")), "key": got(f.data.Settings.KeyOf(ctx, sampleSecret)),
		"policies": got(f.data.Settings.PolicyHistory(ctx, "eu")), "trials": got(f.data.Settings.Trials(ctx)), "actions": got(actions.Items, err),
		"reports": f.all(), "links": f.links(cleanDrop("ana", noon()).ID),
		"found": [][]string{f.players("sword"), f.players("build:1.4* gap:30s..35s is:resolved")},
		"issue": late[0].IssueLabel, "notes": got(f.Notes(ctx, late[0].ID)),
		"intakes": got(f.data.Activity.Intakes(ctx, "eu")),
		"taps":    got(f.data.Settings.Taps(ctx)), "devices": got(f.data.Settings.Devices(ctx, "eu")),
		"webhook": got(f.data.Settings.Webhook(ctx)), "alerts": got(f.data.Activity.Alerts(ctx)),
		"cases": got(f.data.Settings.Cases(ctx)), "case_results": got(f.data.Settings.CaseResults(ctx)),
	}
	sample["journal"] = f.finishJournal() // last, since it stores a report
	contents, err := json.Marshal(sample)
	require.NoError(f.tb, err)
	return contents
}
