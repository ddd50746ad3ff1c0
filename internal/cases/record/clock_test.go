package record

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

func spansOf(all []ptrace.Traces) (spans []ptrace.Span) {
	for _, traces := range all {
		spans = append(spans, traces.ResourceSpans().At(0).ScopeSpans().At(0).Spans().At(0))
	}
	return spans
}

// closeGaps moves each span that began after all earlier ones had ended, and all
// after it, back to the millisecond in which they ended.
func closeGaps(all []ptrace.Traces) {
	spans := spansOf(all)
	slices.SortFunc(spans, func(a, b ptrace.Span) int { return cmp.Compare(a.StartTimestamp(), b.StartTimestamp()) })
	var shift, end pcommon.Timestamp
	for i, span := range spans {
		if i > 0 && span.StartTimestamp()-shift > end {
			shift = span.StartTimestamp() - (end - end%tick)
		}
		span.SetStartTimestamp(span.StartTimestamp() - shift)
		span.SetEndTimestamp(span.EndTimestamp() - shift)
		end = max(end, span.EndTimestamp())
	}
}

// endParentsEarly ends each span that an exception left just before the span that it came from.
func endParentsEarly(all []ptrace.Traces) {
	thrown := slices.DeleteFunc(spansOf(all), func(span ptrace.Span) bool { return span.Status().Code() != ptrace.StatusCodeError })
	var raise func(from ptrace.Span)
	raise = func(from ptrace.Span) {
		for _, span := range thrown {
			if span.SpanID() == from.ParentSpanID() {
				span.SetEndTimestamp(from.EndTimestamp() - 1)
				raise(span)
			}
		}
	}
	for _, span := range thrown {
		raise(span)
	}
}

func decisionValues(recordings []*benchmark.Sealed) (values []string) {
	for _, recording := range recordings {
		for _, step := range stepsOf(recording, benchmark.StepDecision) {
			values = append(values, string(step.Value))
		}
	}
	return values
}

func TestAClockThatRoundsStartsDownLosesNoDecision(t *testing.T) {
	for name, want := range agentPlots {
		if !strings.Contains(name, "-js-") {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			capture := evidenceOf(t, filepath.Join("testdata/agents", name+".jsonl.gz"))
			_, before := capture.record(t)
			for _, round := range []func([]ptrace.Traces){closeGaps, endParentsEarly} {
				round(capture.spans)
				_, after := capture.record(t)
				assert.ElementsMatch(t, want, plots(after))
				assert.ElementsMatch(t, decisionValues(before), decisionValues(after))
			}
		})
	}
}
