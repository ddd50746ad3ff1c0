package world

import (
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

func TestAnAcceptedWriteIsAnswered(t *testing.T) {
	update := `updateOrder {"id":"A-1","amount":20} -> {"id":"A-1","status":"refunded","amount":20,"items":20}`
	for name, test := range map[string]struct {
		turn []string
		call string
	}{
		"another amount":              {[]string{update}, `updateOrder {"id":"A-1","amount":19} -> {"id":"A-1","status":"refunded","amount":19,"items":20}`},
		"another entity":              {[]string{update}, `updateOrder {"id":"A-2","amount":20} -> {"id":"A-2","status":"refunded","amount":20,"items":20}`},
		"a new argument":              {[]string{update}, `updateOrder {"id":"A-1","amount":20,"notify":true} -> {"id":"A-1","status":"refunded","amount":20,"items":20}`},
		"a result in words":           {[]string{`updateOrder {"id":"A-1","amount":20} -> "Paid 20 of 120 on A-1."`}, `updateOrder {"id":"A-1","amount":19} -> "Paid 19 of 120 on A-1."`},
		"a renamed tool":              {[]string{`refundOrder {"id":"A-1"} -> "refunded"`}, `issueRefund {"id":"A-1"} -> "refunded"`},
		"another tool":                {[]string{`refundOrder {"id":"A-1"} -> "refunded"`}, `cancelOrder {"id":"A-1"} -> {"id":"A-1","success":true}`},
		"no write at all":             {nil, `sendNote {"to":"A-1"} -> {"to":"A-1","success":true}`},
		"one that failed":             {[]string{`updateOrder {"id":"A-1","amount":20} -> {"error":"card expired"}`}, `updateOrder {"id":"A-1","amount":19} -> {"error":"card expired"}`},
		"one that failed for another": {[]string{`updateOrder {"id":"A-1","amount":20} -> !card expired`}, `updateOrder {"id":"A-2","amount":20} -> {"id":"A-2","amount":20,"success":true}`},
	} {
		tool, args, want := parseCall(test.call)
		missed, err := shopWorld(t, nil, test.turn).Call(tool, args)
		require.NoError(t, err)
		require.Equal(t, Miss, missed.Tier, name)

		w := shopWorld(t, nil, test.turn)
		w.FallBackOn(Fallbacks{Accepted: []benchmark.Expectation{{Name: tool, Digest: missed.WriteDigest, Wording: missed.WordingDigest}}})
		answer, _ := w.Call(tool, args)
		assert.Equal(t, Accepted, answer.Tier, name)
		assert.JSONEq(t, want, string(answer.Result), name)
		again, _ := w.Call(tool, args)
		assert.Equal(t, Miss, again.Tier, name)
	}
}

func TestAReadShowsTheAcceptedWrite(t *testing.T) {
	turn := []string{`updateOrder {"id":"A-1","amount":20} -> "ok"`, `getOrder {"id":"A-1"} -> {"id":"A-1","status":"refunded","amount":20}`}
	fee := jsontext.Value(`{"id":"A-1","amount":19}`)
	missed, _ := shopWorld(t, nil, turn).Call("updateOrder", fee)
	w := shopWorld(t, nil, turn)
	w.FallBackOn(Fallbacks{Accepted: []benchmark.Expectation{{Digest: missed.WriteDigest}}})
	_, _ = w.Call("updateOrder", fee)
	read, _ := w.Call("getOrder", jsontext.Value(`{"id":"A-1"}`))
	assert.JSONEq(t, `{"id":"A-1","status":"refunded","amount":19}`, string(read.Result))
}
