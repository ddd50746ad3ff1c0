package ci

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/world"
	"github.com/benchcol/benchcol/replay/internal/runner"
)

var manifest = &benchmark.Manifest{Tools: map[string]benchmark.Tool{
	"add": {Kind: benchmark.Live}, "list": {Kind: benchmark.Live}, "remember": {Kind: benchmark.Live}, "recall": {Kind: benchmark.Live},
	"search": {Kind: benchmark.Retrieval, Index: &benchmark.Index{Snapshot: "s"}},
}}

// Each run is calls between semicolons, and each call is "tool args result".
func TestProbe(t *testing.T) {
	for name, c := range map[string]struct{ first, second, leak string }{
		"a read before the write": {`list {} []; add {} {"id":"n-1"}`, `list {} [{"id":"n-1"}]; add {} {"id":"n-1"}`, "list id"},
		"a read after the write":  {`add {} {"id":1}; list {} {"ids":[1]}`, `add {} {"id":2}; list {} {"ids":[1,2]}`, "list ids"},
		"a recorded write":        {`search {} []; book {} {"bookingId":"XYZABC"}`, `search {} [{"ref":"XYZABC"}]`, "search ref"},
		"an id in prose":          {`remember {} "Saved as m_81f3."`, `recall {} "I have m_81f3 and more"`, "recall"},
		"JSON in a string":        {`add {} "{\"id\":7}"`, `list {} {"text":"[{\"id\":7}]"}`, "list id"},
		"the agent's own id":      {`add {"id":"5f2c-aa"} true`, `add {"id":"77b1-cc"} true; list {} {"5f2c-aa":{}}`, "list"},
		"a write that tells":      {`add {} {"id":"n-1"}`, `add {} {"id":"n-2","previousId":"n-1"}`, "add previousId"},
		"another table's row 1":   {`get {} {"id":1}; add {} {"id":1}`, `get {} {"id":1}; add {} {"id":2}; list {} [{"id":1}]`, "list id"},
		"a key that is case text": {`add {} {"id":"note-1"}`, `list {} {"ada@example.org id":"note-1"}`, "list"},

		"a reset counter":         {`add {} {"id":1}; list {} [{"id":1}]`, `add {} {"id":1}; list {} [{"id":1}]`, ""},
		"a fixture":               {`list {} [{"id":"note-1"}]; add {} {"parentId":"note-1"}`, `search {} {"id":"note-1"}`, ""},
		"a fixture's row 1":       {`list {} [{"id":1}]; add {} {"id":1}`, `list {} [{"id":1}]`, ""},
		"a read of unknown verb":  {`recall {} {"id":"note-1"}`, `recall {} {"id":"note-1"}`, ""},
		"an id of the case":       {`add {"orderId":"QWERTY"} {"id":"QWERTY"}`, `list {} {"id":"QWERTY"}`, ""},
		"an id that was passed":   {`add {"id":7} {"id":7}`, `list {} {"id":7}`, ""},
		"a count, a date, a word": {`add {} {"id":1,"at":"2026-01-02T03:04:05Z","state":"created"}`, `list {} {"count":1,"at":"2026-01-02T03:04:05Z","state":"created"}`, ""},
		"a recorded read":         {`add {} {"id":"note-1"}`, `get {} {"id":"note-1"}`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			probe := newWatcher(manifest, &benchmark.Sealed{Recording: &benchmark.Recording{Messages: jsontext.Value(`["My order is QWERTY"]`)}})
			for repeat, run := range []string{c.first, c.second} {
				for call := range strings.SplitSeq(run, "; ") {
					parts := strings.SplitN(call, " ", 3)
					probe.Watch(runner.Exchange{
						Repeat: repeat, Tool: parts[0], Live: world.RunsLive(parts[0], manifest), Args: jsontext.Value(parts[1]), Result: jsontext.Value(parts[2]),
					})
				}
			}
			var found []string
			for _, leak := range probe.Result().Leaks {
				found = append(append(found, leak.Tool), leak.Fields...)
			}
			assert.Equal(t, c.leak, strings.Join(found, " "))
		})
	}
}

func TestTheCaseWithALiveToolAndAWriteReachesFurthest(t *testing.T) {
	var reaches []int
	for _, tools := range []string{"get book", "list search", "list book", "list add"} {
		recording := &benchmark.Recording{}
		for tool := range strings.FieldsSeq(tools) {
			recording.Steps = append(recording.Steps, benchmark.Step{Kind: benchmark.StepTool, Tool: tool})
		}
		reaches = append(reaches, reachOf(manifest, &benchmark.Sealed{Recording: recording}))
	}
	assert.IsIncreasing(t, reaches)
}
