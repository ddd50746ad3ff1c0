package world_test

import (
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/world"
)

// refundWorld has a turn that refunds order 1, and then reads it.
func refundWorld(t *testing.T, fallbacks world.Fallbacks) (*world.World, func(tool, args string) world.Answer) {
	manifest, err := benchmark.ParseManifest([]byte(`{"manifestVersion": 1, "entry": {"command": ["a"]}, "tools": {
		"get_order": {"entities": [{"type": "order", "idArg": "id"}]},
		"refund_order": {"entities": [{"type": "order", "idArg": "id"}]},
		"charge": {"kind": "never_fakeable"}}}`))
	require.NoError(t, err)
	recording, err := benchmark.OpenRecording([]byte(`{"recordingVersion": 1, "messages": [], "steps": [
		{"kind": "tool", "tool": "get_order", "args": {"id": 3}, "result": {"id": 3}}, {"kind": "model"},
		{"kind": "tool", "tool": "refund_order", "args": {"id": 1}, "result": "done"}, {"kind": "model"},
		{"kind": "tool", "tool": "get_order", "args": {"id": 1}, "result": {"id": 1, "status": "refunded"}}]}`))
	require.NoError(t, err)
	w, err := world.New(manifest, recording)
	require.NoError(t, err)
	w.FallBackOn(fallbacks)
	return w, func(tool, args string) world.Answer {
		answer, err := w.Call(tool, jsontext.Value(args))
		require.NoError(t, err)
		return answer
	}
}

func TestFixturesAnswerOnlyWhatTheRecordingCannot(t *testing.T) {
	_, call := refundWorld(t, world.Fallbacks{Fixtures: []benchmark.Fixture{
		{Tool: "get_stock", Args: jsontext.Value(`{"item": {"sku": 7}}`), Error: "no such item"},
		{Tool: "get_stock", Result: jsontext.Value(`12`)},
		{Tool: "get_order", Result: jsontext.Value(`{"id": 2, "status": "paid"}`)},
		{Tool: "refund_order", Args: jsontext.Value(`{"id": 2}`), Result: jsontext.Value(`{"id": 2, "status": "refunded"}`)},
		{Tool: "charge", Result: jsontext.Value(`"paid"`)},
	}})
	assert.Equal(t, &world.Error{Kind: world.ErrorTool, Message: "no such item"}, call("get_stock", `{"item": {"sku": 7.0, "size": "L"}}`).Error)
	for range 2 {
		answer := call("get_stock", `{"item": {"sku": 8}}`)
		assert.Equal(t, world.Authored, answer.Tier)
		assert.Equal(t, "12", string(answer.Result))
		assert.Equal(t, -1, answer.RecordedIndex)
	}
	assert.Equal(t, world.Captured, call("get_order", `{"id": 3}`).Tier)
	assert.Equal(t, world.Refused, call("charge", `{}`).Tier)
	assert.Equal(t, world.Miss, call("refund_order", `{"id": 4}`).Tier)

	assert.Equal(t, world.Authored, call("refund_order", `{"id": 2}`).Tier)
	assert.JSONEq(t, `{"id": 2, "status": "refunded"}`, string(call("get_order", `{"id": 2}`).Result), "the ledger holds a fixture's write")
}

func TestRemoteAnswersOnlyReadsThatTheRecordingKnowsNothingOf(t *testing.T) {
	w, call := refundWorld(t, world.Fallbacks{Remote: func(_, args string) world.RemoteAnswer {
		return world.RemoteAnswer{Result: jsontext.Value(args), Surrogates: []string{"Ana"}}
	}})
	answer := call("get_order", `{ "id": 2.0 }`)
	assert.Equal(t, world.Remote, answer.Tier)
	assert.Equal(t, `{"id":2}`, string(answer.Result))
	assert.Equal(t, []string{"Ana"}, answer.Surrogates)

	assert.Equal(t, world.MissWriteNotMade, call("get_order", `{"id": 1}`).MissReason)
	assert.Equal(t, world.Miss, call("refund_order", `{"id": 2}`).Tier)

	fresh, _ := refundWorld(t, world.Fallbacks{})
	shared := []world.SharedRead{{Tool: "get_order", CanonicalArgs: `{"id":3}`, Result: jsontext.Value(`{"id": 3}`)}}
	assert.Equal(t, shared, fresh.SharedReads(), "not the read that shows a refund")
	assert.Equal(t, shared, w.SharedReads())
}
