package journal

import (
	"slices"

	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/packed"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// mayRevealCopies reports whether adding some events to a page can give scrub
// anything to find. A renewal that comes after all its events is copied in none.
func (p *page) mayRevealCopies(events []packed.Event) bool {
	return slices.ContainsFunc(events, func(event packed.Event) bool {
		renewal := event.Step() == reconnect.TokenIssued && (len(p.Events) == 0 || event.At().After(p.Newest()))
		return event.HasContents() || (event.Fingerprint() != "" && !renewal)
	})
}

// scrub replaces copies of the player's tokens in a page. It finds those that
// arrived before the token did, or long after.
func (p *page) scrub() {
	fingerprints := p.fingerprints()
	if len(fingerprints) == 0 {
		return
	}
	slices.Sort(fingerprints)
	known := func(fingerprint string) bool {
		_, found := slices.BinarySearch(fingerprints, fingerprint)
		return found
	}
	scrubbed := false
	for _, events := range p.lists() {
		for i := range events {
			if events[i].HasContents() {
				if event := events[i].Unpack(); ingest.ScrubKnown(&event, known) {
					events[i], scrubbed = packed.Pack(&event), true
				}
			}
		}
	}
	if scrubbed {
		p.Add() // a resend may now equal its original
	}
}

func (p *page) fingerprints() (all []string) {
	for _, events := range p.lists() {
		for _, event := range events {
			if fingerprint := event.Fingerprint(); fingerprint != "" {
				all = append(all, fingerprint)
			}
		}
	}
	return all
}
