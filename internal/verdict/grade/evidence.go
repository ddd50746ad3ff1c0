package grade

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/go-json-experiment/json"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/world"
)

const noSpans = "none of the runner's spans are stored for it"

// evidence is the runner's spans of one case run, known to be complete.
type evidence struct {
	checks      benchmark.Checks
	recorded    benchmark.Checks // the recording's own, also under an accepted change
	strictReads bool
	accepted    bool              // checks come from the checks file, not from the recording
	facts       []benchspan.Facts // the agent's as well
	traces      ptrace.Traces     // empty unless NeedsSpans
	root        benchspan.Facts
	calls       []benchspan.Facts // in call order
	pauses      []benchspan.Facts
	endState    benchspan.Facts // empty if nothing was written or read
	subjects    *[]Subject      // nil unless the case run is being explained
}

// gather returns the evidence, or why it cannot be relied on.
func gather(facts []benchspan.Facts) (*evidence, string) {
	e := evidence{facts: facts, traces: ptrace.NewTraces()}
	var spans, roots int
	for _, fact := range facts {
		switch fact.Str(benchspan.Kind) {
		case "", benchspan.KindCheck, benchspan.KindLateWrite:
			continue
		case benchspan.KindCase:
			e.root = fact
			roots++
		case benchspan.KindCall:
			e.calls = append(e.calls, fact)
		case benchspan.KindPause:
			e.pauses = append(e.pauses, fact)
		case benchspan.KindEndState:
			e.endState = fact
		}
		spans++
	}
	slices.SortFunc(e.calls, func(a, b benchspan.Facts) int {
		first, _ := a.Int(benchspan.CallIndex)
		second, _ := b.Int(benchspan.CallIndex)
		return cmp.Compare(first, second)
	})

	slices.SortFunc(e.pauses, func(a, b benchspan.Facts) int { return cmp.Compare(a.Start, b.Start) })

	expected, closed := e.root.Int(benchspan.SpanCount)
	switch {
	case spans == 0:
		return nil, noSpans
	case roots > 1:
		return nil, "it was run more than once under the same run id and repeat"
	case !closed:
		return nil, "it did not run to its end"
	case spans != expected:
		return nil, fmt.Sprintf("%d of its %d spans are stored", spans, expected)
	case e.wasRedacted():
		return nil, "a redaction rule changed the otis.bench attributes that it is graded on"
	}
	if json.Unmarshal([]byte(e.root.Str(benchspan.Checks)), &e.checks) != nil || e.checks.Version != benchmark.ChecksVersion {
		return nil, "its checks are not in a form that this benchcol reads"
	}
	e.listRefusals()
	e.recorded = e.checks
	return &e, ""
}

func (e *evidence) wasRedacted() bool {
	texts := slices.Concat([]string{e.root.Str(benchspan.Checks)},
		e.endState.Strs(benchspan.LedgerDigests), e.endState.Strs(benchspan.EndStateDigests))
	for _, call := range slices.Concat(e.calls, e.pauses) {
		texts = append(texts, call.Str(benchspan.PauseDigest), call.Str(benchspan.Tier), call.Str(benchspan.Refusal), call.Str(benchspan.RefusalDigest), call.Str(benchspan.WriteDigest))
		texts = append(texts, call.Strs(benchspan.ReadDigests)...)
		texts = append(append(texts, call.Str(benchspan.WordingDigest)), call.Strs(benchspan.Unnamed)...)
	}
	return slices.ContainsFunc(texts, isRedacted)
}

func (e *evidence) firstMiss() string {
	at := slices.IndexFunc(e.calls, missed)
	if at < 0 {
		return ""
	}
	return fmt.Sprintf("%s (%s)", e.calls[at].Str(benchspan.Tool), e.calls[at].Str(benchspan.MissReason))
}

func missed(call benchspan.Facts) bool { return call.Str(benchspan.Tier) == string(world.Miss) }

const someSpansLost = "its worker reported that it lost spans"

// spansLost reports that what the agent's spans lack may have happened all the same.
func spansLost(facts []benchspan.Facts) bool {
	return slices.ContainsFunc(facts, func(fact benchspan.Facts) bool { return slices.Contains(fact.Strs(benchspan.Warnings), "spans_lost") })
}

// content returns an attribute of one of the runner's spans, as redaction left it.
func (e *evidence) content(of benchspan.Facts, key string) string {
	for span := range eachSpan(e.traces) {
		if value, ok := span.Attributes().Get(key); ok && span.SpanID() == of.SpanID {
			return value.AsString()
		}
	}
	return ""
}

type storedSpan struct {
	ptrace.Span
	resource ptrace.ResourceSpans
	scope    ptrace.ScopeSpans
}

func eachSpan(traces ptrace.Traces) iter.Seq[storedSpan] {
	return func(yield func(storedSpan) bool) {
		for _, resource := range traces.ResourceSpans().All() {
			for _, scope := range resource.ScopeSpans().All() {
				for _, span := range scope.Spans().All() {
					if !yield(storedSpan{span, resource, scope}) {
						return
					}
				}
			}
		}
	}
}

func isRedacted(text string) bool { return benchmark.IsLossy([]byte(text)) }
