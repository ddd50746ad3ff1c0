package suites

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/format/suite"
)

func TestAnErasedResultIsWithheld(t *testing.T) {
	p, ids := newShop(t)
	record(p, conversation(say("user", "Hello"), say("assistant", "Hello!")), "--workflow", "shop")
	p.Benchcol(0, "suite", "create", "named", ids[0])
	erase := func(value string) map[string]string {
		var erasure struct{ Successors map[string]string }
		p.Benchcol(0, "recordings", "erase", value, "--json").JSON(&erasure)
		return erasure.Successors
	}
	successor := erase("pat.rider@example.org")[ids[0]]

	gate := run(p, 0, "all")
	assert.Equal(t, "1 clean, 2 withheld", gate.Summary)
	assert.Equal(t, 1, gate.Comparable)
	assert.False(t, gate.Clean)

	gate = run(p, 1, "named")
	require.Len(t, gate.Cases, 1)
	assert.Equal(t, successor, gate.Cases[0].Recording)
	assert.Equal(t, 2, gate.Cases[0].Withheld.Step)
	assert.Contains(t, p.Benchcol(1, "suite", "run", "named", "--max-divergence", "1").Stdout, "nothing is comparable")

	p.Edit("prompt.txt", "You help", "You hinder")
	assert.Equal(t, &suite.Finding{Kind: suite.ChangedRequest, Path: "system"}, run(p, 1, "named").Cases[0].FirstDivergence)

	assert.Equal(t, erase("Anything else")[successor], run(p, 1, "named").Cases[0].Recording)
}

func TestSurrogatedValuesStayComparable(t *testing.T) {
	t.Parallel()
	const desk = "Hand complaints to Marta Keller, at marta.keller@shop.example or +1 415 555 0132."
	p := projecttest.New(t).WithLooper(shopTools)
	p.Write("prompt.txt", prompt+" "+desk)
	p.Write("conversations.jsonl", strings.Replace(conversation(
		say("user", "I am Ida Lovell, ida.lovell@example.org. Where is my teapot?"),
		calls("", call("a", "get_order", `{"email": "ida.lovell@example.org"}`)),
		result("a", `{"name": "Ida Lovell", "phone": "+1 202 555 0147"}`),
		say("assistant", "On its way, Ida. If it is late, write to marta.keller@shop.example."),
		say("user", "Thanks"),
		say("assistant", "You are welcome."),
	), prompt, prompt+" "+desk, 1))
	var recorded struct{ Recordings []string }
	p.Benchcol(0, "record", "--json", "conversations.jsonl").JSON(&recorded)
	require.NotContains(t, p.Benchcol(0, "recordings", "show", recorded.Recordings[0], "--json").Stdout, "ida.lovell")
	p.Benchcol(0, "suite", "create", "all")
	assert.Equal(t, "2 clean", run(p, 0, "all").Summary)

	p.Edit("prompt.txt", "0132", "0133")
	assert.Equal(t, "2 diverged", run(p, 1, "all").Summary)
}

func TestAForksAnswerFollowsThePolicy(t *testing.T) {
	p, ids := newShop(t)
	newProvider(t, p, func(providerRequest) string { return say("assistant", "Ask depot falcon") })
	for settings, want := range map[string]string{
		"{rules: [{patterns: [falcon]}]}": "Ask depot [REDACTED:custom]",
		"{content: withhold}":             "[REDACTED:content]",
	} {
		p.Write("policy.yaml", "processors: {bench_redact: "+settings+"}")
		var fork suite.Fork
		p.Benchcol(0, "fork", ids[0], "--at", "3", "--json", "--collector-config", "policy.yaml").JSON(&fork)
		assert.Equal(t, want, fork.Branches[0].Answer)
	}
}
