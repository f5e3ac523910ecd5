package inbox

import (
	"context"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Drop is what figures over many reports are made from.
type Drop struct {
	reconnect.Summary
	Kind                 reconnect.Kind
	Source               string
	Grace, TokenLifetime reconnect.Millis // as they applied; 0 if unknown
	Findings             []reconnect.FindingName
	Bug                  bool   // a finding is of class bug
	Linked               bool   // it was filed, and the capture of its drop is stored too
	Split                string // the value of the attribute asked for; "" if it has none
}

// Scan visits the matching reports, latest arrival first, at some tens of
// nanoseconds each. The Drop and all it points to are reused, and visit must not
// call the inbox.
func (in *Inbox) Scan(ctx context.Context, q Query, split string, visit func(*Drop)) error {
	return in.search(ctx, q, func(x *index, f filter) {
		setters := make([]func(*Drop), len(x.terms))
		for id, t := range x.terms {
			setters[id] = t.setter(attributePrefix + split)
		}
		var drop Drop
		var known [figureCount]reconnect.Millis
		figure := func(e entry, which int) *reconnect.Millis {
			if e.figures[which] == unknownFigure {
				return nil
			}
			known[which] = reconnect.Millis(e.figures[which])
			return &known[which]
		}
		for e := range x.matching(f) {
			drop = Drop{Findings: drop.Findings[:0], Linked: x.captureOf(e) != 0}
			drop.At = time.UnixMilli(e.at).UTC()
			drop.Gap, drop.Noticed = figure(e, figureGap), figure(e, figureNoticed)
			drop.TokenAge, drop.MatchTime = figure(e, figureTokenAge), figure(e, figureMatchTime)
			if grace := figure(e, figureGrace); grace != nil {
				drop.Grace = *grace
			}
			if lifetime := figure(e, figureTokenLifetime); lifetime != nil {
				drop.TokenLifetime = *lifetime
			}
			for _, id := range e.terms {
				if set := setters[id]; set != nil {
					set(&drop)
				}
			}
			visit(&drop)
		}
	})
}

// setter writes a term into a Drop, and is nil if a Drop has no place for it.
func (t term) setter(splitField string) func(*Drop) {
	switch {
	case t.field == fieldSource:
		return func(d *Drop) { d.Source = t.value }
	case t.field == fieldKind:
		return func(d *Drop) { d.Kind = reconnect.Kind(t.value) }
	case t.field == fieldOutcome:
		return func(d *Drop) { d.Outcome = reconnect.Outcome(t.value) }
	case t.field == fieldReason:
		return func(d *Drop) { d.Reason = reconnect.Reason(t.value) }
	case t.field == fieldCause:
		return func(d *Drop) { d.Cause = reconnect.Reason(t.value) }
	case t.field == fieldSlotHeld:
		held := t.value == "true"
		return func(d *Drop) { d.SlotHeld = &held }
	case t.field == fieldFinding:
		return func(d *Drop) { d.Findings = append(d.Findings, reconnect.FindingName(t.value)) }
	case t == term{fieldClass, string(reconnect.ClassBug)}:
		return func(d *Drop) { d.Bug = true }
	case strings.EqualFold(t.field, splitField):
		return func(d *Drop) { d.Split = t.value }
	default:
		return nil
	}
}
