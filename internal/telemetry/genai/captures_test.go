package genai_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/internal/telemetry/genai"
	"github.com/benchcol/benchcol/internal/testkit/genaitest"
)

// viewsOf reads the spans that pass the filter, with their logs, in order of start.
func viewsOf(capture *genaitest.Capture, keep func(*genai.View, ptrace.Span) bool) []*genai.View {
	var views []*genai.View
	starts := map[*genai.View]pcommon.Timestamp{}
	genaitest.EachSpan(capture.Traces, func(scope string, span ptrace.Span) {
		view := genai.ReadSpan(scope, span)
		genaitest.EachLog(capture.Logs, func(_ string, record plog.LogRecord) {
			if record.SpanID() == span.SpanID() {
				view.Attach(record)
			}
		})
		if keep(view, span) {
			views, starts[view] = append(views, view), span.StartTimestamp()
		}
	})
	slices.SortStableFunc(views, func(a, b *genai.View) int { return int(starts[a] - starts[b]) })
	return views
}

func withRole(role genai.Role) func(*genai.View, ptrace.Span) bool {
	return func(view *genai.View, _ ptrace.Span) bool { return view.Role == role }
}

func partsOf(messages genai.Messages, role string, kind genai.PartKind) (parts []genai.Part) {
	for _, message := range messages.List {
		for _, part := range message.Parts {
			if message.Role == role && part.Kind == kind {
				parts = append(parts, part)
			}
		}
	}
	return parts
}

func TestAnswersHoldTheCallsAndTheFinalText(t *testing.T) {
	genaitest.Each(t, func(t *testing.T, folder genaitest.Folder, variant string, capture *genaitest.Capture) {
		var all genai.Messages
		for _, view := range viewsOf(capture, func(view *genai.View, span ptrace.Span) bool {
			if folder.Name == "mastra" {
				return strings.HasPrefix(span.Name(), "agent_step")
			}
			return view.Role == genai.RoleModel
		}) {
			output := view.Output()
			all.List, all.Cut = append(all.List, output.List...), all.Cut || output.Cut
		}
		if all.Cut {
			assert.Contains(t, []string{"truncated", "long-history"}, variant)
			return
		}
		texts := partsOf(all, genai.Assistant, genai.PartText)
		require.Len(t, texts, 1)
		assert.Equal(t, genai.Value{Text: capture.FinalAnswer, Visibility: genai.Shown}, texts[0].Value)
		if folder.Name == "openllmetry-langgraph" { // its model spans leave the calls out
			return
		}
		require.Len(t, all.Calls(), len(capture.ToolCalls))
		for i, call := range all.Calls() {
			assert.Equal(t, capture.ToolCalls[i].Name, call.Tool)
			assert.JSONEq(t, string(capture.ToolCalls[i].Args), call.Value.Text)
			assert.Equal(t, capture.Visible.ToolCallIDs, capture.ToolCalls[i].ID == call.CallID)
		}
	})
}

func TestTheLastInputHoldsTheConversation(t *testing.T) {
	genaitest.Each(t, func(t *testing.T, folder genaitest.Folder, variant string, capture *genaitest.Capture) {
		calls := viewsOf(capture, withRole(genai.RoleModel))
		input := calls[len(calls)-1].Input()
		if input.Cut {
			assert.Contains(t, []string{"truncated", "long-history"}, variant)
			return
		}
		require.Greater(t, len(input.List), capture.EarlierMessages)
		turn := input.List[capture.EarlierMessages]
		assert.Equal(t, genai.User, turn.Role)
		assert.Equal(t, capture.UserMessage, turn.Parts[0].Value.Text)

		results := partsOf(input, genai.Tool, genai.PartResult)
		if folder.Name == "mastra" { // it leaves only a note
			assert.Equal(t, genai.CutShort, results[0].Value.Visibility)
			return
		}
		require.Len(t, results, len(capture.ToolCalls))
		for i, want := range capture.ToolCalls {
			assert.Contains(t, []string{want.ID, ""}, results[i].CallID)
			if want.Error == "" {
				assert.JSONEq(t, string(want.Result), results[i].Value.Text)
			}
		}
	})
}

func TestToolSpansHoldArgumentsAndOutcomes(t *testing.T) {
	genaitest.Each(t, func(t *testing.T, folder genaitest.Folder, _ string, capture *genaitest.Capture) {
		for _, view := range viewsOf(capture, withRole(genai.RoleTool)) {
			call := view.ToolCall()
			i := slices.IndexFunc(capture.ToolCalls, func(want genaitest.ToolCall) bool {
				return want.Name == view.Tool || (view.Tool == "" && want.Error != "")
			})
			require.GreaterOrEqual(t, i, 0, view.Tool)
			want := capture.ToolCalls[i]
			assert.Contains(t, []string{want.ID, ""}, view.CallID)
			assert.Empty(t, view.Executor())
			if strings.HasPrefix(call.Args.Text, "{") {
				assert.JSONEq(t, string(want.Args), call.Args.Text)
			} else {
				assert.Equal(t, "openinference-langgraph", folder.Name, "only LangChain drops a lone argument's key")
				assert.Contains(t, string(want.Args), call.Args.Text)
			}
			assert.Equal(t, want.Error != "", call.Failed)
			if !call.Failed {
				assert.JSONEq(t, string(want.Result), call.Result.Text)
			} else if folder.Name != "openinference-openai-agents" { // it hides the message
				assert.Contains(t, call.Error, want.Error)
			}
		}
	})
}

// cutTo applies a value length limit as an SDK does: silently.
func cutTo(attrs pcommon.Map, limit int) {
	var cut func(pcommon.Value)
	cut = func(value pcommon.Value) {
		if runes := []rune(value.Str()); len(runes) > limit {
			value.SetStr(string(runes[:limit]))
		} else if value.Type() == pcommon.ValueTypeSlice {
			for _, item := range value.Slice().All() {
				cut(item)
			}
		}
	}
	for _, value := range attrs.All() {
		cut(value)
	}
}

func TestALimitNeverYieldsAWrongSurface(t *testing.T) {
	genaitest.Each(t, func(t *testing.T, _ genaitest.Folder, variant string, capture *genaitest.Capture) {
		if variant != "base" {
			return
		}
		genaitest.EachSpan(capture.Traces, func(scope string, whole ptrace.Span) {
			tools, _ := genai.ReadSpan(scope, whole).Toolset().Definitions()
			check := func(change func(ptrace.Span)) {
				span := ptrace.NewSpan()
				whole.CopyTo(span)
				change(span)
				view := genai.ReadSpan(scope, span)
				if text, visibility := view.Prompt().Text(); visibility == genai.Shown {
					require.Equal(t, capture.SystemPrompt, text, span.Name())
				}
				if definitions, visibility := view.Toolset().Definitions(); visibility == genai.Shown {
					require.Len(t, definitions, len(tools), span.Name())
					assert.Equal(t, tools[len(tools)-1].Description, definitions[len(tools)-1].Description)
				}
			}
			for _, limit := range []int{100, 128, 200, 255, 256, 300, 500, 512, 1000} {
				check(func(span ptrace.Span) {
					cutTo(span.Attributes(), limit)
					for _, event := range span.Events().All() {
						cutTo(event.Attributes(), limit)
					}
				})
			}
			// JavaScript drops the newest attributes, and Python the oldest.
			for kept := range whole.Attributes().Len() {
				for _, dropsOldest := range []bool{false, true} {
					check(func(span ptrace.Span) {
						i := 0
						span.Attributes().RemoveIf(func(string, pcommon.Value) bool { i++; return (i > kept+1) != dropsOldest })
						span.SetDroppedAttributesCount(1)
					})
				}
			}
		})
	})
}
