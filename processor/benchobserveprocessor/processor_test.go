package benchobserveprocessor

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component/componenttest"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
	"go.opentelemetry.io/otel/sdk/metric/metricdata/metricdatatest"

	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/testkit/genaitest"
	"github.com/benchcol/benchcol/processor/benchobserveprocessor/internal/metadatatest"
)

type attrs = map[string]any

func observerWith(t testing.TB, cfg Config) *observer {
	o, err := newObserver(componenttest.NewNopTelemetrySettings(), &cfg)
	require.NoError(t, err)
	return o
}

// observe returns a span's attributes as they leave the processor.
func observe(t *testing.T, o *observer, attributes attrs) attrs {
	traces := ptrace.NewTraces()
	span := traces.ResourceSpans().AppendEmpty().ScopeSpans().AppendEmpty().Spans().AppendEmpty()
	require.NoError(t, span.Attributes().FromRaw(attributes))
	_, err := o.processTraces(t.Context(), traces)
	require.NoError(t, err)
	return span.Attributes().AsRaw()
}

func chat(prompt string) attrs {
	return attrs{"gen_ai.operation.name": "chat", "gen_ai.request.model": "mini", "gen_ai.system_instructions": prompt}
}

func TestOtherSpansAreLeftAlone(t *testing.T) {
	o := observerWith(t, Config{CacheSize: 1})
	for _, span := range []attrs{
		{"http.route": "/"},
		{benchspan.Kind: benchspan.KindCall, "gen_ai.tool.name": "lookup"},
		{benchspan.Dialect: "gen_ai", "gen_ai.system_instructions": "Write to [REDACTED:email]."},
	} {
		assert.Equal(t, span, observe(t, o, span))
	}
}

func TestAHashFromAnotherSDKStands(t *testing.T) {
	span := chat("Be brief.")
	span[benchspan.PromptHash] = "theirs"
	observed := observe(t, observerWith(t, Config{CacheSize: 1}), span)
	assert.Equal(t, "theirs", observed[benchspan.PromptHash])
	assert.Contains(t, observed, benchspan.ModelHash)
}

func TestACasesOwnValuesDoNotMoveThePromptHash(t *testing.T) {
	o := observerWith(t, Config{CacheSize: 8, VolatilePatterns: []string{`TCK-\d+`}})
	hashOf := func(prompt, surrogate string) any {
		span := chat(prompt)
		span[benchspan.Redaction] = fmt.Sprintf(`{"version":1,"surrogates":[%q]}`, surrogate)
		return observe(t, o, span)[benchspan.PromptHash]
	}
	first := hashOf("On 2026-01-05, help Ann Lee with TCK-1.", "Ann Lee")
	assert.NotNil(t, first)
	assert.Equal(t, first, hashOf("On 2026-12-25, help Tobiah with TCK-42.", "Tobiah"))
	assert.NotEqual(t, first, hashOf("On 2026-01-05, help Ann Lee with TCK-1.", "Tobiah"), "one case's record was cached for another")
}

func TestStampsHoldNoContent(t *testing.T) {
	o := observerWith(t, Config{CacheSize: 8})
	genaitest.Each(t, func(t *testing.T, _ genaitest.Folder, _ string, capture *genaitest.Capture) {
		_, err := o.processTraces(t.Context(), capture.Traces)
		require.NoError(t, err)
		var stamped strings.Builder
		genaitest.EachSpan(capture.Traces, func(_ string, span ptrace.Span) { fmt.Fprint(&stamped, benchspan.SpanFacts(span).Attrs) })
		assert.Contains(t, stamped.String(), benchspan.Role)
		for _, text := range capture.PersonalStrings {
			assert.NotContains(t, stamped.String(), text)
		}
	})
	invented := observe(t, o, attrs{"gen_ai.tool.name": `refund(card="4242 4242 4242 4242")`})
	assert.Regexp(t, `^#[0-9a-f]{16}$`, invented[benchspan.ToolName])
}

func TestMetricsAndTheCachesLimit(t *testing.T) {
	telemetry := componenttest.NewTelemetry()
	t.Cleanup(func() { require.NoError(t, telemetry.Shutdown(context.Background())) })
	o, err := newObserver(telemetry.NewTelemetrySettings(), &Config{CacheSize: 2})
	require.NoError(t, err)

	hashes := map[any]bool{}
	for _, prompt := range []string{"a", "a", "b", "c", "a", `[{"type":"text","content":"cut`} {
		hashes[observe(t, o, chat(prompt))[benchspan.PromptHash]] = true
	}
	assert.Len(t, hashes, 4, "three hashes, and none for the prompt that was cut")
	assert.Equal(t, 2, o.hasher.cache.Len())

	point := func(value int64, labels ...attribute.KeyValue) []metricdata.DataPoint[int64] {
		return []metricdata.DataPoint[int64]{{Value: value, Attributes: attribute.NewSet(labels...)}}
	}
	anyTime := metricdatatest.IgnoreTimestamp()
	metadatatest.AssertEqualProcessorBenchObserveCacheMisses(t, telemetry, point(5), anyTime)
	metadatatest.AssertEqualProcessorBenchObserveRecognized(t, telemetry, point(6, attribute.String("dialect", "gen_ai")), anyTime)
	metadatatest.AssertEqualProcessorBenchObserveCutSurfaces(t, telemetry, point(1, attribute.String("surface", "prompt")), anyTime)
}

func TestASpansStampsDoNotDependOnItsRequest(t *testing.T) {
	tool := func(description, schema string) string {
		return fmt.Sprintf(`[{"name":"find","description":%q,"parameters":%s}]`, description, schema)
	}
	choices := map[string][]any{
		"gen_ai.system_instructions": {"", "Help Ann Lee.", "Be brief.", `[{"type":"text","content":"cut`},
		"gen_ai.tool.definitions":    {"", tool("a", `{"b":1,"a":2}`), tool("b", `{"b":1,"a":2}`), tool("b", `{}`), `[{"name":"cut`},
		"gen_ai.request.model":       {"", "mini", "maxi"},
		"gen_ai.response.model":      {"", "mini-1", "mini-2"},
		"gen_ai.request.temperature": {"", 0.5, 1},
		"gen_ai.output.messages":     {"", `[{"role":"assistant","parts":[{"type":"tool_call","name":"find"}]}]`},
		benchspan.Redaction:          {"", `{"version":1,"surrogates":["Ann Lee"]}`},
	}
	keys, random := slices.Sorted(maps.Keys(choices)), rand.New(rand.NewPCG(1, 2))
	traces := ptrace.NewTraces()
	spans := traces.ResourceSpans().AppendEmpty().ScopeSpans().AppendEmpty().Spans()
	span, alone := chat(""), []attrs{}
	for range 500 { // each differs from the one before in one attribute at most
		key := keys[random.IntN(len(keys))]
		span[key] = choices[key][random.IntN(len(choices[key]))]
		require.NoError(t, spans.AppendEmpty().Attributes().FromRaw(span))
		alone = append(alone, observe(t, observerWith(t, Config{CacheSize: 1}), span))
	}
	_, err := observerWith(t, Config{CacheSize: 1}).processTraces(t.Context(), traces)
	require.NoError(t, err)
	for i, span := range spans.All() {
		require.Equal(t, alone[i], span.Attributes().AsRaw())
	}
}
