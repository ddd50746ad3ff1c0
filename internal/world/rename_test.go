package world

import (
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

func withTools(tools string) string {
	return `{"manifestVersion": 1, "entry": {"command": ["agent"]}, "tools": {` + tools + `}}`
}

const (
	oldTools = `"getOrder": {"entities": [{"type": "order", "idArg": "id"}]}, "updateOrder": {"entities": [{"type": "order", "idArg": "id"}]}`
	newTools = oldTools + `, "orderDetails": {"renamedFrom": "getOrder", "renamedArgs": {"order": "id"}},
		"editOrder": {"renamedFrom": "updateOrder", "renamedArgs": {"order": "id", "lines": "items", "lines.code": "sku"}},
		"amendOrder": {"renamedFrom": "editOrder", "renamedArgs": {"number": "order", "shade": "colour"}}`
)

func TestARenameKeepsResultsLedgerAndDigests(t *testing.T) {
	recording := recordingOf(t, []string{`getOrder {"id":"A1"} -> {"id":"A1","colour":"red"}`},
		[]string{`updateOrder {"id":"A1","colour":"blue","items":[{"sku":"s"}]} -> "ok"`})
	old, renamed := worldOf(t, withTools(oldTools), recording), worldOf(t, withTools(newTools), recording)
	const after = ` -> ledger {"colour":"blue","id":"A1","items":[{"sku":"s"}]}`
	before := assertAnswers(t, old, `updateOrder {"id":"B2","colour":"blue"} -> miss other_entity`,
		`updateOrder {"id":"A1","colour":"blue","items":[{"sku":"s"}]} -> captured "ok"`, `getOrder {"id":"A1"}`+after)
	since := assertAnswers(t, renamed, `amendOrder {"number":"B2","shade":"blue"} -> miss other_entity`,
		`amendOrder {"number":"A1","shade":"blue","lines":[{"code":"s"}]} -> captured "ok"`, `orderDetails {"order":"A1"}`+after)
	for i := range before {
		before[i].Tool, before[i].Error = since[i].Tool, since[i].Error
	}
	assert.Equal(t, before, since)

	expected := old.Checks()
	expected.Writes[0].Name = "amendOrder"
	assert.Equal(t, expected, renamed.Checks())

	messages, err := renamed.Messages()
	require.NoError(t, err)
	assert.Contains(t, string(messages), `"toolName":"orderDetails","input":{"order":"A1"}`)
	assert.NotContains(t, string(messages), "getOrder")
}

func TestRecordingsAndFixturesOfEitherSideOfARenameAgree(t *testing.T) {
	older := worldOf(t, withTools(newTools), recordingOf(t, nil, []string{`getOrder {"id":"A1"} -> 1`}))
	newer := worldOf(t, withTools(newTools), recordingOf(t, nil, []string{`orderDetails {"order":"B2"} -> 2`}))
	shared := newer.SharedReads()[0]
	older.FallBackOn(Fallbacks{
		Fixtures: []benchmark.Fixture{
			{Tool: "getOrder", Args: jsontext.Value(`{"id":"C3"}`), Result: jsontext.Value(`3`)},
			{Tool: "orderDetails", Args: jsontext.Value(`{"order":"D4"}`), Result: jsontext.Value(`4`)},
		},
		Remote: func(tool, args string) RemoteAnswer {
			assert.Equal(t, []string{shared.Tool, shared.CanonicalArgs}, []string{tool, args})
			return RemoteAnswer{Result: shared.Result}
		},
	})
	assertAnswers(t, older, `orderDetails {"order":"B2"} -> remote 2`, `orderDetails {"order":"C3"} -> authored 3`, `orderDetails {"order":"D4"} -> authored 4`)
	assertAnswers(t, newer, `orderDetails {"order":"B2"} -> captured 2`)
}

func TestARenameLetsNothingRun(t *testing.T) {
	w := worldOf(t, withTools(`"charge": {"kind": "never_fakeable"}, "pay": {"renamedFrom": "charge"}, "sum": {"kind": "live", "renamedFrom": "addUp"}`),
		recordingOf(t, nil, []string{`charge {} -> 1`}))
	assertAnswers(t, w, `pay {} -> refused matched`, `sum {} -> live`, `addUp {} -> miss tool_not_recorded`)

	for tools, complaint := range map[string]string{
		`"a": {"kind": "never_fakeable"}, "b": {"renamedFrom": "a"}, "c": {"kind": "live", "renamedFrom": "b"}`: "a, which it was renamed from, is never_fakeable",
		`"a": {"renamedFrom": "b"}, "b": {"renamedFrom": "a"}`:                                                  "circle, through a, b",
		`"a": {"renamedFrom": "a"}`:                            "circle",
		`"b": {"renamedFrom": "a"}, "c": {"renamedFrom": "a"}`: "a was renamed to b already",
		`"a": {"renamedArgs": {"x": "y", "y": "x"}}`:           "both a new name and an old one",
		`"a": {"renamedArgs": {"x": "z", "y": "z"}}`:           "two arguments were renamed from z",
	} {
		_, err := benchmark.ParseManifest([]byte(withTools(tools)))
		assert.ErrorContains(t, err, complaint)
	}
}
