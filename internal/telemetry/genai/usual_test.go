package genai

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/internal/testkit/genaitest"
	"github.com/benchcol/benchcol/internal/testkit/texttest"
)

var usualSeeds = []string{
	`[{"type":"text","content":"Be brief.\nIt is 17:20."},{"type":"text","content":""},{"text":"more (truncated)"}]`,
	`[{"role":"assistant","parts":[{"type":"text","content":""},{"type":"tool_call","id":"c1","name":"find","arguments":{"id":7}}],"finish_reason":"tool_call"}]`,
	`[{"role":"tool","parts":[{"type":"tool_call_response","id":"c1","response":"[Filtered]"},{"type":"text","content":"<system-reminder>"}]}]`,
	`[{"role":"developer","parts":[{"type":"reasoning","content":"__REDACTED__"}]}, {"parts":[],"role":"Human"}]`,
	`[{"role":"model","parts":[{"functionCall":{"name":"find","args":"{'id': 7}"}},{"type":"tool-find","toolCallId":"c1","status":"done"}]}]`,
	`[{"role":"assistant","parts":[{"type":"step-start","state":"done"}],"kind":"response","tool_calls":[],"message":{},"tool_call_id":"c1"}]`,
	`[{"type":"function","function":{"name":"find","description":"Finds \"it\".","strict":true,"parameters":{"type":"object"}}}]`,
	`[{"name":"find","input_schema":{"properties":{}}}, {"type":"function","name":"end","description":null}]`,
	`[{"name":"find","inputSchema":{"json":{}},"toolSpec":{}},{"type":"extension","name":"search"},{"functionDeclarations":[],"parameters":"{}"}]`,
}

// shortcuts counts the texts that each shortcut took.
type shortcuts struct{ messages, instructions, definitions int }

func (taken *shortcuts) requireAsGeneral(t *testing.T, text string) {
	if list, ok := usualList(text, usualMessage); ok {
		taken.messages++
		require.Equal(t, anyMessages(text, User), Messages{List: list}, "%q", text)
	}
	if parts, ok := usualList(text, usualPart); ok {
		taken.instructions++
		want, isWhole := anyInstructions(text)
		require.True(t, isWhole, "%q", text)
		require.Equal(t, want, parts, "%q", text)
	}
	if definitions, ok := usualList(text, usualDefinition); ok {
		taken.definitions++
		want, isWhole := anyDefinitions(text)
		require.True(t, isWhole, "%q", text)
		require.Equal(t, want, definitions, "%q", text)
	}
}

func TestShortcutsAgreeWithTheGeneralReaders(t *testing.T) {
	var taken shortcuts
	for text := range texttest.Variants(100_000, usualSeeds...) {
		taken.requireAsGeneral(t, text)
	}
	assert.Greater(t, min(taken.messages, taken.instructions, taken.definitions), 1000, "%+v", taken)
}

func TestShortcutsAgreeOnTheCaptures(t *testing.T) {
	var taken shortcuts
	genaitest.Each(t, func(t *testing.T, _ genaitest.Folder, _ string, capture *genaitest.Capture) {
		genaitest.EachSpan(capture.Traces, func(scope string, span ptrace.Span) {
			taken.requireAsGeneral(t, ReadSpan(scope, span).Toolset().list)
			for _, value := range span.Attributes().All() {
				taken.requireAsGeneral(t, value.AsString())
			}
		})
	})
	assert.Greater(t, min(taken.messages, taken.instructions, taken.definitions), 50, "%+v", taken)
}

func FuzzShortcuts(f *testing.F) {
	for _, seed := range usualSeeds {
		f.Add(seed)
	}
	f.Fuzz(new(shortcuts).requireAsGeneral)
}

func TestNeedlesAgreeWithContains(t *testing.T) {
	for _, n := range slices.Concat(placeholders, []needle{toolCallID, stepStart, newNeedle("plain")}) {
		for text := range texttest.Variants(1000, n.text, n.text[1:]+n.text+n.text[:n.rare+1]) {
			require.Equal(t, strings.Contains(text, n.text), n.in(text), "%q in %q", n.text, text)
		}
	}
}
