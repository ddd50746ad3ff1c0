package observe_test

import (
	"encoding/binary"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/benchcol/benchcol/internal/format/benchspan"
)

// run builds the facts of one case run.
type run struct{ facts []benchspan.Facts }

type attrs = map[string]any

// top is the parent of a span that has none.
var top pcommon.SpanID

// newRun starts with the runner's case span.
func newRun(facts ...benchspan.Facts) *run {
	r := &run{facts: facts}
	r.span(top, 0, 1000, attrs{benchspan.Kind: benchspan.KindCase})
	return r
}

// span takes its times in milliseconds.
func (r *run) span(parent pcommon.SpanID, start, end int, facts attrs) pcommon.SpanID {
	at := func(ms int) pcommon.Timestamp {
		return pcommon.NewTimestampFromTime(time.Unix(1000, 0).Add(time.Duration(ms) * time.Millisecond))
	}
	var id pcommon.SpanID
	binary.BigEndian.PutUint64(id[:], uint64(len(r.facts)+1))
	r.facts = append(r.facts, benchspan.Facts{TraceID: pcommon.TraceID{1}, SpanID: id, ParentID: parent, Start: at(start), End: at(end), Attrs: facts})
	return id
}

// with sets a fact on the newest span.
func (r *run) with(key string, value any) { r.facts[len(r.facts)-1].Attrs[key] = value }

func (r *run) fail() { r.facts[len(r.facts)-1].Failed = true }

func (r *run) world(tool, tier string) {
	r.span(top, 10, 11, attrs{benchspan.Kind: benchspan.KindCall, benchspan.Tool: tool, benchspan.Tier: tier})
}

func (r *run) agent(parent pcommon.SpanID, start, end int, name string) pcommon.SpanID {
	return r.span(parent, start, end, attrs{benchspan.Role: "agent", benchspan.AgentName: name})
}

func (r *run) tool(parent pcommon.SpanID, start, end int, name string) pcommon.SpanID {
	return r.span(parent, start, end, attrs{benchspan.Role: "tool", benchspan.ToolName: name, benchspan.Reporter: "sdk"})
}

// model adds a call of 100 input and 10 output tokens.
func (r *run) model(parent pcommon.SpanID, start, end int) pcommon.SpanID {
	return r.span(parent, start, end, attrs{
		benchspan.Role: "model", benchspan.Reporter: "sdk", benchspan.InputTokens: 100.0, benchspan.OutputTokens: 10.0,
	})
}
