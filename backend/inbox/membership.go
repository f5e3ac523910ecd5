package inbox

import "cmp"

func (r *record) build() string {
	return cmp.Or(r.Attributes.Text("build"), r.Attributes.Text("release"))
}

type sourceBuild struct{ source, name string }

// noteBuild records the order in which a source's builds appear. It is the only
// order that names have which are not versions.
func (e *edit) noteBuild(r *record) error {
	build := sourceBuild{r.Source, r.build()}
	if r.build() == "" || e.builds[build] {
		return nil
	}
	e.builds[build] = true
	return e.Exec("INSERT INTO builds (source, name) VALUES (?, ?) ON CONFLICT DO NOTHING", r.Source, r.build())
}

// joinIssue counts a report in an issue.
func (e *edit) joinIssue(r *record, g group) error {
	now := r.storedAt.UnixMilli()
	if err := e.Exec(`
		INSERT INTO issues (id, source, finding, class, cause, reports, opened_at, status) VALUES (?, ?, ?, ?, ?, 1, ?, ?)
		ON CONFLICT DO UPDATE SET reports = reports + 1`,
		g.id, r.Source, string(g.finding), string(g.class), g.cause, now, string(g.status)); err != nil {
		return err
	}
	if e.upgrading {
		return nil
	}
	return e.reopenIfRegressed(g.id, r)
}

// leaveIssue forgets an issue with its last report, unless it has a history
// worth keeping. One made of a player's own words always goes.
func (e *edit) leaveIssue(id string) error {
	if err := e.Exec("UPDATE issues SET reports = reports - 1 WHERE id = ?", id); err != nil {
		return err
	}
	return e.Exec(`
		DELETE FROM issues WHERE id = ?1 AND reports = 0
		AND (finding = '' OR NOT EXISTS (SELECT 1 FROM issue_notes WHERE issue = ?1))`, id)
}
