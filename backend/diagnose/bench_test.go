package diagnose_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rejoin-console/rejoin/backend/diagnose"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline/timelinetest"
)

func BenchmarkDiagnose(b *testing.B) {
	for _, resumes := range []int{1, 200, 2000} {
		var script strings.Builder
		script.WriteString("0 joined s0 token=t0;")
		for i := range resumes {
			fmt.Fprintf(&script, `%[1]d dropped s%[2]d; %[1]d held s%[2]d state={"score":3}; %[1]d.1 changed - score=4;
				%[1]d.2 accepted s%[1]d token=t%[1]d; %[1]d.2 restored s%[1]d state={"score":4};`, i+1, i)
		}
		r := reconnect.Report{Policy: reconnect.DefaultPolicy().Terms, Timeline: timelinetest.Events(b, script.String())}
		b.Run(fmt.Sprint(len(r.Timeline), " events"), func(b *testing.B) {
			for b.Loop() {
				diagnose.Diagnose(r)
			}
		})
	}
}

func BenchmarkDiagnoseWithoutStates(b *testing.B) {
	for name, script := range map[string]string{
		"resumed": cut + resume,
		"late":    cut + "90 released s1 grace_expired; 94 attempted s2 token=a; 94 refused s2 grace_expired",
	} {
		r := reconnect.Report{Policy: reconnect.DefaultPolicy().Terms, Timeline: timelinetest.Events(b, script)}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				diagnose.Diagnose(r)
			}
		})
	}
}
