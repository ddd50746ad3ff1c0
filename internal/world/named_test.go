package world

import (
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

func TestAReadTrespassesOnlyOnAnIDThatNothingNamed(t *testing.T) {
	messages, err := benchmark.EncodeMessages([]benchmark.Message{{Role: benchmark.RoleUser, Content: benchmark.Content{{
		Type: benchmark.PartText, Text: "Where are a-1001, order 7788 and zfa 04y, parcel 1234 5678 90? 还有订单Ｂ２００２吗",
	}}}})
	require.NoError(t, err)
	sealed, err := benchmark.Seal(benchmark.Recording{
		Messages: messages, Context: map[string]jsontext.Value{"cart": jsontext.Value(`{"C-3": 1}`)},
		Steps: []benchmark.Step{
			{Kind: benchmark.StepModel, System: "The sample order is S-9."},
			{Kind: benchmark.StepTool, Tool: "listOrders", Args: jsontext.Value(`{}`), Result: jsontext.Value(`"{\"note\":\"see\\nR-55\",\"ids\":[4242]}"`)},
		},
	})
	require.NoError(t, err)
	manifest, err := benchmark.ParseManifest([]byte(shopManifest))
	require.NoError(t, err)
	w, err := New(manifest, sealed)
	require.NoError(t, err)
	trespasses := func(id string) bool {
		answer, err := w.Call("getOrder", jsontext.Value(`{"id":`+id+`}`))
		require.NoError(t, err)
		return answer.Unnamed != nil
	}
	for _, id := range []string{`"A-1001"`, `"#A1001"`, `"ORD-7788"`, `"ZFA04Y"`, `"1234567890"`, `"B2002"`, `"C-3"`, `"S-9"`, `"R-55"`, `4242`, `{"shop":"S-9","number":7788}`} {
		assert.False(t, trespasses(id), id)
	}
	for _, id := range []string{`"A-1002"`, `"A-100"`, `"B-1001"`, `"A-10011"`, `424`, `"L-77"`, `{"shop":"S-9","number":7789}`} {
		assert.True(t, trespasses(id), id)
	}

	live, err := w.Call("searchWiki", nil)
	require.NoError(t, err)
	w.Finish(live.Index, jsontext.Value(`["L-77"]`))
	assert.False(t, trespasses(`"L-77"`), "a result of this run names it")
}
