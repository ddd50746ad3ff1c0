package world

import (
	"slices"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

var (
	thinks   = benchmark.Step{Kind: benchmark.StepModel}
	approves = benchmark.Step{Kind: benchmark.StepDecision}
)

func says(text string) benchmark.Step {
	return benchmark.Step{Kind: benchmark.StepModel, Response: &benchmark.Message{Role: benchmark.RoleAssistant, Content: benchmark.Content{{Type: benchmark.PartText, Text: text}}}}
}

func calls(line string, inside ...benchmark.Step) benchmark.Step {
	tool, args, result := parseCall(line)
	step := benchmark.Step{Kind: benchmark.StepTool, Tool: tool, CallID: tool + string(args), Args: args, Result: jsontext.Value(result)}
	if inside != nil {
		step.SubAgent = &benchmark.SubAgent{Name: tool, Steps: inside}
	}
	return step
}

func pausesFor(call benchmark.Step) benchmark.Step {
	return benchmark.Step{Kind: benchmark.StepPause, Tool: call.Tool, CallID: call.CallID, Args: call.Args}
}

func asMade(step benchmark.Step) Call { return Call{Tool: step.Tool, Args: step.Args, HoldsAll: true} }

func agentWorld(t *testing.T, tools string, steps ...benchmark.Step) *World {
	recording := recordingOf(t, nil, nil)
	recording.Steps = slices.Concat(steps, []benchmark.Step{says("Done.")})
	return worldOf(t, `{"manifestVersion": 1, "entry": {"command": ["agent"]}, "tools": {`+tools+`}}`, recording)
}

func owedWrites(w *World) (names []string) {
	for _, write := range w.Checks().Writes {
		if !write.Optional {
			names = append(names, write.Name)
		}
	}
	return names
}

func TestAWriteThatAsksAModelIsStillOwed(t *testing.T) {
	send := calls(`send_email {"to":"Flat 4 Baker Street"} -> {"status":"ok"}`, says("ok"))
	desk := calls(`desk {"input":"reserve two lamps"} -> "Reserved."`, thinks, calls(`reserve {"n":2} -> "ok"`), says("Reserved."))
	poet := calls(`poet {"input":"on tea"} -> "Tea."`, says("Tea."))
	for _, c := range []struct {
		tools string
		step  benchmark.Step
		want  []string
	}{
		{``, send, []string{"send_email"}},
		{`"send_email": {"kind": "write"}`, send, []string{"send_email"}},
		{`"desk": {"kind": "write"}`, desk, []string{"reserve"}},
		{`"poet": {"kind": "write"}`, poet, []string{"poet"}},
		{``, poet, nil},
		{``, desk, []string{"reserve"}},
	} {
		w := agentWorld(t, c.tools, thinks, c.step)
		w.SawDelegate(c.step.Tool)
		assert.Equal(t, c.want, owedWrites(w), c.tools)
	}
	w := agentWorld(t, `"poet": {"kind": "write"}`, thinks, poet)
	w.TrustAgent("poet")
	w.SawDelegate("poet")
	assert.Empty(t, owedWrites(w))

	answer, err := agentWorld(t, ``, thinks, send).Call("send_email", jsontext.Value(`{"to":"Flat 4 Oxford Road"}`))
	require.NoError(t, err)
	assert.Equal(t, -1, answer.RecordedIndex, "its arguments are no task in other words")
}

func TestASubAgentWhoseWorkIsNotRecordedIsAnsweredWhole(t *testing.T) {
	desk := calls(`desk {"input":"reserve two lamps"} -> "Reserved."`)
	w := agentWorld(t, `"desk": {"kind": "agent"}`, thinks, desk)
	assert.Equal(t, []string{"desk"}, owedWrites(w))
	answer, err := w.Answer(asMade(desk))
	require.NoError(t, err)
	assert.Equal(t, Captured, answer.Tier)
	assert.Equal(t, w.Checks().Writes[0].Digest, answer.WriteDigest)
}

func TestATurnThatEndsOnACallHasAskedNoQuestion(t *testing.T) {
	for _, interrupted := range []bool{false, true} {
		w := agentWorld(t, ``, thinks, benchmark.Step{Kind: benchmark.StepPause}, approves, thinks, calls(`refund {"id":1} -> "ok"`))
		asks, wentOn := w.EndAtPause([]Call{{Tool: "final_result", Args: jsontext.Value(`{}`)}}, interrupted)
		assert.Equal(t, interrupted, wentOn)
		assert.Equal(t, interrupted, len(asks) == 1)
		assert.Equal(t, interrupted, owedWrites(w) == nil)
	}
}

func TestPausesThatProductionDidNotMake(t *testing.T) {
	refund, second, closing := calls(`refund {"id":1} -> "ok"`), calls(`refund {"id":2} -> "ok"`), calls(`close {"id":1} -> "ok"`)
	w := agentWorld(t, ``, thinks, pausesFor(refund), approves, refund, closing, thinks, second)
	_, asks, err := w.Pause([]Call{asMade(refund), asMade(closing)})
	require.NoError(t, err)
	require.Len(t, asks, 2)
	assert.Equal(t, []any{1, "close", -1, false}, []any{asks[0].Twin, asks[1].Tool, asks[1].Twin, asks[1].Unchecked})

	decision, asks, err := w.Pause([]Call{asMade(second)})
	require.NoError(t, err)
	assert.True(t, decision.Approved)
	require.Len(t, asks, 1)
	assert.True(t, asks[0].Unchecked)
}

func TestASubAgentsSkippedPauseBelongsToItsCall(t *testing.T) {
	refund := calls(`refund {"id":1} -> "ok"`)
	w := agentWorld(t, ``, thinks, calls(`desk {} -> "Refunded."`, thinks, pausesFor(refund), approves, refund, says("Refunded.")))
	assert.Equal(t, []int{1}, w.SkippedPauses())
}

func TestAPauseWithOtherArgumentsGetsTheRecordedDecision(t *testing.T) {
	refund := calls(`refund {"id":1,"amount":5} -> "ok"`)
	w := agentWorld(t, ``, thinks, pausesFor(refund), approves, refund)
	decision, asks, err := w.Pause([]Call{asMade(calls(`refund {"id":1,"amount":6}`))})
	require.NoError(t, err)
	assert.True(t, decision.Approved)
	assert.Equal(t, -1, asks[0].Twin)
	assert.NotEqual(t, w.Checks().Pauses[0].Digest, asks[0].Digest)
}

func TestAToolThatIsOnlyASchemaRoutes(t *testing.T) {
	asks := says("")
	asks.Response.Content = benchmark.Content{{Type: benchmark.PartToolCall, ToolName: "ToFlights"}, {Type: benchmark.PartToolCall, ToolName: "get_seat"}}
	w := agentWorld(t, ``, asks, benchmark.Step{Kind: benchmark.StepHandOff, Tool: "ToFlights", To: "update_flight"}, calls(`get_seat {} -> 1`))
	assert.Equal(t, map[string]string{"ToFlights": "update_flight"}, w.Checks().Route.By)
	assert.Equal(t, []string{"ToFlights"}, w.Toolless())
}

func TestARetrieverOfANewNameIsNoWrite(t *testing.T) {
	assert.Equal(t, benchmark.Read, KindOf("FaqRetriever", &benchmark.Manifest{}))
	assert.Equal(t, benchmark.Write, KindOf("delete_retriever", &benchmark.Manifest{}))
}

func TestASideCallsOnlyToolCarriesItsAnswer(t *testing.T) {
	aside := func(tool string, offered int) benchmark.Step {
		return benchmark.Step{Kind: benchmark.StepAside, Tools: make([]benchmark.ToolDefinition, offered), Response: &benchmark.Message{
			Role: benchmark.RoleAssistant, Content: benchmark.Content{{Type: benchmark.PartToolCall, ToolName: tool}},
		}}
	}
	goesOn := benchmark.Step{Kind: benchmark.StepAside, Input: &benchmark.ModelInput{Messages: []benchmark.Message{*aside("fraud_score", 1).Response}}}
	w := agentWorld(t, "", says("Done."), aside("Verdict", 1), aside("save_title", 1), aside("lookup", 2), aside("fraud_score", 1), goesOn)
	for tool, carries := range map[string]bool{"Verdict": true, "save_title": false, "lookup": false, "fraud_score": false} {
		assert.Equal(t, carries, w.CarriesAnswer(tool), tool)
	}
}
