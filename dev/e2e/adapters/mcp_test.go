package adapters

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/scripted"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

func tryEveryTool(request scripted.Request) (answer scripted.Answer) {
	if request.User() == "Hello." || len(request.Results()) > 0 {
		return scripted.Say("%s", request.System)
	}
	for _, tool := range request.Tools {
		answer.Calls = append(answer.Calls, scripted.Call{Name: tool, Args: scripted.Args{}})
	}
	return answer
}

// The traces keep only each result's content, and Python's client checks the structured content.
func TestPythonsMCPClientGetsWhatPythonsServerSent(t *testing.T) {
	t.Parallel()
	a := newApp(t, tryEveryTool, "mcp")
	results := func() []string {
		defer a.Write("../results", "")
		return slices.Sorted(strings.Lines(a.Read("../results")))
	}
	require.Len(t, a.produce("python", "-B", "agent.py"), 10)
	produced := results()
	require.Len(t, produced, 8)

	// The second turn has only the SDK's own span of its read.
	assert.Regexp(t, `incomplete: .* resources/read`, a.Benchcol(0, "record", "traces.jsonl").Stderr)
	recordings := a.Recordings()
	require.Len(t, recordings, 2)
	assert.Empty(t, recordings[0].Gaps())
	assert.NotEmpty(t, recordings[1].Gaps())

	a.Write(benchmark.ManifestName, `{"manifestVersion": 1, "entry": {"module": "agent.py", "export": "run_turn"}}`)
	a.Benchcol(0, "pin", "--case", recordings[0].ID)
	assert.Equal(t, 9, a.run(0).Tiers["captured"])
	assert.Equal(t, produced, results())
}

// OpenInference reports each listing of the tools as a call of mcp_tools.
func TestTheAgentsSDKsModelIsToldWhatTheMCPServerSaid(t *testing.T) {
	t.Parallel()
	var told [][]string
	a := newApp(t, func(request scripted.Request) scripted.Answer {
		var texts []string
		for _, result := range request.Results() {
			texts = append(texts, result.Text)
		}
		told = append(told, texts)
		return tryEveryTool(request)
	}, "mcp")
	tools := a.produce("node", "agent.mjs", "production")
	require.Len(t, tools, 4)
	require.Contains(t, a.Read("traces.jsonl"), `"mcp_tools"`)

	a.Benchcol(0, "record", "traces.jsonl")
	var recorded []string
	for _, step := range a.Recordings()[0].Steps {
		if step.Kind == benchmark.StepTool {
			recorded = append(recorded, step.Tool)
		}
	}
	assert.ElementsMatch(t, tools, recorded)

	a.Write(benchmark.ManifestName, `{"manifestVersion": 1, "entry": {"module": "agent.mjs", "export": "runTurn"}, "tools": {"mcp_tools": {"kind": "read"}}}`)
	a.Benchcol(0, "pin")
	assert.Equal(t, 4, a.run(0).Tiers["captured"])
	require.Len(t, a.model.Drain(), 2)
	assert.Equal(t, told[:2], told[2:])
	assert.Contains(t, a.Logs(), "the recorded result of get_prose does not fit its output schema")
	assert.NotContains(t, a.Logs(), "get_array")
}
