package benchredactprocessor

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/privacy/redact"
)

func TestModes(t *testing.T) {
	const input = `{"text":"Mara Quill, mara\u0040example.com, wrote to ida@example.org"}`
	for _, c := range []struct {
		surrogates SurrogateMode
		content    ContentMode
		want       string
	}{
		{SurrogatesKeep, ContentDetect, `{"text":"Mara Quill, mara\u0040example.com, wrote to [REDACTED:email]"}`},
		{SurrogatesKeep, ContentWithhold, `"[REDACTED:content] Mara Quill [REDACTED:content] mara@example.com [REDACTED:content]"`},
		{SurrogatesKeep, ContentPass, input},
		{SurrogatesMask, ContentDetect, `{"text":"[REDACTED:surrogate], [REDACTED:surrogate], wrote to [REDACTED:email]"}`},
		{SurrogatesMask, ContentWithhold, `"[REDACTED:content]"`},
		{SurrogatesMask, ContentPass, `{"text":"[REDACTED:surrogate], [REDACTED:surrogate], wrote to ida@example.org"}`},
		{SurrogatesIgnore, ContentDetect, `{"text":"[REDACTED:name], [REDACTED:email], wrote to [REDACTED:email]"}`},
		{SurrogatesIgnore, ContentWithhold, `"[REDACTED:content]"`},
		{SurrogatesIgnore, ContentPass, input},
	} {
		t.Run(string(c.surrogates)+" "+string(c.content), func(t *testing.T) {
			g := newGateway(t, modes(c.surrogates, c.content))
			assert.Equal(t, c.want, g.prompt(input, "Mara Quill", "mara@example.com"))

			logs, record := newLog("Mara Quill", "mara@example.com")
			record.Body().SetStr(input)
			g.logs(logs)
			assert.Equal(t, c.want, record.Body().Str())
			_, hasRecord := record.Attributes().Get(benchspan.Redaction)
			assert.Equal(t, c.surrogates == SurrogatesKeep, hasRecord)
		})
	}
}

func TestMaskTakesWholeWordsAndNumbers(t *testing.T) {
	g := newGateway(t, modes(SurrogatesMask, ContentPass))
	assert.Equal(t,
		map[string]any{"t": "[REDACTED:surrogate] ran a Marathon", "zip": "[REDACTED:surrogate]", "n": int64(787501), benchspan.Repeat: int64(2)},
		g.attributes(map[string]any{"t": "Mara ran a Marathon", "zip": 78750, "n": 787501, benchspan.Repeat: 2}, "Mara", "78750", "2"))
}

func TestWithholdFailsClosed(t *testing.T) {
	g := newGateway(t, modes(SurrogatesKeep, ContentWithhold), func(cfg *Config) { cfg.MetadataKeys = []string{"app.tenant", "app.owner"} })
	const text, json = "[REDACTED:content]", `"[REDACTED:content]"`
	for key, c := range map[string]struct{ value, want any }{
		"vendorx.raw_input":                   {"the lamp", text},
		"vendorx.parts":                       {[]any{"the lamp"}, json},
		"vendorx.body":                        {map[string]any{"the lamp": math.NaN()}, text},
		"vendorx.bytes":                       {[]byte("the lamp"), text},
		"gen_ai.tool.call.result":             {42, text},
		"gen_ai.tool.definitions":             {`[{"name":"x"}]`, json},
		"gen_ai.request.model":                {"mini", "mini"},
		"gen_ai.output.type":                  {"json", "json"},
		"gen_ai.usage.input_tokens":           {1843, int64(1843)},
		"llm.input_messages.12.message.role":  {"user", "user"},
		"llm.input_messages.12.message.other": {7, text},
		"http.request.method":                 {"GET", "GET"},
		"app.tenant":                          {"acme", "acme"},
		"app.owner":                           {"ida@example.org", "[REDACTED:email]"},
		benchspan.Args:                        {`{"id":1}`, json},
	} {
		assert.Equal(t, map[string]any{key: c.want}, g.attributes(map[string]any{key: c.value}))
	}

	traces, span := newSpan()
	resource := traces.ResourceSpans().At(0).Resource().Attributes()
	require.NoError(t, resource.FromRaw(map[string]any{"team": "returns", "process.command_args": []any{"ask", "the lamp"}}))
	span.SetName("reply to Odile Varnhart")
	span.Attributes().PutStr("input.value", `{"full_name":"Odile Varnhart"}`)
	span.Status().SetMessage("the lamp")
	span.Events().AppendEmpty().SetName("asked for the lamp")
	output := tracesJSON(t, g.traces(traces))
	assert.NotContains(t, output, "lamp")
	assert.Contains(t, output, "returns")
	assert.Equal(t, "reply to [REDACTED:name]", span.Name())
}

func TestEvidenceSurvives(t *testing.T) {
	evidence := map[string]any{
		benchspan.RunID:       "run_20261103_4012888888881881",
		benchspan.CaseID:      "rec_4012888888881881",
		benchspan.CallKey:     "4012888888881881",
		benchspan.Reporter:    "be68539007547034",
		benchspan.Tool:        "get_odile_card",
		benchspan.ToolName:    "Odile",
		benchspan.Cause:       "the worker's token: 12345678 calls, password: none given",
		benchspan.ReadDigests: []any{"4012888888881881", "401288888888188140128888"},
		benchspan.Checks:      `[{"password":"9f86d081884c7d659a2feaa0","phone":"415555013241555501324155","card":"4012888888881881"}]`,
		benchspan.InputTokens: int64(4155550132),
	}
	for _, content := range []ContentMode{ContentDetect, ContentWithhold} {
		g := newGateway(t, modes(SurrogatesKeep, content), rules(RuleConfig{Patterns: []string{`[0-9a-f]{16}`}, Keys: []string{"tool"}, NameList: true}))
		attrs := map[string]any{"user.first_name": "Odile", benchspan.Failure: "by ida@example.org"}
		for key, value := range evidence {
			attrs[key] = value
		}
		got := g.attributes(attrs)
		for key, value := range evidence {
			assert.Equal(t, value, got[key])
		}
		assert.Equal(t, "by [REDACTED:email]", got[benchspan.Failure])
	}
}

func TestBadRecordIsNoRecord(t *testing.T) {
	const address = "mara@example.com"
	valid := redact.NewRecord([]string{address}).Encode()
	g := newGateway(t)
	for _, record := range []any{
		valid[:len(valid)-1], valid + "x", "", "null", 1, map[string]any{"version": 1, "surrogates": []any{address}},
		`{"version":2,"surrogates":["mara@example.com"]}`,
		`{"version":1,"surrogates":["mara@example.com",7]}`,
		`{"version":1,"surrogates":["mara@example.com"],"note":"ida@example.org"}`,
		`{"version":1,"surrogates":["ida@example.org"],"surrogates":["mara@example.com"]}`,

		valid + strings.Repeat(" ", redact.MaxRecordBytes),
		redact.Record{Version: 1, Surrogates: append(make([]string, redact.MaxSurrogates), address)}.Encode(),
		redact.Record{Version: 1, Surrogates: []string{address, strings.Repeat("x", redact.MaxSurrogateBytes+1)}}.Encode(),
	} {
		traces, span := newSpan()
		require.NoError(t, span.Attributes().FromRaw(map[string]any{benchspan.Redaction: record, "to": address}))
		g.traces(traces)
		assert.Equal(t, map[string]any{"to": "[REDACTED:email]"}, span.Attributes().AsRaw())
	}
	assert.Equal(t, map[string]int64{"malformed": 10, "oversized": 3}, g.counted("invalid_records"))
}

func TestRecordShieldsOnlyItsOwnSpan(t *testing.T) {
	const address = "mara@example.com"
	text := strings.Repeat("long enough to be cached ", 4) + address
	traces, _ := newSpan()
	resource := traces.ResourceSpans().At(0)
	putRecord(resource.Resource().Attributes(), []string{address})
	spans := resource.ScopeSpans().At(0).Spans()
	for i := range 8 {
		span := spans.AppendEmpty()
		span.Attributes().PutStr("text", text)
		putRecord(span.Attributes(), [][]string{{address}, nil, {"other@example.com"}}[i%3])
		putRecord(span.Events().AppendEmpty().Attributes(), []string{address})
	}
	g := newGateway(t)
	assert.Equal(t, 3+3, strings.Count(tracesJSON(t, g.traces(traces)), address), "three texts and their records")
	assert.Equal(t, map[string]int64{"email": 5}, g.counted("findings"))
	assert.Equal(t, map[string]int64{"": 3}, g.counted("surrogates_kept"))
}

func TestPastALimitTheBatchGoesOn(t *testing.T) {
	traces, span := newSpan()
	span.Attributes().PutStr("large", strings.Repeat("a", redact.MaxValueBytes+1))
	span.Attributes().PutStr("deep_text", strings.Repeat("[", 100_000))
	value := span.Attributes().PutEmpty("deep_value")
	for range redact.MaxNesting + 5 {
		value = value.SetEmptySlice().AppendEmpty()
	}
	value.SetStr("ida@example.org")
	span.Attributes().PutStr("next", "to ida@example.org")

	g := newGateway(t)
	g.traces(traces)
	get := func(key string) pcommon.Value {
		value, _ := span.Attributes().Get(key)
		return value
	}
	assert.Equal(t, "[REDACTED:size]", get("large").Str())
	assert.Equal(t, `"[REDACTED:depth]"`, get("deep_text").Str())
	assert.Equal(t, `"[REDACTED:depth]"`, strings.Trim(get("deep_value").AsString(), "[]"))
	assert.Equal(t, "to [REDACTED:email]", get("next").Str())
	assert.Equal(t, map[string]int64{"size": 1, "depth": 2}, g.counted("withheld_values"))
}
