package diagnose_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/diagnose"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// standings spells promises in their order: + kept, ! broken, ? unproven, . does not apply.
func standings(r reconnect.Report) string {
	signs := map[reconnect.Standing]string{reconnect.Kept: "+", reconnect.Broken: "!", reconnect.Unproven: "?", "": "."}
	var text strings.Builder
	for _, promise := range reconnect.AllPromises {
		text.WriteString(signs[r.Promises.Of(promise)])
	}
	return text.String()
}

const fullAccount = `0 joined s1 token=a slot=x; 59 playing s1 slot=x seq=4 count=4; 60 dropped s1 state={"score":3};
	61 detected s1 by=client; 68 held s1 timeout state={"score":3}; 69 changed - score=4; 72 attempted s2 token=a;
	72 accepted s2 token=b active=s2 slot=x; 72 restored s2 state={"score":4}; 72.1 synced s2; 73 playing s2 slot=x seq=6 count=6`

func TestPromises(t *testing.T) {
	for script, want := range map[string]string{
		fullAccount:                              "++++++++",
		cut + resume:                             "+++++???",
		"60 held s1; 62 accepted s2":             "?++++???",
		"0 joined s1; 62 accepted s2":            "?+++????",
		"60 closed s1 x; 62 returned s2":         "??+?+???",
		cut:                                      "+???????",
		cut + "90 released - timed_out":          "++?.....",
		cut + "90 released -; 99 gave_up -":      "+++.....",
		cut + "70 released - timed_out":          "+!?.....",
		cut + "62 refused s2 no":                 "+?+!....",
		cut + resume + "68 stalled s2":           "+++++??!",
		cut + "70 released - x; 72 refused s2 x": "+!+.....",
		"0 returned s1 slot=a; 60 held s1 timeout; 200 returned s2 slot=a": "??+++???",
		cut + "86 accepted s2 node=b; 90 released - x node=a":              "+?+++???",
		joined + "60 closed s1 kicked":                                     "........",
		fullAccount + "; 80 stalled s2":                                    "+++++++?",
	} {
		assert.Equal(t, want, standings(diagnose.Diagnose(report(t, script))), script)
	}
}

func TestWithNoGracePeriodStatedAHoldIsUnproven(t *testing.T) {
	r := report(t, cut+"70 released - grace_expired")
	r.Policy = reconnect.Terms{}
	r = diagnose.Diagnose(r)
	assert.Equal(t, reconnect.Unproven, r.Promises.Held)
	assert.Equal(t, "the grace period, in the policy or as `grace_ms` on `held`", diagnose.ToProve(r, reconnect.PromiseHeld))
}

func TestAnUnprovenPromiseDoesNotAskForWhatWasSent(t *testing.T) {
	stalled := diagnose.Diagnose(report(t, fullAccount+"; 80 stalled s2"))
	assert.Contains(t, diagnose.ToProve(stalled, reconnect.PromisePlaying), "what followed the stall")
	skewed := diagnose.Diagnose(report(t, "60 held s1 timeout node=a; 85 refused s2 no node=b; 90 released - timeout node=a"))
	assert.Contains(t, diagnose.ToProve(skewed, reconnect.PromiseAdmitted), "whose clocks agree")
}

func TestLeavingStepsOutOfASoundDropBreaksNothing(t *testing.T) {
	whole := report(t, fullAccount)
	for kept := range 1 << len(whole.Timeline) {
		r, next := whole, 0
		r.Timeline = slices.DeleteFunc(slices.Clone(whole.Timeline), func(reconnect.Event) bool { next++; return kept&(1<<(next-1)) == 0 })
		r = diagnose.Diagnose(r)
		require.False(t, reconnect.HasClass(r.Findings, reconnect.ClassBug), asJSON(t, r))
		require.NotContains(t, standings(r), ".", asJSON(t, r))
		for _, promise := range r.Promises.With(reconnect.Unproven) {
			require.NotEmpty(t, diagnose.ToProve(r, promise))
		}
	}
}
