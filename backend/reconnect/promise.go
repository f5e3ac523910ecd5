package reconnect

import "iter"

// Promise is one thing that a player can count on across a reconnect.
type Promise string

// The promises.
const (
	PromiseNoticed    Promise = "noticed"     // a dead link is noticed in good time, and a live one is not given up
	PromiseHeld       Promise = "held"        // the slot is kept for the grace period, and no longer
	PromiseRetried    Promise = "retried"     // the client keeps trying while the slot is held
	PromiseAdmitted   Promise = "admitted"    // their own attempt, made in time, gets their own slot back
	PromiseOneSession Promise = "one_session" // they are in the match once
	PromiseRestored   Promise = "restored"    // the restore finishes, with the right state
	PromiseDelivered  Promise = "delivered"   // numbered messages arrive once each, both ways
	PromisePlaying    Promise = "playing"     // they stay in, and what they do takes effect
)

// AllPromises lists the promises in the order in which a reconnect meets them.
var AllPromises = []Promise{
	PromiseNoticed, PromiseHeld, PromiseRetried, PromiseAdmitted,
	PromiseOneSession, PromiseRestored, PromiseDelivered, PromisePlaying,
}

// Standing is what the evidence proves of a promise. It is empty where the promise does not apply.
type Standing string

// The standings.
const (
	Kept     Standing = "kept"
	Broken   Standing = "broken"
	Unproven Standing = "unproven"
)

// Promises holds the standing of each promise in one drop.
type Promises struct {
	Noticed    Standing `json:"noticed,omitempty" enum:"kept,broken,unproven"`
	Held       Standing `json:"held,omitempty" enum:"kept,broken,unproven"`
	Retried    Standing `json:"retried,omitempty" enum:"kept,broken,unproven"`
	Admitted   Standing `json:"admitted,omitempty" enum:"kept,broken,unproven"`
	OneSession Standing `json:"one_session,omitempty" enum:"kept,broken,unproven"`
	Restored   Standing `json:"restored,omitempty" enum:"kept,broken,unproven"`
	Delivered  Standing `json:"delivered,omitempty" enum:"kept,broken,unproven"`
	Playing    Standing `json:"playing,omitempty" enum:"kept,broken,unproven"`
}

// Of is the standing of one of AllPromises.
func (p Promises) Of(promise Promise) Standing { return *p.field(promise) }

// Set gives one of AllPromises its standing.
func (p *Promises) Set(promise Promise, standing Standing) { *p.field(promise) = standing }

// All yields the promises that apply, in the order of AllPromises.
func (p Promises) All() iter.Seq2[Promise, Standing] {
	return func(yield func(Promise, Standing) bool) {
		for _, promise := range AllPromises {
			if standing := p.Of(promise); standing != "" && !yield(promise, standing) {
				return
			}
		}
	}
}

// With lists the promises that have a standing.
func (p Promises) With(standing Standing) (promises []Promise) {
	for promise, has := range p.All() {
		if has == standing {
			promises = append(promises, promise)
		}
	}
	return promises
}

func (p *Promises) field(promise Promise) *Standing {
	switch promise {
	case PromiseNoticed:
		return &p.Noticed
	case PromiseHeld:
		return &p.Held
	case PromiseRetried:
		return &p.Retried
	case PromiseAdmitted:
		return &p.Admitted
	case PromiseOneSession:
		return &p.OneSession
	case PromiseRestored:
		return &p.Restored
	case PromiseDelivered:
		return &p.Delivered
	case PromisePlaying:
		return &p.Playing
	default:
		panic("no such promise: " + promise)
	}
}
