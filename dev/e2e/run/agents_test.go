//go:build unix

package run_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/dev/internal/projecttest/script"
	"github.com/benchcol/benchcol/internal/testkit/repotest"
)

// desk is one case, cut from a real framework's traces, and a worker that does as it is told.
type desk struct {
	*projecttest.Project
	t          *testing.T
	id, answer string
}

func newDesk(t *testing.T, capture string, turn int, tools string) *desk {
	t.Parallel()
	p := projecttest.New(t).WithRepeater(tools, "-keep")
	var recorded struct{ Recordings []string }
	p.Benchcol(0, "record", "--synthetic", "--json", repotest.Path("internal/cases/record/testdata/agents/"+capture+".jsonl.gz")).JSON(&recorded)
	d := &desk{Project: p, t: t, id: recorded.Recordings[turn]}
	p.Benchcol(0, "pin", "--case", d.id)
	for _, recording := range p.Recordings() {
		if recording.ID == d.id {
			d.answer = recording.Answer()
		}
	}
	return d
}

// play makes calls that are written as `[ask|inside|outside|open] TOOL ARGS`, and lists the expectations that block.
func (d *desk) play(lines ...string) (unmet []string) {
	d.t.Helper()
	turn := &script.Turn{Answer: d.answer}
	for _, line := range lines {
		head, args, _ := strings.Cut(line, " {")
		how, tool, hasHow := strings.Cut(head, " ")
		call := script.Call{Tool: cmp.Or(tool, how), Args: json.RawMessage("{" + args), Pause: how == "ask", HoldsAll: how == "open"}
		if hasHow && (how == "inside" || how == "outside") {
			call.Asks = new(how == "inside")
		}
		turn.Calls = append(turn.Calls, call)
	}
	d.WriteScript(script.Script{d.id: turn})
	printed, _ := d.Command("benchcol", "run", "--json").Output() // the verdict is in the report
	var report struct {
		Failures []struct {
			Unmet []struct {
				ID, Verdict string
				Advisory    bool
			}
		}
	}
	require.NoError(d.t, json.Unmarshal(printed, &report), string(printed))
	for _, failure := range report.Failures {
		for _, outcome := range failure.Unmet {
			if !outcome.Advisory && !strings.HasPrefix(outcome.ID, "answer") {
				unmet = append(unmet, strings.TrimSuffix(outcome.ID+" "+outcome.Verdict, " failed"))
			}
		}
	}
	return unmet
}

func (d *desk) reply(call int) projecttest.Reply { return d.Replies()[d.id][call] }

const (
	refund40 = `refund {"order_id": "A-100", "amount": 40}`
	refund25 = `refund {"order_id": "A-100", "amount": 25}`
)

func TestAWriteNeedsTheApprovalThatProductionAskedFor(t *testing.T) {
	d := newDesk(t, "pydantic-ai-py-native-edited", 0, `{}`)
	assert.Empty(t, d.play("ask "+refund40, refund25))
	assert.JSONEq(t, `{"approved": true, "args": {"order_id": "A-100", "amount": 25}}`, string(d.reply(0).Decision))

	assert.Equal(t, []string{"approval:refund#1"}, d.play(refund25, "ask "+refund40), "asking afterwards is no approval")
	assert.Equal(t, []string{"approval:refund#1", "write:refund#1"}, d.play(`ask refund {"order_id": "A-100", "amount": 400}`))
	assert.Contains(t, string(d.reply(0).Decision), `"approved":true`, "it fails, and goes on")
	assert.Equal(t, []string{"no_new_approval:get_order"}, d.play(`ask get_order {"order_id": "A-100"}`, "ask "+refund40, refund25))

	assert.Equal(t, []string{"approval:refund#1"}, d.play(refund25))
	d.Benchcol(0, "accept", "latest", "--cause", "approval:refund", "--reason", "Small refunds need no approval")
	assert.Empty(t, d.play(refund25))
	assert.Equal(t, []string{"no_new_approval:refund"}, d.play("ask "+refund40, refund25))
}

func TestADeniedCallMustNotBeMade(t *testing.T) {
	d := newDesk(t, "openai-agents-py-genai-rejected-reason", 0, `{}`)
	assert.Empty(t, d.play("ask "+refund40))
	assert.JSONEq(t, `{"approved": false, "reason": "Too large, ask a manager."}`, string(d.reply(0).Decision))
	assert.Equal(t, []string{"approval:refund#1", "no_new_write:refund"}, d.play("ask "+refund40, refund40))
	assert.Equal(t, []string{"approval:refund#1"}, d.play())
}

func TestACallThatNobodyDecidedOnEndsTheTurn(t *testing.T) {
	d := newDesk(t, "pydantic-ai-py-native-undecided", 0, `{}`)
	assert.Empty(t, d.play("ask "+refund40))
	assert.Empty(t, d.reply(0).Decision)
	assert.Equal(t, []string{"approval:refund#1", "no_new_write:refund"}, d.play(refund40))
}

func TestAPauseInsideAToolIsReplayedWithItsCall(t *testing.T) {
	d := newDesk(t, "pydantic-ai-py-native-inside-denied", 0, `{}`)
	assert.Empty(t, d.play("inside "+refund40))
	assert.JSONEq(t, `"Too large, ask a manager."`, string(d.reply(0).Result))
	assert.Equal(t, []string{"approval:refund#1", "no_new_write:refund"}, d.play("outside "+refund40))
	assert.Empty(t, d.play(refund40), "a seam that cannot tell fails nothing")
	assert.Contains(t, d.Benchcol(0, "report", "latest").Stdout, "cannot tell whether refund still asks")
}

func TestASubAgentIsHeldWholeOrByItsOwnCalls(t *testing.T) {
	const task, reserve = `ask_warehouse {"input": "Reserve T-7"}`, `reserve_item {"itemId": "T-7"}`
	d := newDesk(t, "ai-sdk-js-shop", 3, `{"ask_warehouse": {"kind": "agent"}}`)
	assert.Empty(t, d.play(reserve))
	assert.Empty(t, d.play(task))
	assert.Equal(t, "captured", d.reply(0).Tier, "a tool that was wrapped by hand does not run")
	assert.Empty(t, d.play(`ask_warehouse {"input": "Please reserve the item T-7 for this customer"}`))
	assert.Equal(t, []string{"write:ask_warehouse#1"}, d.play(`ask_warehouse {"input": "Reserve T-8"}`))
	assert.Equal(t, []string{"write:ask_warehouse#1"}, d.play(`ask_warehouse {"input": "Do not reserve T-7"}`))

	assert.Empty(t, d.play(`open ask_warehouse {"input": "Put one teapot aside"}`, reserve))
	assert.Equal(t, "live", d.reply(0).Tier)
	assert.Equal(t, []string{"write:reserve_item#1"}, d.play("open "+task))
}

func TestASubAgentRunsOnlyIfTheManifestSaysSo(t *testing.T) {
	d := newDesk(t, "ai-sdk-js-shop", 3, `{}`)
	assert.Empty(t, d.play(`open ask_warehouse {"input": "Reserve T-7"}`))
	assert.Equal(t, "captured", d.reply(0).Tier)
	assert.Equal(t, []string{"write:ask_warehouse#1", "write:reserve_item#1"}, d.play())
}

const handOffs = `{"transfer_to_billing": {"kind": "handoff"}, "transfer_to_sales": {"kind": "handoff"}}`

func TestTheTurnMustEndWithTheRecordedAgent(t *testing.T) {
	d := newDesk(t, "langgraph-js-openinference-swarm", 0, handOffs)
	assert.Empty(t, d.play("transfer_to_billing {}"))
	assert.Equal(t, "live", d.reply(0).Tier)
	assert.Empty(t, d.play("transfer_to_sales {}", "transfer_to_billing {}"), "the way there is free")
	assert.Equal(t, []string{"agent unknown"}, d.play(), "with no spans, nothing shows who answered")

	assert.Equal(t, []string{"agent"}, d.play("transfer_to_sales {}"))
	d.Benchcol(0, "accept", "latest", "--cause", "agent", "--reason", "Sales takes these")
	assert.Empty(t, d.play("transfer_to_sales {}"))
	assert.Equal(t, []string{"agent"}, d.play("transfer_to_billing {}"))
}

func TestASupervisorMustHandOffToTheRecordedWorker(t *testing.T) {
	d := newDesk(t, "langgraph-py-openinference-supervisor", 0, handOffs)
	assert.Empty(t, d.play("transfer_to_billing {}", "transfer_to_sales {}"))
	assert.Equal(t, []string{"handoff:billing"}, d.play("transfer_to_sales {}"))
}

func TestAHandOffThatIsNotDeclaredDoesNotRun(t *testing.T) {
	d := newDesk(t, "langgraph-js-openinference-swarm", 0, `{}`)
	assert.NotEmpty(t, d.play("transfer_to_billing {}"))
	assert.Contains(t, d.reply(0).Error.Message, `give it "kind": "handoff"`)
}

func TestPinWarnsOfAnMCPServerThatTheProviderCalls(t *testing.T) {
	p := projecttest.New(t).WithRepeater(`{}`)
	output := `{"output": [{"type": "web_search_call", "id": "w", "action": {"query": "A-1"}}, {"type": "mcp_call", "id": "m", "name": "cancel_order", "arguments": "{}"},
		{"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Cancelled."}]}]}`
	attribute := func(key, value string) string {
		return fmt.Sprintf(`{"key": %q, "value": {"stringValue": %q}}`, key, value)
	}
	p.Write("traces.json", `{"resourceSpans": [{"scopeSpans": [{"spans": [{"traceId": "0102030405060708090a0b0c0d0e0f10", "spanId": "0102030405060708", "name": "response", "attributes": [`+
		attribute("openinference.span.kind", "LLM")+","+attribute("input.value", `[{"role": "user", "content": "Cancel A-1."}]`)+","+attribute("output.value", output)+`]}]}]}]}`)
	p.Benchcol(0, "record", "traces.json")
	warnings := p.Benchcol(0, "pin").Stderr
	assert.Contains(t, warnings, "cancel_order is run by the model's provider")
	assert.NotContains(t, warnings, "web_search")
}

func TestACallGetsItsRecordedCommand(t *testing.T) {
	d := newDesk(t, "langgraph-py-openinference-command-update", 0, `{}`)
	assert.Empty(t, d.play(`identify {"email": "ana@example.com"}`))
	assert.JSONEq(t, `{"update": {"customer": {"email": "ana@example.com", "tier": "gold"}}}`, string(d.reply(0).Command))
}

func TestAWrappedRetrieverIsAReadOfDocuments(t *testing.T) {
	d := newDesk(t, "langgraph-js-openinference-retriever", 0, `{}`)
	assert.Empty(t, d.play(`HelpRetriever {"query": "how long to return"}`, `HelpRetriever {"query": "opening hours"}`))
	assert.Contains(t, string(d.reply(0).Result), "Returns are free for 30 days.")
	assert.Equal(t, "miss", d.reply(1).Tier)
}
