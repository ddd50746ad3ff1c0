package world

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

const shopManifest = `{"manifestVersion": 1, "entry": {"command": ["agent"]}, "tools": {
  "getOrder":    {"entities": [{"type": "order", "idArg": "id"}]},
  "updateOrder": {"entities": [{"type": "order", "idArg": "id"}]},
  "cancelOrder": {"entities": [{"type": "order", "idArg": "id"}]},
  "findRoute":   {"approximate": "nearest", "entities": [{"type": "depot", "idArg": "depot"}]},
  "getRate":     {"approximate": "off"},
  "getStock":    {"ignoreArgs": ["options.trace"]},
  "chargeCard":  {"kind": "never_fakeable"},
  "addUp":       {"kind": "live"},
  "searchDocs":  {"kind": "retrieval"},
  "searchWiki":  {"kind": "retrieval", "index": {"snapshot": "june"}}
}}`

func (w *World) Call(name string, args jsontext.Value) (Answer, error) {
	return w.Answer(Call{Tool: name, Args: args})
}

// parseCall reads `tool args -> outcome`.
func parseCall(line string) (tool string, args jsontext.Value, outcome string) {
	call, outcome, _ := strings.Cut(line, " -> ")
	tool, rawArgs, _ := strings.Cut(call, " ")
	return tool, jsontext.Value(rawArgs), outcome
}

// shopWorld builds a world from the calls of an earlier turn and of this one.
// An outcome is a result, or "!" and an error.
func shopWorld(t *testing.T, earlier, turn []string) *World {
	return worldOf(t, shopManifest, recordingOf(t, earlier, turn))
}

func recordingOf(t *testing.T, earlier, turn []string) benchmark.Recording {
	var messages []benchmark.Message
	for _, line := range earlier {
		tool, args, result := parseCall(line)
		output := &benchmark.ToolOutput{Type: "json", Value: jsontext.Value(result)}
		messages = append(messages,
			benchmark.Message{Role: benchmark.RoleAssistant, Content: benchmark.Content{{Type: benchmark.PartToolCall, ToolCallID: "c", ToolName: tool, Input: args}}},
			benchmark.Message{Role: benchmark.RoleTool, Content: benchmark.Content{{Type: benchmark.PartToolResult, ToolCallID: "c", ToolName: tool, Output: output}}})
	}
	var recording benchmark.Recording
	var err error
	recording.Messages, err = benchmark.EncodeMessages(messages)
	require.NoError(t, err)
	for _, line := range turn {
		tool, args, outcome := parseCall(line)
		step := benchmark.Step{Kind: benchmark.StepTool, Tool: tool, Args: args, LossyArgs: benchmark.IsLossy(args)}
		if message, failed := strings.CutPrefix(outcome, "!"); failed {
			step.Error = message
		} else {
			step.Result = jsontext.Value(outcome)
		}
		recording.Steps = append(recording.Steps, benchmark.Step{Kind: benchmark.StepModel}, step)
	}
	return recording
}

func worldOf(t *testing.T, manifestText string, recording benchmark.Recording) *World {
	sealed, err := benchmark.Seal(recording)
	require.NoError(t, err)
	manifest, err := benchmark.ParseManifest([]byte(manifestText))
	require.NoError(t, err)
	w, err := New(manifest, sealed)
	require.NoError(t, err)
	return w
}

func describeAnswer(answer Answer) string {
	detail := string(answer.Result)
	switch {
	case answer.Tier == Refused:
		detail = string(answer.Refusal)
	case answer.Tier == Miss:
		detail = string(answer.MissReason)
	case answer.Error != nil:
		detail = "!" + answer.Error.Message
	}
	return strings.TrimSpace(string(answer.Tier) + " " + detail)
}

// assertAnswers makes each call of `tool args -> tier detail`.
func assertAnswers(t *testing.T, w *World, calls ...string) (answers []Answer) {
	t.Helper()
	for _, line := range calls {
		tool, args, want := parseCall(line)
		answer, err := w.Call(tool, args)
		require.NoError(t, err)
		assert.Equal(t, want, describeAnswer(answer), line)
		answers = append(answers, answer)
	}
	return answers
}

func TestAnswers(t *testing.T) {
	const open, closed = `{"id":"A1","status":"open"}`, `{"id":"A1","status":"cancelled"}`
	for name, test := range map[string]struct{ earlier, recorded, calls []string }{
		"free text matches bare, or as an object's only member": {
			recorded: []string{`runCode "x = 1" -> 1`, `runCode "x = 2" -> 2`, `runCode 42 -> 3`},
			calls: []string{`runCode {"input":"x = 3"} -> miss other_arguments`, `runCode {"input":"x = 1","dry":true} -> miss other_arguments`,
				`runCode {"code":"x = 2"} -> captured 2`, `runCode "x = 1" -> captured 1`, `runCode {"input":"42"} -> captured 3`},
		},
		"arguments that a model broke are not free text": {
			recorded: []string{`getPart "A" -> !not JSON`, `getPart {"id":"B"} -> 2`},
			calls:    []string{`getPart {"id":"A"} -> miss other_arguments`, `getPart {"id":"B"} -> captured 2`},
		},
		"arguments compare as canonical JSON, with big integers intact": {
			recorded: []string{`getPart {"a":1.0,"n":9007199254740993} -> "x"`},
			calls:    []string{`getPart {"a":1,"n":9007199254740992} -> miss other_arguments`, `getPart {"n":9007199254740993,"a":1} -> captured "x"`},
		},
		"a failure and then a success replay as such, and a write is never repeated": {
			recorded: []string{`sendParcel {} -> !busy`, `sendParcel {} -> null`},
			calls:    []string{`sendParcel {} -> captured !busy`, `sendParcel {} -> captured null`, `sendParcel {} -> miss used_up`},
		},
		"a used-up read repeats until something is written": {
			recorded: []string{`getQueue {} -> 1`, `sendParcel {} -> true`},
			calls:    []string{`getQueue {} -> captured 1`, `getQueue {} -> approximate 1`, `sendParcel {} -> captured true`, `getQueue {} -> miss used_up`},
		},
		"no other entity's data is served": {
			recorded: []string{`getOrder {"id":"A1"} -> ` + open, `findRoute {"depot":"N","by":"van","day":"Mon","to":"Ely"} -> 1`},
			calls: []string{`getOrder {"id":"B2"} -> miss other_entity`, `getUser {} -> miss tool_not_recorded`,
				`findRoute {"depot":"S","by":"van","day":"Mon","to":"Ely"} -> miss other_entity`,
				`findRoute {"depot":"N","by":"van","day":"Tue","to":"Ely"} -> approximate 1`},
		},
		"only what varies from call to call is forgiven": {
			recorded: []string{`payOut {"cents":5,"idempotency_key":"a","timestamp":"2026-01-01T10:00:00Z"} -> 1`, `getRate {"of":"x","requestId":"a"} -> 2`,
				`getStock {"sku":"s","options":{"trace":1}} -> 3`, `listFlights {"date":"2026-05-20"} -> 4`},
			calls: []string{`payOut {"cents":6,"idempotency_key":"a","timestamp":"2026-01-01T10:00:00Z"} -> miss other_arguments`,
				`payOut {"cents":5,"idempotency_key":"b","timestamp":"2027-02-02T11:00:00Z"} -> approximate 1`,
				`getRate {"of":"x","requestId":"b"} -> miss other_arguments`, `getStock {"sku":"s","options":{"trace":2}} -> approximate 3`,
				`listFlights {"date":"2026-05-21"} -> miss other_arguments`},
		},
		"prose may be reworded, but not be about something else": {
			recorded: []string{`createTicket {"summary":"The customer wants a refund for order 123"} -> 1`},
			calls: []string{`createTicket {"summary":"The customer wants a refund for order 456"} -> miss other_arguments`,
				`createTicket {"summary":"Customer asks for a refund for order 123"} -> approximate 1`},
		},
		"a write's arguments and result are laid over a later read": {
			recorded: []string{`getOrder {"id":"A1"} -> ` + open, `cancelOrder {"id":"A1","why":"late"} -> ` + closed},
			calls:    []string{`cancelOrder {"id":"A1","why":"late"} -> captured ` + closed, `getOrder {"id":"A1"} -> ledger {"id":"A1","status":"cancelled","why":"late"}`},
		},
		"also inside a JSON string": {
			recorded: []string{`getOrder {"id":"A1"} -> "{\"id\":\"A1\",\"bags\":1}"`, `updateOrder {"id":"A1","bags":2} -> "ok"`},
			calls:    []string{`updateOrder {"id":"A1","bags":2} -> captured "ok"`, `getOrder {"id":"A1"} -> ledger "{\"bags\":2,\"id\":\"A1\"}"`},
		},
		"a write that failed leaves nothing": {
			recorded: []string{`getOrder {"id":"A1"} -> ` + open, `updateOrder {"id":"A1","status":"paid"} -> "Error: no funds"`},
			calls:    []string{`updateOrder {"id":"A1","status":"paid"} -> captured "Error: no funds"`, `getOrder {"id":"A1"} -> captured ` + open},
		},
		"a read never shows a write that was not made": {
			recorded: []string{`cancelOrder {"id":"A1"} -> "done"`, `getOrder {"id":"A1"} -> ` + closed},
			calls:    []string{`getOrder {"id":"A1"} -> miss write_not_made`, `cancelOrder {"id":"A1"} -> captured "done"`, `getOrder {"id":"A1"} -> ledger ` + closed},
		},
		"an earlier turn's read counts unless a write followed, and its writes do not": {
			earlier: []string{`getOrder {"id":"A1"} -> ` + open, `getOrder {"id":"B2"} -> {"id":"B2"}`, `cancelOrder {"id":"A1"} -> "done"`},
			calls:   []string{`getOrder {"id":"B2"} -> captured {"id":"B2"}`, `getOrder {"id":"A1"} -> miss other_entity`, `cancelOrder {"id":"A1"} -> miss tool_not_recorded`},
		},
		"redacted arguments match nothing": {
			recorded: []string{`getUser {"email":"[REDACTED:email]"} -> 1`},
			calls:    []string{`getUser {"email":"[REDACTED:email]"} -> miss value_lost`},
		},
		"refusals are classified": {
			recorded: []string{`chargeCard {"cents":5} -> "paid"`},
			calls:    []string{`chargeCard {"cents":6} -> refused different`, `chargeCard {"cents":5} -> refused matched`, `chargeCard {"cents":5} -> refused new`},
		},
		"only what the manifest allows runs live": {
			recorded: []string{`searchDocs {"q":"vat"} -> 1`},
			calls: []string{`addUp {} -> live`, `searchWiki {} -> live`, `AddUp {} -> miss tool_not_recorded`,
				`searchDocs {"q":"vat"} -> captured 1`, `searchDocs {"q":"tax"} -> miss other_arguments`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			assertAnswers(t, shopWorld(t, test.earlier, test.recorded), test.calls...)
		})
	}
}

func TestParallelCallsGetTheirOwnAnswers(t *testing.T) {
	var recorded []string
	for i := range 50 {
		recorded = append(recorded, fmt.Sprintf(`getOrder {"id":%d} -> %[1]d`, i))
	}
	w := shopWorld(t, nil, recorded)
	var calls sync.WaitGroup
	for i, line := range recorded {
		calls.Go(func() {
			tool, args, want := parseCall(line)
			answer, err := w.Call(tool, args)
			assert.NoError(t, err)
			assert.Equal(t, "captured "+want, describeAnswer(answer))
			assert.Equal(t, 2*i+1, answer.RecordedIndex)
		})
	}
	calls.Wait()
	assert.Len(t, w.Touched(), len(recorded))
}

func TestChecksHoldNoCaseText(t *testing.T) {
	checks := shopWorld(t, nil, []string{`getOrder {"id":"ZX-77"} -> 1`, `updateOrder {"id":"ZX-77","colour":"mauve"} -> "ok"`}).Checks()
	assert.Len(t, checks.Reads, 1)
	assert.Len(t, checks.Writes, 1)
	assert.Len(t, checks.EndState, 1)
	assert.NotRegexp(t, "ZX-77|mauve", fmt.Sprint(checks))
}

func TestKindOfANamesLeadingVerb(t *testing.T) {
	for kind, names := range map[benchmark.ToolKind]string{
		benchmark.Read:  "getOrder lookup_order list-items GetHTTPStatus mcp__github__search_issues slack_get_messages crm.findContact get_refund_status",
		benchmark.Write: "refundOrder cancel_booking mcp__github__create_issue get_or_create_user check_in_passenger settle getaway_booking",
	} {
		for name := range strings.FieldsSeq(names) {
			assert.Equal(t, kind, KindOf(name, &benchmark.Manifest{}), name)
		}
	}
}
