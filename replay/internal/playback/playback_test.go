package playback

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/suite"
	"github.com/benchcol/benchcol/internal/privacy/policy"
	"github.com/benchcol/benchcol/internal/privacy/surrogate"
	"github.com/benchcol/benchcol/internal/world"
	"github.com/benchcol/benchcol/replay/internal/tape"
)

// The steps are a model call, two parallel refunds, and the answer.
const recorded = `{"messages": [{"role": "user", "content": "Refund both."}], "steps": [
	{"kind": "model", "model": "openai/small-2026-01-02", "system": "Be brief.",
	 "tools": [{"name": "refund", "description": "Pays.", "schema": {"properties": {"id": {"type": "string"}}}}],
	 "response": {"role": "assistant", "content": [
		{"type": "tool-call", "toolCallId": "a", "toolName": "refund", "input": {"id": "A", "requestId": "1"}},
		{"type": "tool-call", "toolCallId": "b", "toolName": "refund", "input": {"id": "B"}}]}},
	{"kind": "tool", "tool": "refund", "callId": "a", "args": {"id": "A", "requestId": "1"}, "result": {"paid": 1}},
	{"kind": "tool", "tool": "refund", "callId": "b", "args": {"id": "B"}, "result": {"paid": 2}},
	{"kind": "model", "response": {"role": "assistant", "content": "Done."}}]}`

// agent is a tool loop, with a hook at each place where code can change.
type agent struct {
	request func(*tape.Request)
	calls   func(benchmark.Content) benchmark.Content
	result  func(jsontext.Value) jsontext.Value
	answer  func(p *Playback, text string) string
	// unseen is the tool that is held at the model's API.
	unseen string
	// rules are the default ones if they are nil.
	rules *policy.Policy
	key   *surrogate.Key
}

func (a agent) play(t *testing.T, recording string) suite.Case {
	var decoded benchmark.Recording
	require.NoError(t, json.Unmarshal([]byte(recording), &decoded))
	sealed, err := benchmark.Seal(decoded)
	require.NoError(t, err)
	answers, err := world.New(&benchmark.Manifest{}, sealed)
	require.NoError(t, err)
	p, err := New(sealed, answers, a.key, Never)
	require.NoError(t, err)
	p.HoldAtModel(func(tool string) bool { return tool == a.unseen })
	replayed := p.Finish(a.loop(t, p, answers)).Case
	replayed.Judge(nil)
	replayed.Diffs = p.Diffs(cmp.Or(a.rules, policy.Default()), nil)
	return replayed
}

func (a agent) loop(t *testing.T, p *Playback, answers *world.World) jsontext.Value {
	messages := []benchmark.Message{{Role: benchmark.RoleUser, Content: benchmark.Content{{Type: benchmark.PartText, Text: "Refund both."}}}}
	for {
		request := &tape.Request{Model: "small", System: "Be  brief.\n", Messages: messages, Tools: `[{"name": "refund", "description": "Pays.",
			"input_schema": {"additionalProperties": false, "properties": {"id": {"title": "Id", "type": "string"}}}}]`}
		if a.request != nil {
			a.request(request)
		}
		reply, err := p.Answer(request)
		switch text := reply.Content.Text(); {
		case err != nil:
			return nil
		case text != "" && a.answer != nil:
			return jsonvalue.Quote(a.answer(p, text))
		case text != "":
			return jsonvalue.Quote(text)
		}
		messages = append(messages, benchmark.Message{Role: benchmark.RoleAssistant, Content: reply.Content})
		if a.calls != nil {
			reply.Content = a.calls(append(benchmark.Content{}, reply.Content...))
		}
		for _, call := range reply.Content {
			answer, err := answers.Answer(world.Call{Tool: call.ToolName, Args: call.Input})
			require.NoError(t, err)
			result := p.Call(call.Input, answer).Result
			if a.result != nil {
				result = a.result(result)
			}
			part := benchmark.Part{Type: benchmark.PartToolResult, ToolCallID: call.ToolCallID, Output: &benchmark.ToolOutput{Value: result}}
			messages = append(messages, benchmark.Message{Role: benchmark.RoleTool, Content: benchmark.Content{part}})
		}
	}
}

func editTools(old, replacement string) agent {
	return agent{request: func(r *tape.Request) { r.Tools = strings.Replace(r.Tools, old, replacement, 1) }}
}

func editFirstCall(tool, args string) agent {
	return agent{calls: func(calls benchmark.Content) benchmark.Content {
		calls[0].ToolName, calls[0].Input = tool, jsontext.Value(args)
		return calls
	}}
}

func wrapResults(format string) agent {
	return agent{result: func(result jsontext.Value) jsontext.Value { return fmt.Appendf(nil, format, string(result)) }}
}

func TestTheFirstDivergence(t *testing.T) {
	for want, agents := range map[string][]agent{
		"": {
			{},
			{calls: func(c benchmark.Content) benchmark.Content { return benchmark.Content{c[1], c[0]} }},
			editFirstCall("refund", `{"requestId": "2", "id": "A"}`),
			wrapResults(`%q`),
			wrapResults(`{"type": "content", "value": [{"type": "text", "text": %q}]}`),
		},
		"step 0: changed request at model":                    {{request: func(r *tape.Request) { r.Model = "large" }}},
		"step 0: changed request at system":                   {{request: func(r *tape.Request) { r.System = "" }}},
		"step 0: changed request at messages.user":            {{request: func(r *tape.Request) { r.Messages = r.Messages[1:] }}},
		"step 0: changed request at tools.refund":             {editTools("refund", "repay")},
		"step 0: changed request at tools.refund.description": {editTools("Pays", "Charges")},
		"step 0: changed request at tools.refund.schema":      {editTools("string", "number")},
		"step 1: flipped decision at calls.refund.args.id":    {editFirstCall("refund", `{"id": "C"}`)},
		"step 1: flipped decision at calls.refund":            {editFirstCall("charge", `{"id": "A"}`)},
		"step 2: missing call at calls.refund":                {{calls: func(c benchmark.Content) benchmark.Content { return c[:1] }}},
		"step 3: new call at calls.refund":                    {{calls: func(c benchmark.Content) benchmark.Content { return append(c, c[0]) }}},
		"step 3: changed request at messages.tool.refund":     {wrapResults(`{"data": %s}`)},
		"step 3: flipped decision at output":                  {{answer: func(*Playback, string) string { return "Sorry." }}},
		"step 4: new call at model_calls": {{answer: func(p *Playback, text string) string {
			_, _ = p.Answer(&tape.Request{})
			return text
		}}},
	} {
		for i, a := range agents {
			got := ""
			if first := a.play(t, recorded).FirstDivergence; first != nil {
				got = first.String()
			}
			assert.Equal(t, want, got, "agent %d", i)
		}
	}
}

func TestAHeldRequestContinuesWhatTheAgentComposed(t *testing.T) {
	recording := strings.NewReplacer(
		`"system": "Be brief.",`, `"input": {"shared": 0, "messages": [{"role": "user", "content": "Urgent: refund both."}]},`,
		`{"kind": "model", "response"`, `{"kind": "model", "lossyInput": true, "response"`,
	).Replace(recorded)
	urgent := agent{request: func(r *tape.Request) {
		r.Messages[0].Content[0].Text, r.IsHeld = "Urgent: refund both.", len(r.Messages) > 1
	}}
	assert.Equal(t, suite.Clean, urgent.play(t, recording).Outcome)
	urgent.result = wrapResults(`{"data": %s}`).result
	assert.Equal(t, "step 3: changed request at messages.tool.refund", urgent.play(t, recording).FirstDivergence.String())
}

func TestALostValueWithholdsItsStepAndHidesNothingBefore(t *testing.T) {
	otherModel := agent{request: func(r *tape.Request) { r.Model = "large" }}
	for lost, step := range map[string]int{`brief`: 0, `Pays`: 0, `paid`: 1, `Done`: 3} {
		recording := strings.Replace(recorded, lost, "[REDACTED:name]", 1)
		replayed := agent{}.play(t, recording)
		require.Equal(t, suite.Withheld, replayed.Outcome, lost)
		assert.Equal(t, step, replayed.Withheld.Step, lost)
		assert.Equal(t, suite.Diverged, otherModel.play(t, recording).Outcome, lost)
	}
}

func TestACallOnTheSideIsAwaitedUntilItIsMade(t *testing.T) {
	withTitle := strings.TrimSuffix(recorded, "]}") + `, {"kind": "aside", "response": {"role": "assistant", "content": "Refunds"}}]}`
	var awaited []bool
	agent{answer: func(p *Playback, text string) string {
		awaited = append(awaited, p.AwaitsAside())
		_, err := p.Answer(&tape.Request{})
		require.NoError(t, err)
		awaited = append(awaited, p.AwaitsAside())
		return text
	}}.play(t, withTitle)
	assert.Equal(t, []bool{true, false}, awaited)
}

func TestAResultThatTheRunnerWordsIsNotCompared(t *testing.T) {
	reworded := agent{result: func(jsontext.Value) jsontext.Value { return jsontext.Value(`"Paid."`) }}
	assert.NotEmpty(t, reworded.play(t, recorded).Findings)
	reworded.unseen = "refund"
	assert.Empty(t, reworded.play(t, recorded).Findings)
}

func TestAnAnswerIsReadOutOfItsStream(t *testing.T) {
	streams := func(text string) agent {
		return agent{answer: func(*Playback, string) string {
			return `data: {"type":"text-delta","delta":"` + text + "\"}\n\ndata: [DONE]\n\n"
		}}
	}
	assert.Empty(t, streams("Done.").play(t, recorded).Findings)
	assert.NotEmpty(t, streams("Sorry.").play(t, recorded).Findings)
}
