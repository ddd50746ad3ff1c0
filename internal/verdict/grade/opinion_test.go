package grade

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
)

func TestAnOpinionCountsOnlyForTheCheckThatGaveIt(t *testing.T) {
	const function = `, "checks": [{"name": "polite", "function": {"export": "polite"}}`
	digest := newTestGrader(t, function+`]`).checks[0].digest
	for _, c := range []struct {
		members string
		// passes has the newest first.
		passes []bool
		want   string
	}{
		{function + `]`, []bool{true, false}, "passed"},
		{function + `]`, []bool{false, true}, "failed polite: the function returned false"},
		{function + `]`, nil, "unknown polite: the function did not run on this case run"},
		{`, "checks": [{"name": "polite", "function": {"export": "kind"}}]`, []bool{true}, "unknown polite: the function did not run on this case run"},
		{`, "checks": [{"name": "polite", "function": {"export": "polite"}, "blocking": false}]`, []bool{false}, "passed"},
		{`, "judges": [{"name": "polite", "model": "m", "question": "q"}]`, []bool{false}, "passed"},
		{`, "judges": [{"name": "polite", "model": "m", "question": "q", "blocking": true}]`, []bool{true}, "unknown polite: the judge was not asked about this case run; report --judge asks it"},
		{function + `], "cases": {"` + caseID + `": {"accepted": {"reason": "r", "waive": ["polite"]}}}`, []bool{false}, "passed"},
		{function + `, {"name": "few", "everySpan": "span.attributes[\"otis.bench.kind\"] == \"case\""}]`, []bool{true}, "passed"},
	} {
		run := stored(t, benchmark.Checks{})
		for i, pass := range c.passes {
			said := run.Traces.ResourceSpans().At(0).ScopeSpans().At(0).Spans().AppendEmpty()
			require.NoError(t, said.Attributes().FromRaw(span{benchspan.Kind: benchspan.KindCheck, benchspan.CheckDigest: digest, benchspan.Pass: pass}))
			said.SetEndTimestamp(pcommon.Timestamp(len(c.passes) - i))
			run.Facts = append(run.Facts, benchspan.SpanFacts(said))
		}
		assert.Equal(t, c.want, describe(newTestGrader(t, c.members).Grade(run)), c.members)
	}
}

func TestAJudgesReplyPassesOnlyOnTrue(t *testing.T) {
	for reply, want := range map[string]string{
		`{"pass": true}`: "true ",
		"Here:\n```json\n{\"reason\": \"no refund\", \"pass\": false}\n```": "false no refund",
		`<think>Is it {"pass": true}?</think>{"pass": false}`:               "false ",
		`{"reason": "it says {\"pass\": true}", "pass": false}`:             `false it says {"pass": true}`,
		`{"pass": "true"}`:               "",
		`{"reason": "yes"}`:              "",
		`{"pass": true} {"pass": false}`: "",
		"Yes.":                           "",
	} {
		pass, reason := readReply(reply)
		if want == "" {
			assert.Nil(t, pass, reply)
		} else {
			assert.Equal(t, want, fmt.Sprint(*pass, " ", reason))
		}
	}
}
