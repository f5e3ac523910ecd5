package diagnose

// Coverage says whether the evidence seen so far can prove a finding.
type Coverage struct {
	Rule
	Possible bool     `json:"possible"`
	Send     []string `json:"send,omitempty" doc:"What to send next to make it possible, with field names in backticks."`
}

// PromiseCoverage says whether the evidence seen so far can show a promise kept or broken.
type PromiseCoverage struct {
	Promise
	Shown bool     `json:"shown"`
	Send  []string `json:"send,omitempty" doc:"What to send next to show it, with field names in backticks."`
}

// Coverage says, for every finding, whether this evidence is enough to find it.
func (s Seen) Coverage() (all []Coverage) {
	for _, rule := range rules {
		missing := rule.needs &^ s
		all = append(all, Coverage{rule.Rule, missing == 0, missing.howToSend()})
	}
	return all
}

// PromiseCoverage says, for every promise, whether this evidence is enough to judge it.
func (s Seen) PromiseCoverage() (all []PromiseCoverage) {
	for _, promise := range promises {
		missing := promise.needs &^ s
		all = append(all, PromiseCoverage{promise.Promise, missing == 0, missing.howToSend()})
	}
	return all
}
