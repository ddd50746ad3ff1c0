package adapters

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/dev/internal/scripted"
)

// These agents use no adapter. Each has its own traces and manifest, and an entry that was written by hand.

var shortOrderID = regexp.MustCompile(`A-\d+`)

func answerSmallAgents(r scripted.Request) scripted.Answer {
	toolLike := func(word string) string {
		if at := slices.IndexFunc(r.Tools, func(tool string) bool { return strings.Contains(strings.ToLower(tool), word) }); at >= 0 {
			return r.Tools[at]
		}
		return ""
	}
	_, documents, hasContext := strings.Cut(r.System, "CONTEXT:")
	switch says := func(word string) bool { return strings.Contains(r.System, word) }; {
	case says("triaging"):
		return scripted.Use(toolLike("seat"), nil)
	case says("seats"):
		return scripted.Say("What is your confirmation number?")
	case says("TRIAGE") && (says("FLIP") || strings.Contains(r.User(), "broken")):
		return scripted.Say(`{"decision":"approve","amount":20}`)
	case says("TRIAGE"):
		return scripted.Say(`{"decision":"deny","amount":0}`)
	case says("RESEARCH") && toolLike("web_search") != "":
		return scripted.Answer{Search: "strike news", Text: "The strike ends on Monday, after 14 days."}
	case says("RESEARCH"):
		return scripted.Say("I guess there is no strike.")
	case hasContext && strings.TrimSpace(documents) != "":
		return scripted.Say("According to our docs: %s", documents)
	case len(r.Results()) > 0:
		return scripted.Say("Result: %s", r.Results()[0].Text)
	case toolLike("cancel") == "":
		return scripted.Say("I do not know.")
	}
	return scripted.Use(toolLike("cancel"), scripted.Args{"orderId": shortOrderID.FindString(r.User())})
}

func newSmallAgent(t *testing.T, name string) *app {
	t.Parallel()
	a := newApp(t, answerSmallAgents, "faults/"+name)
	a.Copy("dev/e2e/adapters/testdata/faults/shared")
	a.vendor("node/benchcol-seam.ts")
	a.Benchcol(0, "record", "traces.jsonl.gz")
	a.Benchcol(0, "pin")
	return a
}

func (a *app) assertBothReplayOffline() {
	a.t.Helper()
	a.model.Drain()
	a.Benchcol(0, "suite", "create", "all")
	assert.Contains(a.t, a.Benchcol(0, "suite", "run", "all", "--concurrency", "1").Stdout, "2 clean")
	assert.Empty(a.t, a.model.Drain())
}

func TestAHandOffRunsInTheFramework(t *testing.T) {
	a := newSmallAgent(t, "handoff")
	assert.Equal(t, 2, a.run(0).Passed)
	assert.Contains(t, a.runEdited(1, "agent.ts", "name: 'Seats'", "name: 'Seat sales'").details(), "the turn ended with the agent Seat sales, and not with Seats")
	a.assertBothReplayOffline()
}

func TestASubAgentsModelRunsLive(t *testing.T) {
	a := newSmallAgent(t, "subagent")
	assert.Equal(t, 2, a.runEdited(0, "agent.ts", "'Cancel ' + orderId", "'Please drop ' + orderId").Tiers["captured"])
	assert.Contains(t, a.runEdited(1, "agent.ts", "'Worker.', tools:", "'Worker.', unused:").details(), "did not make the recorded call to cancel_order")
	a.assertBothReplayOffline()
}

func TestTheHostResumesTheAISDK(t *testing.T) {
	a := newSmallAgent(t, "aiapprove")
	assert.Equal(t, 2, a.run(0).Passed)
	deleted := a.runEdited(1, "agent.ts", "needsApproval: true, ", "")
	assert.Equal(t, strings.Repeat("called cancel_order without the approval that production asked for\n", 2), deleted.details())
	a.assertBothReplayOffline()
}

func TestAnEntryMayEndAtAPause(t *testing.T) {
	a := newSmallAgent(t, "approve")
	assert.Contains(t, a.Benchcol(0, "run", "--concurrency", "1").Stdout, "what followed the decision was not tested")
	assert.Zero(t, a.runEdited(1, "agent.ts", "needsApproval: true", "needsApproval: false").Passed)
	assert.Contains(t, a.runEdited(1, "agent.ts", "turn(input.messages.at(-1).content,", "turn('Cancel A-9',").details(), "asked for approval of cancel_order with different arguments")
}

func TestARetrieverThatRunsForRealIsReported(t *testing.T) {
	a := newSmallAgent(t, "rag")
	assert.Contains(t, a.Benchcol(0, "run", "--concurrency", "1").Stdout, "the retriever Docs is not wrapped, and ran for real")
	a.assertBothReplayOffline()
	a.Edit("agent.ts", "return [{ pageContent: 'Returns are free for 30 days.', metadata: { id: 'd1' } }]", "return []")
	assert.Contains(t, a.Benchcol(1, "run", "--concurrency", "1").Stdout, "the recorded answer drew on Docs")
}

func TestTheProvidersSearchIsSeen(t *testing.T) {
	a := newSmallAgent(t, "web")
	a.Write("otis-benchmark.checks.json", `{"checksVersion": 1, "checks": [{"name": "searches", "toolUsed": "web_search"}]}`)
	assert.Equal(t, 2, a.run(0).Passed, "a live search may find other facts than it did")
	assert.Contains(t, a.runEdited(1, "agent.ts", "[webSearchTool()]", "[]").details(), "the recorded answer drew on web_search")
}

func TestAStructuredAnswerIsCompared(t *testing.T) {
	a := newSmallAgent(t, "struct")
	assert.Equal(t, 1, a.runEdited(1, "agent.ts", "TRIAGE", "TRIAGE FLIP").Passed)
}
