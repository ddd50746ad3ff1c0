package observe_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/consumer/consumertest"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/collector/processor"
	"go.opentelemetry.io/collector/processor/processortest"

	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/telemetry/observe"
	"github.com/benchcol/benchcol/internal/telemetry/recipe"
	"github.com/benchcol/benchcol/internal/testkit/genaitest"
	"github.com/benchcol/benchcol/processor/benchobserveprocessor"
	"github.com/benchcol/benchcol/processor/benchredactprocessor"
)

// factsOf sends a copy of a capture, as one request, through bench_observe and
// then through any other processors.
func factsOf(t *testing.T, capture *genaitest.Capture, then ...processor.Factory) []benchspan.Facts {
	t.Helper()
	traces, logs := ptrace.NewTraces(), plog.NewLogs()
	capture.Traces.CopyTo(traces)
	capture.Logs.CopyTo(logs)
	for _, factory := range append([]processor.Factory{benchobserveprocessor.NewFactory()}, then...) {
		settings := processortest.NewNopSettings(factory.Type())
		spans, err := factory.CreateTraces(t.Context(), settings, factory.CreateDefaultConfig(), consumertest.NewNop())
		require.NoError(t, err)
		records, err := factory.CreateLogs(t.Context(), settings, factory.CreateDefaultConfig(), consumertest.NewNop())
		require.NoError(t, err)
		require.NoError(t, spans.ConsumeTraces(t.Context(), traces))
		require.NoError(t, records.ConsumeLogs(t.Context(), logs))
	}
	var facts []benchspan.Facts
	genaitest.EachSpan(traces, func(_ string, span ptrace.Span) { facts = append(facts, benchspan.SpanFacts(span)) })
	genaitest.EachLog(logs, func(_ string, record plog.LogRecord) { facts = append(facts, benchspan.LogFacts(record)) })
	return facts
}

func isLossy(variant string) bool { return variant == "truncated" || variant == "long-history" }

func TestReadMatchesWhatReallyHappened(t *testing.T) {
	genaitest.Each(t, func(t *testing.T, folder genaitest.Folder, variant string, capture *genaitest.Capture) {
		observed := observe.Read(factsOf(t, capture))
		assert.Equal(t, capture.ModelCalls, observed.ModelCalls)
		assert.False(t, observed.RootEndedEarly)
		assert.Subset(t, []string{capture.ResponseModel}, observed.Checkpoints)
		if isLossy(variant) && observed.CallsWithoutUsage > 0 {
			return
		}
		assert.Equal(t, capture.Usage.InputTokens, observed.InputTokens)
		assert.Equal(t, capture.Usage.OutputTokens, observed.OutputTokens)
		assert.Equal(t, len(capture.ToolCalls), observed.ToolCalls)
		if isLossy(variant) {
			return
		}
		// The recipe sees only the true text, so this holds across dialects too.
		assert.Equal(t, []string{recipe.Prompt(capture.SystemPrompt, recipe.Masks{})}, observed.PromptHashes)
		assert.Equal(t, folder.ToolDefinitionsVisible, len(observed.ToolHashes) == 1)
		assert.Equal(t, capture.Visible.RequestModel, len(observed.ModelHashes) == 1)
		assert.Len(t, observed.RunHashes, 1)
		if folder.Name != "openllmetry-langgraph" { // its model spans repeat the alias
			assert.Equal(t, capture.Visible.ResponseModel, len(observed.Checkpoints) == 1)
		}
	})
}

func TestEachChangeMovesOnlyItsOwnHash(t *testing.T) {
	genaitest.Each(t, func(t *testing.T, folder genaitest.Folder, variant string, capture *genaitest.Capture) {
		base, got := observe.Read(factsOf(t, folder.Variants["base"])), observe.Read(factsOf(t, capture))
		if isLossy(variant) {
			assert.Subset(t, base.PromptHashes, got.PromptHashes)
			assert.Subset(t, base.ToolHashes, got.ToolHashes)
			assert.Subset(t, base.ModelHashes, got.ModelHashes)
			return
		}
		promptMoves, toolsMove := variant == "prompt-changed", variant == "tool-changed" && folder.ToolDefinitionsVisible
		assert.Equal(t, promptMoves, !slices.Equal(base.PromptHashes, got.PromptHashes), "prompt")
		assert.Equal(t, toolsMove, !slices.Equal(base.ToolHashes, got.ToolHashes), "tools")
		assert.Equal(t, toolsMove && len(base.MCPSurfaceHashes) > 0, !slices.Equal(base.MCPSurfaceHashes, got.MCPSurfaceHashes), "MCP")
		assert.Equal(t, promptMoves || toolsMove, !slices.Equal(base.RunHashes, got.RunHashes), "run")
		assert.Equal(t, base.ModelHashes, got.ModelHashes)
		assert.Equal(t, base.Checkpoints, got.Checkpoints)
	})
}

// alone puts each span and log record in a request of its own.
func alone(capture *genaitest.Capture) (pieces []*genaitest.Capture) {
	piece := func() *genaitest.Capture {
		pieces = append(pieces, &genaitest.Capture{Traces: ptrace.NewTraces(), Logs: plog.NewLogs()})
		return pieces[len(pieces)-1]
	}
	genaitest.EachSpan(capture.Traces, func(name string, span ptrace.Span) {
		scope := piece().Traces.ResourceSpans().AppendEmpty().ScopeSpans().AppendEmpty()
		scope.Scope().SetName(name)
		span.CopyTo(scope.Spans().AppendEmpty())
	})
	genaitest.EachLog(capture.Logs, func(name string, record plog.LogRecord) {
		scope := piece().Logs.ResourceLogs().AppendEmpty().ScopeLogs().AppendEmpty()
		scope.Scope().SetName(name)
		record.CopyTo(scope.LogRecords().AppendEmpty())
	})
	return pieces
}

func TestSplittingShufflingAndResendingChangeNoRead(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 2))
	genaitest.Each(t, func(t *testing.T, _ genaitest.Folder, _ string, capture *genaitest.Capture) {
		want := factsOf(t, capture)
		var facts []benchspan.Facts
		for _, piece := range alone(capture) {
			for range 1 + random.IntN(2) {
				facts = append(facts, factsOf(t, piece)...)
			}
		}
		for range 3 {
			random.Shuffle(len(facts), func(i, j int) { facts[i], facts[j] = facts[j], facts[i] })
			assert.Equal(t, observe.Read(want), observe.Read(facts))
			assert.Equal(t, observe.Tools(want), observe.Tools(facts))
		}
	})
}

func TestRedactionAndASecondCollectorChangeNoRead(t *testing.T) {
	genaitest.Each(t, func(t *testing.T, _ genaitest.Folder, _ string, capture *genaitest.Capture) {
		want, got := factsOf(t, capture), factsOf(t, capture, benchredactprocessor.NewFactory(), benchobserveprocessor.NewFactory())
		assert.Equal(t, observe.Read(want), observe.Read(got))
		assert.Equal(t, observe.Tools(want), observe.Tools(got))
	})
}

func TestCapturedToolsAreBypassedOnlyWithoutTheirCalls(t *testing.T) {
	genaitest.Each(t, func(t *testing.T, _ genaitest.Folder, _ string, capture *genaitest.Capture) {
		facts := factsOf(t, capture)
		hasSpan := observe.Tools(facts)["searchDocs"].Calls > 0
		run := newRun(facts...)
		for _, call := range capture.ToolCalls {
			if call.Name != "searchDocs" {
				run.world(call.Name, "captured")
			}
		}
		if hasSpan {
			assert.Contains(t, observe.Bypassed(run.facts), "searchDocs")
		}
		run.world("searchDocs", "captured")
		assert.Empty(t, observe.Bypassed(run.facts))
	})
}

func TestPublishedPythonTraces(t *testing.T) {
	for name, want := range map[string]struct {
		modelCalls, input, output, toolCalls, prompts int
		checkpoint                                    string
		agents, leafTools                             []string
	}{
		"google-adk":             {2, 379, 84, 1, 1, "gemini-3.5-flash", []string{"math_agent"}, []string{"calculator"}},
		"kagent-adk-openllmetry": {2, 4648, 129, 1, 1, "gpt-4.1-mini-2025-04-14", []string{"helm_agent"}, []string{"helm_list_releases"}},
		"pydantic-ai":            {2, 1251, 78, 1, 1, "us.anthropic.claude-sonnet-4-5-20250929-v1:0", []string{"agent"}, []string{"get_weather"}},
		"openllmetry-openai-agents": {
			8, 1870, 253, 5, 3, "gpt-4o-mini-2024-07-18",
			[]string{"coordinator", "math_specialist", "research_specialist"},
			[]string{"lookup_stock_price", "multiply_numbers"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			facts := factsOf(t, genaitest.Published(t, name))
			got := observe.Read(facts)
			assert.Equal(t,
				[]int{want.modelCalls, want.input, want.output, want.toolCalls, want.prompts, want.prompts},
				[]int{got.ModelCalls, got.InputTokens, got.OutputTokens, got.ToolCalls, len(got.PromptHashes), len(got.ToolHashes)})
			assert.Equal(t, []string{want.checkpoint}, got.Checkpoints)
			assert.Equal(t, want.agents, slices.Sorted(maps.Keys(got.Agents)))
			assert.Equal(t, want.leafTools, observe.Bypassed(newRun(facts...).facts), "agents used as tools need no seam")
		})
	}
}
