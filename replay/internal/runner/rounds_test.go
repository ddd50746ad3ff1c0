package runner

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

func TestTheRecordingShowsWhetherAnAnswerKeepsItsRounds(t *testing.T) {
	says := func(part benchmark.Part) *benchmark.Message {
		return &benchmark.Message{Role: benchmark.RoleAssistant, Content: benchmark.Content{part}}
	}
	answer := says(benchmark.Part{Type: benchmark.PartText, Text: "Done."})
	lastWords := benchmark.Step{Kind: benchmark.StepModel, Input: &benchmark.ModelInput{Shared: 1, Messages: []benchmark.Message{*answer}}}
	whole := benchmark.Step{Kind: benchmark.StepModel}
	for name, test := range map[string]struct {
		then  []benchmark.Step
		drops bool
	}{
		"nothing follows":     {nil, false},
		"a supervisor":        {[]benchmark.Step{lastWords}, true},
		"the whole history":   {[]benchmark.Step{whole}, false},
		"both":                {[]benchmark.Step{lastWords, whole}, false},
		"without that answer": {[]benchmark.Step{{Kind: benchmark.StepAside, Input: &benchmark.ModelInput{Shared: 1}}}, false},
	} {
		recording := benchmark.Recording{Messages: []byte(`[{"role":"user","content":"Help."}]`), Steps: append([]benchmark.Step{
			{Kind: benchmark.StepModel, Response: says(benchmark.Part{Type: benchmark.PartToolCall, ToolCallID: "a", ToolName: "get"})},
			{Kind: benchmark.StepTool, Tool: "get", CallID: "a", Result: []byte("1")},
			{Kind: benchmark.StepModel, Response: answer},
		}, test.then...)}
		assert.Equal(t, test.drops, dropsRounds(&recording), name)
	}
}
