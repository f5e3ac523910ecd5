package ingest

import (
	"encoding/json"
	"slices"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/tidwall/gjson"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// event reads one event. Fields that it does not know are left out.
func (d *decoder) event(object gjson.Result) (event reconnect.Event, err error) {
	if err = d.setEventFields(&event, object); err == nil && event.Step == "" {
		err = invalid(`"step" is missing`)
	}
	return event, err
}

func (d *decoder) setEventFields(event *reconnect.Event, object gjson.Result) error {
	return d.eachNamed(object, isEventField, func(name string, value gjson.Result) error {
		return d.setEventField(event, name, value)
	})
}

func (d *decoder) setEventField(event *reconnect.Event, name string, value gjson.Result) (err error) {
	switch name {
	case "at":
		event.At, err = d.moment(value)
	case "step":
		event.Step, err = oneOf(value, reconnect.Steps...)
	case "player":
		event.Player, err = identifier(value)
	case "match":
		event.Match, err = identifier(value)
	case "session":
		event.Session, err = identifier(value)
	case "reason":
		event.Reason, err = reason(value)
	case "token":
		event.Token, err = d.token(value)
	case "active":
		event.Active, err = list(value, maxListItems, identifier)
	case "slot":
		event.Slot, err = identifier(value)
	case "node":
		event.Node, err = identifier(value)
	case "grace_ms":
		event.Grace, err = d.grace(value)
	case "seq":
		event.Seq, err = known(d.whole(value, 1<<53))
	case "count":
		event.Count, err = known(d.whole(value, 1<<53))
	case "tick":
		event.Tick, err = known(d.whole(value, 1<<53))
	case "state":
		event.State = document(value)
	case "live_state":
		event.LiveState = document(value)
	case "what":
		event.What, err = text(value, maxAttributeBytes)
	case "patch":
		event.Patch, err = patch(value)
	case "harmful":
		event.Harmful, err = flag(value)
	case "by":
		event.By, err = oneOf(value, reconnect.ByClient, reconnect.ByServer, reconnect.ByTap)
	case "inferred":
		event.Inferred, err = flag(value)
	case "fault":
		event.Fault, err = identifier(value)
	case "fault_ids":
		event.FaultIDs, err = list(value, maxListItems, identifier)
	case "attributes":
		err = d.addAttributes(&event.Attributes, "", value)
	}
	return err
}

func patch(value gjson.Result) (json.RawMessage, error) {
	if _, err := jsonpatch.DecodePatch([]byte(value.Raw)); err != nil {
		// The library's message quotes the patch, which may hold a secret.
		return nil, invalid(`expected an RFC 6902 patch, as in [{"op": "replace", "path": "/score", "value": 4}]`)
	}
	return document(value), nil
}

// timelineEvent reads an event of a report.
func (d *decoder) timelineEvent(object gjson.Result) (reconnect.Event, error) {
	event, err := d.event(object)
	if err == nil && event.At.IsZero() {
		err = invalid(`"at" is missing`)
	}
	return event, err
}

// streamEvent reads an event that stands alone.
func (d *decoder) streamEvent(record string) (reconnect.Event, error) {
	object, err := parseObject(record, MaxReportBytes)
	if err != nil {
		return reconnect.Event{}, err
	}
	earlier := len(d.secrets)
	event, err := d.event(object)
	if err != nil {
		return event, err
	}
	if event.Player == "" {
		return event, invalid(`"player" is missing`)
	}
	// Rewriting an id here would part the event from those that carry no token.
	for _, secret := range d.secrets[earlier:] {
		ids := []string{event.Session, event.Player, event.Slot, event.Node}
		if slices.ContainsFunc(ids, func(id string) bool { return strings.Contains(id, secret) }) {
			return event, invalid("the token's secret is also used as an id, which would be stored: send a hash of it as the id")
		}
	}
	return event, nil
}
