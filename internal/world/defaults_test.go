package world

import (
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

func TestADefaultIsTheSameAsNoArgument(t *testing.T) {
	const schema = `{"properties": {"id": {}, "days": {"default": 14}, "note": {}, "changes": {"properties": {"due": {}}},
		"lines": {"items": {"$ref": "#/$defs/line"}}, "gift": {"anyOf": [{"$ref": "#/$defs/line"}, {"type": "null"}]},
		"by": {"oneOf": [{"properties": {"fee": {"default": 1}}}, {"properties": {"fee": {"default": 2}}}]}},
		"$defs": {"line": {"properties": {"count": {"default": 1}, "parts": {"items": {"$ref": "#/$defs/line"}}}}}}`
	const miss = "miss other_arguments"
	for _, test := range []struct{ one, other, want string }{
		{``, `,"days":14.0`, "captured 1"},
		{`,"lines":[{"parts":[{}]}],"gift":{}`, `,"lines":[{"count":1,"parts":[{"count":1}]}],"gift":{"count":1}`, "captured 1"},
		{``, `,"note":null`, "approximate 1"},
		{``, `,"days":15`, miss},
		{``, `,"days":null`, miss},
		{``, `,"gift":{"count":1}`, miss},
		{`,"by":{}`, `,"by":{"fee":1}`, miss},
		{``, `,"notify":false`, miss},
		{``, `,"notify":null`, miss},
		{`,"changes":{}`, `,"changes":{"due":null}`, miss},
	} {
		for _, args := range [][2]string{{test.one, test.other}, {test.other, test.one}} {
			recording := recordingOf(t, nil, []string{`updateOrder {"id":"A1"` + args[0] + `} -> 1`})
			recording.Steps[0].Tools = []benchmark.ToolDefinition{{Name: "updateOrder", Schema: jsontext.Value(schema)}}
			w := worldOf(t, shopManifest, recording)
			assertAnswers(t, w, `updateOrder {"id":"A1"`+args[1]+`} -> `+test.want)
			for _, field := range w.Checks().EndState {
				if test.want != miss {
					assert.Contains(t, w.StateDigests(w.Ledger()), field.Digest, args)
				}
			}
		}
	}
}

func TestDefaultsAreLearntFromACallThatIsShownFilledIn(t *testing.T) {
	filled := jsontext.Value(`{"loan":"L1","days":14}`)
	byItsSpan := recordingOf(t, nil, []string{`renewLoan {"loan":"L1"} -> 1`})
	byItsSpan.Steps[1].FilledArgs = filled
	byTheNextRequest := recordingOf(t, nil, []string{`renewLoan {"loan":"L1"} -> 1`})
	byTheNextRequest.Steps = append(byTheNextRequest.Steps, benchmark.Step{Kind: benchmark.StepModel, Input: &benchmark.ModelInput{Messages: []benchmark.Message{
		{Role: benchmark.RoleAssistant, Content: benchmark.Content{{Type: benchmark.PartToolCall, ToolName: "renewLoan", Input: filled}}},
	}}})
	for _, recording := range []benchmark.Recording{byItsSpan, byTheNextRequest} {
		assertAnswers(t, worldOf(t, shopManifest, recording), `renewLoan {"loan":"L1","days":30} -> miss other_arguments`,
			`renewLoan {"loan":"L1","days":14} -> captured 1`, `renewLoan {"loan":"L1"} -> miss used_up`)
	}
}
