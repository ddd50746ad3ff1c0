package grade

import (
	"fmt"
	"maps"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
)

const caseID = "rec_0123456789abcdef"

// span is a span's attributes. Its place in a list is its place in time.
type span map[string]any

const failedKey, statusKey = "test.failed", "test.status"

func (s span) with(key string, value any) span {
	changed := maps.Clone(s)
	changed[key] = value
	return changed
}

func call(tool string) span {
	return span{benchspan.Kind: benchspan.KindCall, benchspan.Tool: tool, benchspan.Tier: "captured"}
}

func write(tool, digest string) span { return call(tool).with(benchspan.WriteDigest, digest) }

func read(digest string) span { return call("lookup").with(benchspan.ReadDigests, []any{digest}) }

func trespass(digest string) span { return read(digest).with(benchspan.Unnamed, []any{digest}) }

func refused(class, digest string) span {
	return call("charge").with(benchspan.Tier, "refused").with(benchspan.Refusal, class).with(benchspan.RefusalDigest, digest)
}

func ledger(digests ...any) span {
	return span{benchspan.Kind: benchspan.KindEndState, benchspan.LedgerDigests: digests}
}

func model(input, output int) span {
	return span{benchspan.Role: "model", benchspan.InputTokens: input, benchspan.OutputTokens: output, "gen_ai.request.model": "mini"}
}

// root overrides attributes of the case's span.
func root(key string, value any) span { return span{benchspan.Kind: benchspan.KindCase, key: value} }

// stored is a case run that answered, with these spans under its root.
func stored(t *testing.T, checks benchmark.Checks, spans ...span) CaseRun {
	checks.Version = benchmark.ChecksVersion
	encoded, err := json.Marshal(checks)
	require.NoError(t, err)
	top := span{benchspan.Checks: string(encoded), benchspan.Answered: true, benchspan.Kind: benchspan.KindCase}
	all, count := []span{top}, 1
	for i, s := range spans {
		if s[benchspan.Kind] == benchspan.KindCase {
			maps.Copy(top, s)
			continue
		}
		if s[benchspan.Kind] != nil {
			s, count = s.with(benchspan.CallIndex, i), count+1
		}
		all = append(all, s)
	}
	top[benchspan.SpanCount] = count

	run := CaseRun{Case: benchmark.Case{ID: caseID, Stratum: "refunds"}, Traces: new(ptrace.NewTraces())}
	list := run.Traces.ResourceSpans().AppendEmpty().ScopeSpans().AppendEmpty().Spans()
	for i, attrs := range all {
		s := list.AppendEmpty()
		require.NoError(t, s.Attributes().FromRaw(attrs))
		s.SetTraceID(pcommon.TraceID{1})
		s.SetSpanID(pcommon.SpanID{byte(i + 1)})
		s.SetStartTimestamp(pcommon.Timestamp(i+1) * 1e9)
		s.SetEndTimestamp(s.StartTimestamp() + 5e8)
		if attrs[failedKey] == true {
			s.Status().SetCode(ptrace.StatusCodeError)
			s.Status().SetMessage(textAt(s.Attributes(), statusKey))
		}
		run.Facts = append(run.Facts, benchspan.SpanFacts(s))
	}
	return run
}

func newTestGrader(t *testing.T, members string) *Grader {
	grader, err := Parse([]byte(`{"checksVersion": 1` + members + `}`))
	require.NoError(t, err)
	return grader
}

func describe(result Result) string {
	if result.Verdict == Passed {
		return "passed"
	}
	return fmt.Sprintf("%s %s: %s", result.Verdict, result.Check, result.Detail)
}

// summaryOf has a blocking case for each pattern, in which p, f and u stand for
// the verdicts of its repeats. The cases are c0, c1 and so on.
func summaryOf(patterns ...string) *Summary {
	s := &Summary{SummaryVersion: summaryVersion, Completed: true}
	for i, pattern := range patterns {
		id := fmt.Sprint("c", i)
		c := CaseSummary{Case: benchmark.Case{ID: id, Conversation: id, Stratum: "all", Role: benchmark.Blocking, Weight: 1}}
		for repeat, letter := range pattern {
			verdict := Unknown
			switch letter {
			case 'p':
				verdict = Passed
			case 'f':
				verdict = Failed
			}
			c.Runs = append(c.Runs, RunSummary{Repeat: repeat, Result: Result{Verdict: verdict}})
		}
		s.Cases = append(s.Cases, c)
	}
	return s
}
