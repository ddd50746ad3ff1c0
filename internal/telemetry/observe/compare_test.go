package observe_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/telemetry/observe"
	"github.com/benchcol/benchcol/internal/testkit/genaitest"
)

// prompts makes a run in which each case shows these prompts, as agent=hash.
func prompts(cases map[string]string) map[string]observe.Observed {
	observed := map[string]observe.Observed{}
	for id, shown := range cases {
		var r run
		for i, prompt := range strings.Fields(shown) {
			agent, hash, _ := strings.Cut(prompt, "=")
			r.model(r.agent(top, i, i+1, agent), i, i+1)
			r.with(benchspan.PromptHash, hash)
		}
		observed[id] = observe.Read(r.facts)
	}
	return observed
}

func TestCompare(t *testing.T) {
	type cases = map[string]string
	for name, test := range map[string]struct {
		before, after cases
		moved         []observe.Move
		held          bool
	}{
		"each case has its own prompt":  {before: cases{"1": "a=p", "2": "a=q"}, after: cases{"1": "a=p", "2": "a=q"}, held: true},
		"a subset, and a new case":      {before: cases{"1": "a=p", "2": "a=q"}, after: cases{"1": "a=p", "3": "a=r"}, held: true},
		"a nested agent was not called": {before: cases{"1": "a=p b=q"}, after: cases{"1": "a=p"}, held: true},
		"the model took a new path":     {before: cases{"1": "a=p"}, after: cases{"1": "a=p a=q b=r"}},
		"the model took another's path": {before: cases{"1": "a=p", "2": "a=q"}, after: cases{"1": "a=q", "2": "a=q"}},
		"no case in common":             {before: cases{"1": "a=p"}, after: cases{"2": "a=q"}},
		"the prompt is hidden":          {before: cases{"1": "a="}, after: cases{"1": "a="}},
		"a nested prompt was replaced": {
			before: cases{"1": "a=p b=q", "2": "a=p b=q"}, after: cases{"1": "a=p b=r", "2": "a=p b=r"},
			moved: []observe.Move{{Surface: "prompt", Agent: "b", Cases: 2}},
		},
	} {
		got := observe.Compare(prompts(test.before), prompts(test.after))
		assert.Equal(t, test.moved, got.Moved, name)
		assert.Equal(t, test.held, got.Held, name)
	}
}

func TestACheckpointUnderTheSameAliasIsTheProvidersChange(t *testing.T) {
	resolved := func(alias, checkpoint string) map[string]observe.Observed {
		var r run
		r.span(top, 0, 1, attrs{
			benchspan.Role: "model", benchspan.PromptHash: "p",
			benchspan.Model: alias, benchspan.ModelHash: alias, benchspan.Checkpoint: checkpoint,
		})
		return map[string]observe.Observed{"1": observe.Read(r.facts)}
	}
	same := observe.Compare(resolved("mini", "mini-07"), resolved("mini", "mini-11"))
	assert.Equal(t, []observe.ProviderChange{{Model: "mini", From: []string{"mini-07"}, To: []string{"mini-11"}}}, same.ProviderChanges)
	assert.Empty(t, same.Moved)

	switched := observe.Compare(resolved("mini", "mini-07"), resolved("large", "large-11"))
	assert.Empty(t, switched.ProviderChanges)
	assert.Equal(t, []observe.Move{{Surface: "model", Cases: 1}}, switched.Moved)

	hidden := observe.Compare(resolved("", "mini-07"), resolved("", "large-11"))
	assert.Len(t, hidden.ProviderChanges, 1)
	assert.False(t, hidden.Held, "the agent may have asked for it")
}

func TestAHiddenSurfaceComesWithItsSetting(t *testing.T) {
	want := map[string]map[string]string{
		"vercel-ai-v6/base":                        {},
		"vercel-ai-v7/truncated":                   {"tools": "OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT"},
		"strands/base":                             {"tools": "gen_ai_tool_definitions"},
		"otel-openai/base":                         {"tools": "gen_ai.tool.definitions"},
		"openinference-openai-agents/long-history": {"prompt": "COUNT_LIMIT", "tools": "COUNT_LIMIT", "model": "COUNT_LIMIT"},
	}
	genaitest.Each(t, func(t *testing.T, folder genaitest.Folder, variant string, capture *genaitest.Capture) {
		unknown := observe.Read(factsOf(t, capture)).Unknown()
		settings, listed := want[folder.Name+"/"+variant]
		for _, u := range unknown {
			assert.NotEmpty(t, u.Setting)
			assert.Contains(t, u.Setting, settings[u.Surface])
		}
		if listed {
			assert.Len(t, unknown, len(settings))
		}
	})
	assert.Equal(t, observe.ReasonNoSpans, observe.Read(nil).Unknown()[0].Reason)
}

func TestLabels(t *testing.T) {
	side := func(prompt string, files map[string]string) observe.Run {
		return observe.Run{
			Harness: benchmark.Harness{Hash: fmt.Sprint(files), PathDigests: files, Agents: map[string][]string{"billing": {"billing.md"}, "tax": {"tax.md"}}},
			Cases:   prompts(map[string]string{"1": "support=" + prompt}),
			Tools:   observe.ToolUse{"lookup": {Calls: 2}, "search": {Calls: 2, Executed: 1}},
		}
	}
	files, edited := map[string]string{"billing.md": "1", "tax.md": "1", "old.ts": "1"}, map[string]string{"billing.md": "2", "tax.md": "1", "new.ts": "1"}
	baseline := side("p", files)

	assert.Empty(t, side("p", files).ChangesFrom(baseline).Labels, "unchanged")
	assert.Empty(t, side("q", edited).ChangesFrom(baseline).Labels, "changed and exercised")
	assert.Empty(t, side("", edited).ChangesFrom(side("", files)).Labels, "unknown is not unchanged")
	assert.Equal(t,
		[]observe.Label{{Kind: observe.IncompleteManifest, Agents: []string{"support"}, Surfaces: []string{"prompt"}}},
		side("q", files).ChangesFrom(baseline).Labels)
	assert.Equal(t,
		[]observe.Label{{
			Kind: observe.ChangedNotExercised, Agents: []string{"billing"}, Paths: []string{"billing.md", "new.ts", "old.ts"},
			Tools: []string{"lookup"}, Unknown: []string{"tools", "model"},
		}},
		side("p", edited).ChangesFrom(baseline).Labels)

	foreign := side("q", files)
	foreign.Harness = benchmark.Harness{}
	changes := foreign.ChangesFrom(baseline)
	assert.Empty(t, changes.Labels, "no harness to compare")
	assert.Len(t, changes.Moved, 1)
}
