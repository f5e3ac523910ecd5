package inbox

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/index"
	"github.com/rejoin-console/rejoin/backend/packed"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// A capture's tier says how soon retention takes it. The numbers are stored.
const (
	tierClean    = 0 // a timeline in which nothing was found
	tierEvidence = 1 // a timeline that proves a finding, or backs a filed report
	tierSummary  = 2 // no timeline
)

// rowOverhead is about what a report's keys and index entries take on disk.
const rowOverhead = 200

// record is a diagnosed report in its stored form.
type record struct {
	reconnect.Report
	key         int64 // set once it is stored
	storedAt    time.Time
	timed       bool
	session     string
	groups      []group
	figures     []byte
	terms       string
	summary     string
	timeline    []byte
	timelineSum [sha256.Size]byte
}

func newRecord(report reconnect.Report, codec packed.Codec) (*record, error) {
	r := &record{
		Report:   report,
		storedAt: time.Now().UTC().Truncate(time.Millisecond),
		timed:    !report.At.IsZero(),
		groups:   groupsOf(report),
		figures:  index.FiguresOf(report),
	}
	if !r.timed {
		r.At = r.storedAt
	}
	issues := make([]string, len(r.groups))
	for i, g := range r.groups {
		issues[i] = g.id
	}
	r.terms = index.TermsOf(report, issues)
	if i := slices.IndexFunc(report.Timeline, isDrop); i >= 0 {
		r.session = report.Timeline[i].Session
	}

	summary := r.Report
	summary.ID, summary.Message, summary.Timeline = "", "", nil // each has its own column
	head, headErr := json.Marshal(summary)
	events, eventsErr := packed.List(report.Timeline)
	if err := cmp.Or(headErr, eventsErr); err != nil {
		return nil, reconnect.Errorf(reconnect.ErrInvalid, "the report cannot be stored: %w", err)
	}
	if r.summary = string(head); len(report.Timeline) > 0 {
		r.timeline, r.timelineSum = codec.Compress(events), sha256.Sum256(events)
	}
	return r, nil
}

// identify derives the record's ID from all that was sent, so that a client_id
// alone leads to no other report. The ID starts with the second of the drop,
// which keeps inserts together at one end of its index.
func (r *record) identify(sent reconnect.Report, salt string) error {
	sent.Timeline = nil
	head, err := json.Marshal(sent)
	if err != nil {
		return err
	}
	id := sha256.Sum256(slices.Concat(head, r.timelineSum[:], []byte(salt)))
	if r.timed {
		binary.BigEndian.PutUint32(id[:], uint32(r.At.Unix()))
	}
	r.ID = hex.EncodeToString(id[:12])
	return nil
}

func isDrop(event reconnect.Event) bool {
	return event.Step == reconnect.Dropped || event.Step == reconnect.Detected || event.Step == reconnect.Held
}

// isCrash tells a server's crash event from a report about a player's drop.
func isCrash(report reconnect.Report) bool {
	return report.Attributes.Text(reconnect.CrashAttribute) == "true"
}

func (r *record) tier() int {
	switch {
	case r.timeline == nil:
		return tierSummary
	case len(r.groups) > 0:
		return tierEvidence
	default:
		return tierClean
	}
}

// size is what counts against a quota: all of a filed report, but only the
// timeline of a capture, whose summaries are limited by number.
func (r *record) size() int {
	if r.Kind == reconnect.Capture {
		return len(r.timeline)
	}
	return len(r.timeline) + len(r.summary) + len(r.terms) + len(r.Message) + rowOverhead
}
