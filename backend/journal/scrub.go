package journal

import (
	"slices"

	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/packed"
)

// scrub replaces copies of the player's tokens in a page. It finds those that
// arrived before the token did, or after a restart.
func (p *page) scrub() {
	var fingerprints []string
	for _, event := range p.allEvents() {
		if fingerprint := event.Fingerprint(); fingerprint != "" {
			fingerprints = append(fingerprints, fingerprint)
		}
	}
	if len(fingerprints) == 0 {
		return
	}
	slices.Sort(fingerprints)
	known := func(fingerprint string) bool {
		_, found := slices.BinarySearch(fingerprints, fingerprint)
		return found
	}
	scrubbed := false
	for _, events := range [][]packed.Event{p.Carried.Context, p.Carried.Events, p.Events} {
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
