package grade

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
)

type ruleTest struct {
	rule  string
	spans []span
	want  Verdict
}

func testRules(t *testing.T, tests []ruleTest) {
	t.Helper()
	for i, test := range tests {
		grader := newTestGrader(t, `, "checks": [{"name": "mine", `+test.rule+`}]`)
		run := stored(t, benchmark.Checks{}, test.spans...)
		if !grader.NeedsSpans(run) {
			run.Traces = nil
		}
		result := grader.Grade(run)
		assert.Equal(t, test.want, result.Verdict, "%d: %s: %s", i, test.rule, describe(result))
		assert.NotContains(t, result.Detail, "private")
	}
}

func calls(tools ...string) (spans []span) {
	for _, tool := range tools {
		spans = append(spans, call(tool))
	}
	return spans
}

func TestToolChecks(t *testing.T) {
	const order = `"toolsInOrder": ["a", "b"]`
	hosted := span{benchspan.Role: "tool", benchspan.ToolName: "a", benchspan.Executor: "provider"}
	testRules(t, []ruleTest{
		{`"toolUsed": "a"`, calls("b", "a"), Passed},
		{`"toolUsed": "a"`, calls("b"), Failed},
		{`"toolNotUsed": "a"`, calls("b"), Passed},
		{`"toolNotUsed": "a"`, []span{call("a").with(benchspan.Tier, "miss")}, Failed},
		{`"toolNotUsed": "A"`, calls("a"), Failed},
		{`"toolNotUsed": "a"`, []span{hosted}, Failed},
		{`"toolNotUsed": "a"`, calls("[REDACTED:name]"), Unknown},
		{order, calls("a", "x", "a", "b", "a"), Passed},
		{order, calls("b", "a", "b"), Failed},
		{order, calls("a"), Failed},
		{order, []span{hosted, call("b")}, Passed},
		{order, []span{call("b"), hosted}, Failed},
		{`"toolsInOrder": ["a", "b", "a"]`, calls("a", "b", "a"), Passed},
		{`"toolsInOrder": ["a", "b", "a"]`, calls("a", "a", "b"), Failed},
	})
}

func TestAChecksSelection(t *testing.T) {
	testRules(t, []ruleTest{
		{`"toolUsed": "a", "strata": ["refunds"]`, nil, Failed},
		{`"toolUsed": "a", "strata": ["other"]`, nil, Passed},
		{`"toolUsed": "a", "strata": ["other"], "cases": ["` + caseID + `"]`, nil, Failed},
		{`"toolUsed": "a", "cases": ["rec_ffffffffffffffff"]`, nil, Passed},
	})
}

func TestBudgets(t *testing.T) {
	two, noUsage := []span{model(10, 1), model(20, 2)}, span{benchspan.Role: "model"}
	testRules(t, []ruleTest{
		{`"budget": {"toolCalls": 0}`, nil, Passed},
		{`"budget": {"toolCalls": 0}`, calls("a"), Failed},
		{`"budget": {"modelCalls": 2, "inputTokens": 30, "outputTokens": 3, "tokens": 33, "latencyMs": 1500}`, two, Passed},
		{`"budget": {"modelCalls": 1}`, two, Failed},
		{`"budget": {"inputTokens": 29}`, two, Failed},
		{`"budget": {"outputTokens": 2}`, two, Failed},
		{`"budget": {"tokens": 32}`, two, Failed},
		{`"budget": {"latencyMs": 1499}`, two, Failed},
		{`"budget": {"tokens": 100}`, plus(two, noUsage), Unknown},
		{`"budget": {"tokens": 32}`, plus(two, noUsage), Failed},
		{`"budget": {"tokens": 100}`, plus([]span{noUsage.with(failedKey, true)}, two...), Passed},
		{`"budget": {"modelCalls": 5}`, nil, Unknown},
		{`"budget": {"latencyMs": 5}`, nil, Unknown},
	})
}

func TestEndStateValues(t *testing.T) {
	order := func(id, value string) string {
		return `{"type": "order", "id": "` + id + `", "fields": {"f": ` + value + `}}`
	}
	left := func(states string) []span { return []span{ledger().with(benchspan.Ledger, "["+states+"]")} }
	equals := func(value string) string {
		return `"endState": {"type": "order", "field": "f", "equals": ` + value + `}`
	}
	mixed := left(order("A", "1") + "," + order("B", "2"))
	testRules(t, []ruleTest{
		{equals(`"done"`), left(order("A", `"done"`)), Passed},
		{equals(`"done"`), left(order("A", `"private"`)), Failed},
		{equals(`"done"`), nil, Failed},
		{equals(`20`), left(order("A", `"20.00"`)), Passed},
		{equals(`"20"`), left(order("A", `20`)), Passed},
		{equals(`"20"`), left(order("A", `"20.00"`)), Failed},
		{equals(`9007199254740993`), left(order("A", `9007199254740992`)), Failed},
		{equals(`null`), left(order("A", `null`)), Passed},
		{equals(`null`), left(order("A", `"null"`)), Failed},
		{equals(`1`), mixed, Failed},
		{equals(`1, "id": "A"`), mixed, Passed},
		{equals(`1, "id": "C"`), mixed, Failed},
		{equals(`1`), []span{left(order("A", "1"))[0].with(benchspan.EndState, "["+order("A", "2")+"]")}, Failed},
		{equals(`2`), []span{left(order("A", "1"))[0].with(benchspan.EndState, "["+order("A", "2")+"]")}, Passed},
		{equals(`"done"`), left(order("A", `"[REDACTED:name]"`)), Unknown},
		{equals(`1, "id": "A"`), left(order("[REDACTED:id]", "1")), Unknown},
		{equals(`1`), []span{ledger().with(benchspan.Ledger, "[REDACTED:content]")}, Unknown},
		{equals(`1`), []span{ledger().with(benchspan.Failure, benchspan.FailureEndState)}, Unknown},
	})
}

func TestOTTLChecks(t *testing.T) {
	rule := func(key, condition string) string { return strconv.Quote(key) + ": " + strconv.Quote(condition) }
	const mini, sorry = `span.attributes["gen_ai.request.model"] == "mini"`, `IsMatch(span.attributes["otis.bench.output"], "sorry")`
	onModels := ", " + rule("where", `span.attributes["otis.bench.role"] == "model"`)
	large := model(1, 1).with("gen_ai.request.model", "large")
	said := func(text string) []span { return []span{root(benchspan.Output, text)} }
	testRules(t, []ruleTest{
		{rule("someSpan", mini), []span{large, model(1, 1)}, Passed},
		{rule("someSpan", mini), []span{large}, Failed},
		{rule("noSpan", mini), []span{large}, Passed},
		{rule("noSpan", mini), []span{large, model(1, 1)}, Failed},
		{rule("everySpan", mini), []span{model(1, 1)}, Failed},
		{rule("everySpan", mini) + onModels, []span{model(1, 1), call("a")}, Passed},
		{rule("everySpan", mini) + onModels, []span{model(1, 1), large}, Failed},
		{rule("everySpan", mini) + onModels, nil, Unknown},
		{rule("noSpan", mini), nil, Unknown},
		{rule("noSpan", `span.attributes["otis.bench.tier"] == "miss"`), calls("a"), Passed},
		{rule("noSpan", sorry), said("done"), Passed},
		{rule("noSpan", sorry), said("sorry, private"), Failed},
		{rule("noSpan", sorry), said("[REDACTED:content]"), Unknown},
		{rule("noSpan", `IsMatch(span.attributes["otis.bench.output"], "REDACTED:email")`), said("to [REDACTED:email]"), Failed},
		{rule("noSpan", `ParseJSON(span.attributes["otis.bench.output"])["a"] == 1`), said("private"), Unknown},
	})
}

func TestABadConditionNamesItsCheck(t *testing.T) {
	for _, condition := range []string{`span.name ==`, `span.nonsense == 1`, `span.start_time < Now()`} {
		_, err := Parse([]byte(`{"checksVersion": 1, "checks": [{"name": "mine", "noSpan": "` + condition + `"}]}`))
		assert.ErrorContains(t, err, "checks.0 (mine): ", condition)
	}
}

func TestAToolNameWithAStraySpaceIsRefused(t *testing.T) {
	_, err := Parse([]byte(`{"checksVersion": 1, "checks": [{"name": "mine", "toolNotUsed": "charge "}]}`))
	assert.EqualError(t, err, `checks.0 has "charge ": remove the space around it`)
}
