package grade

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
)

func TestALiveToolMustWork(t *testing.T) {
	works := call("sum").with(benchspan.Tier, "live").with(benchspan.ShouldWork, true)
	throws := works.with(failedKey, true)
	for name, test := range map[string]struct {
		spans []span
		cause string
	}{
		"it throws":                          {[]span{throws}, "live:sum"},
		"it throws after a success":          {[]span{works, throws}, "live:sum"},
		"another tool works":                 {[]span{throws, works.with(benchspan.Tool, "sort")}, "live:sum"},
		"a recorded call throws, others not": {[]span{throws.with(benchspan.Twin, 1), works.with(benchspan.Twin, 2)}, "live:sum"},
		"a recorded call is retried":         {[]span{throws.with(benchspan.Twin, 1), works.with(benchspan.Twin, 1)}, ""},
		"the model mends its arguments":      {[]span{throws, works.with(benchspan.Twin, 1)}, ""},
		"it threw in the recording too":      {[]span{throws.with(benchspan.ShouldWork, false)}, ""},
	} {
		grader, run := newTestGrader(t, ""), stored(t, benchmark.Checks{}, test.spans...)
		assert.Equal(t, test.cause, grader.Grade(run).Cause(), name)
		_, err := grader.acceptance(run)
		assert.Equal(t, test.cause != "", err != nil, "%s: accept gives %v", name, err)
	}
}

func TestLostSpansProveNoAbsence(t *testing.T) {
	lost := root(benchspan.Warnings, []any{"spans_lost"})
	for rule, want := range map[string]Verdict{
		`"budget": {"tokens": 100}`:                                           Unknown,
		`"budget": {"modelCalls": 5}`:                                         Unknown,
		`"budget": {"latencyMs": 100000}`:                                     Unknown,
		`"budget": {"tokens": 1}`:                                             Failed,
		`"budget": {"toolCalls": 5}`:                                          Passed,
		`"toolNotUsed": "web_search"`:                                         Unknown,
		`"noSpan": "span.name == \"x\""`:                                      Unknown,
		`"someSpan": "span.name == \"x\""`:                                    Unknown,
		`"noSpan": "span.attributes[\"gen_ai.request.model\"] == \"big\""`:    Unknown,
		`"someSpan": "span.attributes[\"gen_ai.request.model\"] == \"mini\""`: Passed,
		`"noSpan": "span.attributes[\"otis.bench.tool\"] == \"charge\""`:      Passed,
	} {
		grader := newTestGrader(t, `, "checks": [{"name": "mine", `+rule+`}]`)
		assert.Equal(t, want, grader.Grade(stored(t, benchmark.Checks{}, lost, model(5, 5), call("lookup"))).Verdict, rule)
	}
}
