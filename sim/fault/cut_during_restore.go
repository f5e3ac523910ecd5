package fault

// CutDuringRestore interrupts a resume that both ends know of.
const CutDuringRestore Kind = "cut_during_restore"

var cutDuringRestore = definition{
	kind:        CutDuringRestore,
	description: "A cut, then a second one after the resume's reply, before the client has caught up.",
	reach:       onStreams,
	defaults:    Fault{For: DefaultFor},
	severs:      bothEnds,
	offline:     true,
	effect:      secondCut(func(p *passage) bool { return p.Hint == Synced && p.resuming }),
}
