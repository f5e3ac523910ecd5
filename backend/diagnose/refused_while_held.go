package diagnose

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// refusedWhileHeld: the slot was there, and the player's own attempt was turned away from it.
var refusedWhileHeld = rule{
	Rule: Rule{
		Name: reconnect.FoundRefusedWhileHeld, Class: reconnect.ClassBug, Promise: reconnect.PromiseAdmitted,
		Title: "Refused while the slot was held",
	},
	needs: seenHold | seenRefusal,
	check: findRefusedWhileHeld,
}

func findRefusedWhileHeld(d *drop) {
	s := d.RefusedWhileHeld()
	if s == nil || d.Promises.Admitted == reconnect.Broken || d.Excused(s.Refused) || d.tokenAtFault(s) {
		return
	}
	from := d.From(s)
	if s.Refused.Inferred && (from.Ended == nil || from.Ended.Inferred) {
		return
	}
	fix := "Find why the server turned away the holder of this slot. Check that the client sends its token, " +
		"and that the server looks it up where the slot is held."
	difference, otherNode := differenceBetween(from, s)
	if otherNode {
		fix = "Send a returning player to the node that holds their slot, or keep held slots where every node can find them."
	}
	left := positive(new(d.GraceLeft(from, s.Refused)))
	evidence := d.found(s.Refused, fix, "The player came back%s and was refused%s, though their slot was still there%s%s.",
		clause(" after %s", d.Away(s)), because(s.Refused.Reason), clause(" with %s of grace left", left), difference)
	evidence.Early, evidence.Tokens = left, d.presented(s)
}

// tokenAtFault reports whether a refusal blames the token, and the timeline does not clear it.
func (d *drop) tokenAtFault(s *timeline.Session) bool {
	switch s.Refused.Reason {
	case reconnect.BadSignature:
		return !d.Current(s)
	case reconnect.TokenExpired:
		return !d.Current(s) || d.Token(s).ExpiresAt.Sub(s.Refused.At) <= timeline.Skew
	default:
		return s.Refused.Reason == reconnect.TokenUsed
	}
}

// differenceBetween words what sets a refused attempt apart from the session that holds the slot.
func differenceBetween(holder, refused *timeline.Session) (words string, otherNode bool) {
	was := []*timeline.Entry{holder.Held(), holder.Released, holder.Opened}
	now := []*timeline.Entry{refused.Refused, refused.Attempted}
	if held, asked := nodeOf(was), nodeOf(now); held != "" && asked != "" && held != asked {
		return fmt.Sprintf(": node %s held it, and node %s refused", reconnect.ShortID(held), reconnect.ShortID(asked)), true
	}
	before, after := attributesOf(was), attributesOf(now)
	var changed, added []string
	for _, name := range after.SortedNames(nil) {
		old, value := reconnect.ShortID(before.Text(name)), reconnect.ShortID(after.Text(name))
		switch {
		case before[name] == nil:
			added = append(added, name+" "+value)
		case before[name] != after[name]:
			changed = append(changed, fmt.Sprintf("%s went from %s to %s", name, old, value))
		}
	}
	const few = 3
	switch {
	case changed != nil:
		return ": " + strings.Join(changed[:min(len(changed), few)], ", "), false
	case added != nil:
		return ": the attempt had " + strings.Join(added[:min(len(added), few)], ", "), false
	default:
		return "", false
	}
}

// nodeOf is the first server that any of the steps names. A client names itself.
func nodeOf(steps []*timeline.Entry) string {
	for _, step := range steps {
		if step != nil && step.Node != "" && step.FromServer() {
			return step.Node
		}
	}
	return ""
}

// attributesOf merges the steps' attributes. The first step to have one decides it.
func attributesOf(steps []*timeline.Entry) reconnect.Attributes {
	merged := reconnect.Attributes{}
	for _, step := range slices.Backward(steps) {
		if step != nil {
			maps.Copy(merged, step.Attributes)
		}
	}
	return merged
}
