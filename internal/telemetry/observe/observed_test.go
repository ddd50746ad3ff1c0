package observe_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/telemetry/observe"
)

func TestAModelCallCountsOnce(t *testing.T) {
	other := func(r *run) { r.with(benchspan.Reporter, "client") }
	keyed := func(r *run, key string) { r.with(benchspan.CallKey, key) }
	for name, test := range map[string]struct {
		build func(*run)
		calls int
	}{
		"three spans, nested":     {func(r *run) { r.model(r.model(r.model(top, 1, 9), 2, 8), 3, 7) }, 1},
		"nested through a client": {func(r *run) { r.model(r.span(r.model(top, 1, 9), 2, 8, nil), 3, 7) }, 1},
		"a retry": {func(r *run) {
			outer := r.model(top, 1, 9)
			r.model(outer, 2, 3)
			r.model(outer, 4, 8)
		}, 2},
		"a tool in the model's span calls another": {func(r *run) { r.model(r.tool(r.model(top, 1, 9), 2, 8, "ask"), 3, 7) }, 2},
		"two branches, one id": {func(r *run) {
			r.model(top, 1, 9)
			keyed(r, "a")
			r.model(top, 2, 8)
			keyed(r, "a")
			other(r)
		}, 1},
		"two branches, one without an id": {func(r *run) {
			r.model(top, 1, 9)
			r.model(top, 2, 8)
			keyed(r, "a")
			other(r)
		}, 1},
		"two ids at once": {func(r *run) {
			r.model(top, 1, 9)
			keyed(r, "a")
			r.model(top, 2, 8)
			keyed(r, "b")
			other(r)
		}, 2},
		"a test double that repeats its id": {func(r *run) {
			for _, start := range []int{1, 1, 20} {
				r.model(top, start, start+9)
				keyed(r, "a")
			}
		}, 3},
	} {
		r := newRun()
		test.build(r)
		observed := observe.Read(r.facts)
		assert.Equal(t, []int{test.calls, 100 * test.calls}, []int{observed.ModelCalls, observed.InputTokens}, name)
	}
}

func TestTheSameInstrumentationSpeaksForEveryCall(t *testing.T) {
	var r run
	for start, reporter := range map[int]string{1: "a", 2: "b", 21: "b", 22: "a"} {
		r.model(top, start, start+5)
		r.with(benchspan.Reporter, reporter)
		r.with(benchspan.ToolHash, "as "+reporter+" spells them")
	}
	assert.Equal(t, []string{"as a spells them"}, observe.Read(r.facts).ToolHashes)
}

func TestNestedAgentsKeepTheirOwnSurfaces(t *testing.T) {
	r := newRun()
	support := r.agent(top, 0, 100, "support")
	r.with(benchspan.PromptHash, "on the agent")
	call := r.model(support, 0, 90)
	graph := r.span(r.tool(call, 10, 90, "ask"), 11, 80, attrs{benchspan.Role: "chain", benchspan.AgentName: "billing"})
	r.model(r.span(graph, 12, 70, attrs{benchspan.Role: "chain", benchspan.AgentName: "step"}), 20, 50)
	r.with(benchspan.PromptHash, "on the call")

	observed := observe.Read(r.facts)
	assert.Len(t, observed.Agents, 2)
	assert.Equal(t, []string{"on the agent"}, observed.Agents["support"].PromptHashes)
	assert.Equal(t, []string{"on the call"}, observed.Agents["billing"].PromptHashes)
	assert.EqualValues(t, 100, observed.LatencyMs)
	assert.EqualValues(t, 10+30, observed.ModelLatencyMs, "a tool's time is not the model's")

	var sum observe.Observed
	sum.Merge(observed)
	sum.Merge(observed)
	assert.Equal(t, observed.PromptHashes, sum.PromptHashes)
	assert.Equal(t, 2, sum.Agents["billing"].ModelCalls)
	assert.Equal(t, observe.Read(r.facts), observed, "merging changed its argument")
}

func TestRootEndedEarly(t *testing.T) {
	for end, early := range map[int]bool{11: false, 500: true} {
		r := newRun()
		r.model(r.span(r.facts[0].SpanID, 0, 10, nil), 5, end)
		r.with(benchspan.PromptHash, "p")
		assert.Equal(t, early, observe.Read(r.facts).RootEndedEarly, end)
	}
}

func TestHashesFromAnotherSDKCount(t *testing.T) {
	var r run
	r.span(top, 0, 1, attrs{benchspan.PromptHash: "p", benchspan.Checkpoint: "c"})
	observed := observe.Read(r.facts)
	assert.Equal(t, []string{"p"}, observed.PromptHashes)
	assert.Equal(t, []string{"c"}, observed.Checkpoints)
}

func TestCyclesAndDeepTreesAreRead(t *testing.T) {
	var r run
	parent := top
	for i := range 20_000 {
		parent = r.model(parent, i, 50_000)
	}
	r.facts[0].ParentID = parent
	assert.Equal(t, 1, observe.Read(r.facts).ModelCalls)
}
