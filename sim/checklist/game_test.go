//nolint:thelper // the functions given to start are subtests, not helpers
package checklist_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/checklist"
)

var wholeMatrix = flag.Bool("matrix", false, "try every bug on every transport, with and without the server's lines")

// variant is one way to run the game.
type variant struct {
	transport string
	reports   bool // the server prints REJOIN lines too
}

var variants = []variant{{"ws", false}, {"tcp", true}, {"udp", false}, {"ws", true}, {"tcp", false}, {"udp", true}}

func (v variant) String() string { return fmt.Sprintf("%s,report=%t", v.transport, v.reports) }

func (v variant) suite(flags ...string) *checklist.Suite {
	return gameSuite(v.transport, append(flags, fmt.Sprintf("-report=%t", v.reports))...)
}

func TestTheRightGamePassesEveryCheck(t *testing.T) {
	start, wait := together(t)
	defer wait()
	for i, v := range variants {
		if i >= 3 && !*wholeMatrix {
			break
		}
		start(v.String(), func(t *testing.T) {
			suite := v.suite()
			suite.Witness = true
			for _, result := range runBuiltIn(t, suite) {
				if assert.Equal(t, checklist.Pass, result.Verdict(), story(result)) {
					assert.Equal(t, reconnect.Kept, result.Promises.Playing, result.Name)
					assert.NotEmpty(t, result.Proved, result.Name)
				}
			}
		})
	}
}

// plantedBugs gives, for each bug of the game, the check that exists for it on a
// stream and over UDP, and the findings that may name it: the first where only the
// client speaks, and the last where the server does too.
var plantedBugs = []struct{ bug, onStream, overUDP, findings string }{
	{"no_resume", "cut", "blackhole", "no_recovery"},
	{"wrong_seat", "cut", "blackhole", "no_recovery wrong_slot"},
	{"ghost", "half_open", "", "duplicate_session"},
	{"blocks", "half_open", "", "rejoin_blocked"},
	{"burns_token", "lose_reply", "", "refused_while_held token_burned"},
	{"old_close_freeze", "late_close", "", "frozen_after_resume"},
	{"late_freeze", "half_open", "", "frozen_after_resume"},
	{"old_close_kill", "late_close", "", "live_session_killed"},
	{"shown_offline", "half_open", "", "game_assertion"},
	{"stale_timer", "cut", "suspend", "slot_released_early"},
	{"short_grace", "inside_grace", "inside_grace", "no_recovery slot_released_early"},
	{"leaks", "past_grace", "past_grace", "slot_leaked"},
	{"loses_news", "cut", "blackhole", "messages_lost"},
	{"doubles_news", "cut", "blackhole", "messages_doubled"},
	{"half_restored", "cut_during_restore", "", "frozen_after_resume"},
	{"pauses", "cut", "suspend", "witness_disturbed"},
	{"ignores_stranger", "restart", "restart", "unexplained"},
	{"no_retry", "cut", "blackhole", "gave_up_early"},
	{"sleeps_on", "suspend", "suspend", "frozen_after_resume"},
}

func TestEachBugFailsItsCheckByTheRightFinding(t *testing.T) {
	start, wait := together(t)
	defer wait()
	for i, planted := range plantedBugs {
		suited := slices.DeleteFunc(slices.Clone(variants), func(v variant) bool {
			return v.transport == "udp" && planted.overUDP == ""
		})
		if !*wholeMatrix {
			suited = suited[i%len(suited):][:1]
		}
		for _, v := range suited {
			start(planted.bug+","+v.String(), func(t *testing.T) {
				check, findings := planted.onStream, strings.Fields(planted.findings)
				if v.transport == "udp" {
					check = planted.overUDP
				}
				finding := findings[0]
				if v.reports {
					finding = findings[len(findings)-1]
				}
				suite := v.suite("-bug", planted.bug)
				suite.Witness = planted.bug == "pauses" || planted.bug == "shown_offline"
				if planted.bug == "short_grace" { // an outage over UDP must outlast the server's timeout too
					suite.Terms.Grace *= 2
				}
				result := runBuiltIn(t, suite, check)[0]
				assert.True(t, result.Has(reconnect.FindingName(finding)), "no %s in %s", finding, story(result))
			})
		}
	}
}

func TestAClientThatPrintsNothingProvesNoResume(t *testing.T) {
	start, wait := together(t)
	defer wait()
	for transport, check := range map[string]string{"ws": "cut", "udp": "rebind"} {
		start(transport, func(t *testing.T) {
			result := runBuiltIn(t, gameSuite(transport, "-silent", "-bug", "no_resume"), check)[0]
			assert.Equal(t, checklist.Unproven, result.Verdict(), story(result))
			assert.Contains(t, strings.Join(result.Doubts, " "), "REJOIN playing")
		})
	}
}
