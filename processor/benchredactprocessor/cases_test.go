package benchredactprocessor

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/internal/format/benchspan"
)

// redactionCase is a line of testdata/cases.jsonl. The cases are model-written,
// most after a fault reported against another redactor, which `source` names.
// Keys are split into parts so that secret scanners pass over the file.
type redactionCase struct {
	ID, Key, Where, Tier   string
	Value                  any
	ValueParts             []string `json:"value_parts"`
	ValueHex               string   `json:"value_hex"`
	Surrogates, Gone, Kept []string
	GoneParts              []string `json:"gone_parts"`
	JSON                   bool
}

// knownMisses are listed under "What is missed" in docs/redaction.md.
var knownMisses = map[string]bool{"name-address-16": true}

func TestCases(t *testing.T) {
	file, err := os.ReadFile("testdata/cases.jsonl")
	require.NoError(t, err)
	g := newGateway(t)
	for line := range bytes.Lines(file) {
		var c redactionCase
		decoder := json.NewDecoder(bytes.NewReader(line))
		decoder.UseNumber()
		require.NoError(t, decoder.Decode(&c))
		if knownMisses[c.ID] {
			require.Equal(t, "stretch", c.Tier)
			continue
		}
		t.Run(c.ID, func(t *testing.T) {
			for range 3 { // the last comes from the cache
				c.check(t, g)
			}
		})
	}
}

func (c redactionCase) check(t *testing.T, g gateway) {
	traces, span := newSpan(c.Surrogates...)
	result := c.place(t, traces, span)
	g.traces(traces)
	span.Attributes().Remove(benchspan.Redaction)

	output := views(tracesJSON(t, traces)) + views(result())
	if c.GoneParts != nil {
		c.Gone = append(c.Gone, strings.Join(c.GoneParts, ""))
	}
	for _, gone := range c.Gone {
		assert.False(t, strings.Contains(output, gone), "%q is left in %s", gone, result())
	}
	for _, kept := range c.Kept {
		assert.True(t, strings.Contains(output, kept), "%q is missing from %s", kept, result())
	}
	if c.JSON {
		assert.True(t, json.Valid([]byte(result())), result())
	}
}

// place puts the case's value into the span, and returns how to read it back.
func (c redactionCase) place(t *testing.T, traces ptrace.Traces, span ptrace.Span) func() string {
	value := pcommon.NewValueEmpty()
	require.NoError(t, value.FromRaw(withIntegers(t, c.Value)))
	if c.ValueParts != nil {
		value.SetStr(strings.Join(c.ValueParts, ""))
	}
	if c.ValueHex != "" {
		raw, err := hex.DecodeString(c.ValueHex)
		require.NoError(t, err)
		value.SetStr(string(raw))
	}
	attrs := span.Attributes()
	switch c.Where {
	case "span_name":
		span.SetName(value.Str())
		return span.Name
	case "status_message":
		span.Status().SetMessage(value.Str())
		return span.Status().Message
	case "event":
		attrs = span.Events().AppendEmpty().Attributes()
	case "scope":
		attrs = traces.ResourceSpans().At(0).ScopeSpans().At(0).Scope().Attributes()
	case "resource":
		attrs = traces.ResourceSpans().At(0).Resource().Attributes()
	default:
		require.Empty(t, c.Where)
	}
	value.CopyTo(attrs.PutEmpty(c.Key))
	return func() string {
		redacted, _ := attrs.Get(c.Key)
		return redacted.AsString()
	}
}

func withIntegers(t *testing.T, value any) any {
	switch value := value.(type) {
	case json.Number:
		n, err := value.Int64()
		require.NoError(t, err)
		return n
	case []any:
		items := make([]any, len(value))
		for i := range value {
			items[i] = withIntegers(t, value[i])
		}
		return items
	}
	return value
}
