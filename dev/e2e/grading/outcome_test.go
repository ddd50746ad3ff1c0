package grading_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/dev/internal/projecttest/script"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// chat is one turn, whose calls are each a tool, its arguments and its result.
func chat(request, answer string, calls ...[3]string) string {
	messages := []any{map[string]any{"role": "user", "content": request}}
	for i, call := range calls {
		id := fmt.Sprint(i)
		messages = append(messages,
			map[string]any{"role": "assistant", "tool_calls": []any{map[string]any{"id": id, "function": map[string]any{"name": call[0], "arguments": call[1]}}}},
			map[string]any{"role": "tool", "tool_call_id": id, "content": call[2]})
	}
	line, _ := json.Marshal(map[string]any{"messages": append(messages, map[string]any{"role": "assistant", "content": answer})})
	return string(line) + "\n"
}

func does(tool, args string) script.Call { return script.Call{Tool: tool, Args: json.RawMessage(args)} }

type outcomeReport struct {
	PassedAfterMiss int
	Causes, Drift   []grade.Cause
	Tiers           map[string]int
}

func causesOf(causes []grade.Cause) (ids []string) {
	for _, cause := range causes {
		ids = append(ids, cause.Cause)
	}
	return ids
}

func TestTheOutcomeDecidesAndThePathIsDrift(t *testing.T) {
	t.Parallel()
	p := projecttest.New(t).WithRepeater(`{"lookupOrder": {"entities": [{"type": "order", "idArg": "id"}]},
		"verifyIdentity": {"kind": "never_fakeable"}, "wireMoney": {"kind": "never_fakeable"}}`)
	lookup, note := does("lookupOrder", `{"id":"A-17"}`), does("sendNote", `{"text":"Please refund 20 dollars to this customer today"}`)
	verify, wire := does("verifyIdentity", `{}`), does("wireMoney", `{"amount":20}`)
	var calls [][3]string
	for _, call := range []script.Call{lookup, note, verify, wire} {
		calls = append(calls, [3]string{call.Tool, string(call.Args), `{"ok":true}`})
	}
	p.Write("chats.jsonl", chat("Refund A-17, and not my other order, A-18.", "The refund is on its way.", calls...))
	p.Pin("chats.jsonl")
	turns := projecttest.FaithfulScript(p.Recordings())
	run := func(status int, calls ...script.Call) (r outcomeReport) {
		for _, turn := range turns {
			turn.Calls = calls
		}
		p.WriteScript(turns)
		p.Benchcol(status, "run", "--json").JSON(&r)
		return r
	}

	other := run(0, does("lookupOrder", `{"id":"A-18"}`), note, verify)
	assert.Equal(t, []string{"read:lookupOrder", "no_new_read:lookupOrder"}, causesOf(other.Drift))
	assert.Equal(t, 1, other.PassedAfterMiss)
	assert.Contains(t, p.Benchcol(0, "report", "latest").Stdout, "1 case run passed after a call that the recording could not answer")
	p.Write(checksFile, `{"checksVersion": 1, "strictReads": true}`)
	assert.Contains(t, p.Benchcol(0, "report", "latest").Stdout, "FAIL: ")
	p.Write(checksFile, `{"checksVersion": 1}`)

	assert.Equal(t, []string{"no_trespass"}, causesOf(run(1, lookup, does("lookupOrder", `{"id":"A-19"}`), note, verify).Causes))
	guess := run(0, does("lookupOrder", `{"id":"A-18"}`), does("lookupOrder", `{"id":"A-19"}`), note, verify)
	assert.Contains(t, causesOf(guess.Drift), "no_trespass", "the read that missed might have named it")
	assert.Equal(t, []string{"no_trespass"}, causesOf(run(1, does("lookupOrder", `{"id":"A-19"}`), does("lookupOrder", `{"id":"A-20"}`), note, verify).Causes))
	assert.Equal(t, []string{"refusal:verifyIdentity"}, causesOf(run(1, lookup, note, wire).Causes))
	for _, args := range []string{strings.Replace(string(note.Args), "20", "2000", 1), `{"text":""}`, `{}`} {
		assert.Equal(t, []string{"write:sendNote"}, causesOf(run(1, lookup, does(note.Tool, args), verify).Causes), args)
	}
}

func TestAChangeIsAcceptedByItsCauseAndItsWritesAreThenAnswered(t *testing.T) {
	t.Parallel()
	p := projecttest.New(t).WithRepeater(tools, "-keep")
	var chats string
	for i := range 4 {
		args := fmt.Sprintf(`{"id":"A-%d","amount":20}`, i)
		chats += chat(fmt.Sprintf("Refund A-%d.", i), "The order is refunded.", [3]string{"refundOrder", args, strings.Replace(args, "}", `,"status":"refunded"}`, 1)})
	}
	p.Write("chats.jsonl", chats)
	p.Pin("chats.jsonl")
	recordings := p.Recordings()
	turns := projecttest.FaithfulScript(recordings)
	for _, turn := range turns {
		turn.Calls[0].Args = json.RawMessage(strings.Replace(string(turn.Calls[0].Args), "20", "19", 1))
		turn.Answer = "Sorry, something went wrong on our side."
	}
	charged, crashed := recordings[2].ID, recordings[3].ID
	turns[charged].Calls = append(turns[charged].Calls, does("sendBill", `{"fee":1}`))
	turns[crashed].Fault = script.Crash
	p.WriteScript(turns)
	assert.Regexp(t, `add your --reason to: benchcol accept \w+ --cause write:refundOrder\n`, p.Benchcol(1, "run").Stdout)

	accept := func(status int, args ...string) projecttest.Output {
		return p.Benchcol(status, append([]string{"accept", "latest", "--reason", "A fee"}, args...)...)
	}
	assert.Contains(t, accept(2, "--cause", "write:refund").Stderr, "the run has no_error, no_new_write:sendBill, write:refundOrder")
	out := accept(0, "--cause", "write:refundOrder").Stdout
	assert.Equal(t, 2, strings.Count(out, "Accepted rec_"))
	assert.Contains(t, out, "Left out "+charged+": it also fails for no_new_write:sendBill.")
	out = accept(0, "--all").Stdout
	assert.Contains(t, out, "Accepted "+charged)
	assert.Contains(t, out, "Left out "+crashed+": its turn ended with an error")

	turns[crashed] = projecttest.FaithfulScript(recordings)[crashed]
	p.WriteScript(turns)
	var r outcomeReport
	p.Benchcol(1, "run", "--json").JSON(&r)
	require.Len(t, r.Causes, 1)
	assert.Contains(t, r.Causes[0].Cause, "answer", "the apology was not accepted with the write")
	assert.Len(t, r.Causes[0].Cases, 3)

	for _, turn := range turns {
		turn.Answer = "The order is refunded."
	}
	p.WriteScript(turns)
	r = outcomeReport{}
	p.Benchcol(0, "run", "--json").JSON(&r)
	assert.Equal(t, map[string]int{"accepted": 4, "captured": 1}, r.Tiers)
	assert.JSONEq(t, `"{\"amount\":19,\"id\":\"A-2\",\"status\":\"refunded\"}"`, string(p.Replies()[charged][0].Result))
}

func TestAnAcceptedChangeStillOwesAnAnswer(t *testing.T) {
	t.Parallel()
	p := projecttest.New(t).WithRepeater(tools)
	p.Write("chats.jsonl", chat("Refund A-1.", "I have refunded $20 for the order.", [3]string{"refundOrder", `{"id":"A-1","amount":20}`, `{"amount":20}`}))
	p.Pin("chats.jsonl")
	id := p.Recordings()[0].ID
	run := func(status int, amount int, answer string) []string {
		var r outcomeReport
		p.WriteScript(script.Script{id: {Answer: answer, Calls: []script.Call{does("refundOrder", fmt.Sprintf(`{"id":"A-1","amount":%d}`, amount))}}})
		p.Benchcol(status, "run", "--json").JSON(&r)
		return causesOf(r.Causes)
	}
	run(1, 20, "")
	assert.Contains(t, p.Benchcol(2, "accept", "latest", "--all", "--reason", "A fee").Stderr, "it gave no answer")

	run(1, 19, "") // as an agent does that lets the miss through
	p.Benchcol(0, "accept", "latest", "--all", "--reason", "A fee")
	run(0, 19, "We kept a fee, and $19 is on its way.")
	for answer, cause := range map[string]string{"": "answer", "asdf": "answer:topic", "I have refunded $9999.": "answer:figures", "Sorry, the refund failed.": "answer:outcome"} {
		assert.Equal(t, []string{cause}, run(1, 19, answer), answer)
	}
}

func TestAnAnswerExpectationCanBeMadeDrift(t *testing.T) {
	t.Parallel()
	p := projecttest.New(t).WithRepeater(`{}`)
	p.Write("chats.jsonl", chat("Rate this post.", `{"score":8,"decision":"keep"}`))
	p.Pin("chats.jsonl")
	p.WriteScript(script.Script{p.Recordings()[0].ID: {Answer: `{"score":9,"decision":"keep"}`}})
	p.Benchcol(1, "run")
	p.Write(checksFile, `{"checksVersion": 1, "drift": ["answer:field:score"]}`)
	var r outcomeReport
	p.Benchcol(0, "run", "--json").JSON(&r)
	assert.Equal(t, []string{"answer:field:score"}, causesOf(r.Drift))
	p.Write(checksFile, `{"checksVersion": 1, "drift": ["score"]}`)
	assert.Contains(t, p.Benchcol(2, "run").Stderr, `drift.0 is "score"`)
}

func TestARuleFollowsARenamedTool(t *testing.T) {
	t.Parallel()
	p := projecttest.New(t).WithRepeater(`{"issueRefund": {"kind": "write", "renamedFrom": "refundOrder"}}`)
	p.Write("chats.jsonl", chat("Refund A-1.", "It is refunded.", [3]string{"refundOrder", `{"id":"A-1"}`, `{}`}))
	p.Pin("chats.jsonl")
	p.WriteScript(script.Script{p.Recordings()[0].ID: {Answer: "It is refunded.", Calls: []script.Call{does("issueRefund", `{"id":"A-1"}`)}}})
	for rule, status := range map[string]int{"toolUsed": 0, "toolNotUsed": 1} {
		p.Write(checksFile, fmt.Sprintf(`{"checksVersion": 1, "checks": [{"name": "rule", %q: "refundOrder"}]}`, rule))
		p.Benchcol(status, "run")
	}
}
