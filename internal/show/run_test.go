package show

import (
	"context"
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/internal/cases"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/show/report"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

const (
	first  = "rec_0000000000000001"
	second = "rec_0000000000000002"
	// A case run expects one refund of 20. These stand for other amounts.
	noCall, lost = "", "lost"
)

type fixture struct {
	t       *testing.T
	root    string
	db      *store.Store
	traces  uint64
	purpose store.Purpose
}

func newFixture(t *testing.T) *fixture {
	root := t.TempDir()
	db, err := store.Open(t.Context(), store.DefaultPath(root))
	require.NoError(t, err)
	t.Cleanup(func() { db.Close() })
	return &fixture{t: t, root: root, db: db}
}

// run stores a run of two cases, given the amount that each repeat refunded.
func (f *fixture) run(id string, status store.RunStatus, ofFirst, ofSecond []string) {
	plan := store.Plan{Repeats: len(ofFirst), Cases: []benchmark.Case{
		{ID: first, Stratum: "refunds\n::error::", Role: benchmark.Blocking, Weight: 1},
		{ID: second, Stratum: "other", Role: benchmark.Tracking, Weight: 1},
	}}
	require.NoError(f.t, f.db.StartRun(f.t.Context(), store.Run{ID: id, VersionID: "ver_1", Plan: plan, Purpose: f.purpose}))
	for caseID, amounts := range map[string][]string{first: ofFirst, second: ofSecond} {
		for repeat, amount := range amounts {
			if amount != lost {
				f.caseRun(benchspan.CaseRun{RunID: id, CaseID: caseID, Repeat: repeat}, amount)
			}
		}
	}
	require.NoError(f.t, f.db.EndRun(f.t.Context(), id, status))
}

func (f *fixture) caseRun(id benchspan.CaseRun, amount string) {
	spans := []map[string]any{{
		benchspan.Kind: benchspan.KindCase, benchspan.Output: "private answer",
		benchspan.Checks: `{"version": 1, "writes": [{"name": "refund", "digest": "d20"}]}`,
	}}
	if amount != noCall {
		spans = append(spans, map[string]any{
			benchspan.Kind: benchspan.KindCall, benchspan.Tool: "refund", benchspan.Tier: "captured",
			benchspan.WriteDigest: "d" + amount, benchspan.Args: `{"private":` + amount + `}`,
		})
	}
	spans[0][benchspan.SpanCount] = len(spans)
	var traceID pcommon.TraceID
	f.traces++
	binary.BigEndian.PutUint64(traceID[:], f.traces)
	traces := ptrace.NewTraces()
	list := traces.ResourceSpans().AppendEmpty().ScopeSpans().AppendEmpty().Spans()
	for i, attrs := range spans {
		attrs[benchspan.RunID], attrs[benchspan.CaseID], attrs[benchspan.Repeat] = id.RunID, id.CaseID, id.Repeat
		span := list.AppendEmpty()
		span.SetTraceID(traceID)
		span.SetSpanID(pcommon.SpanID{byte(i + 1)})
		require.NoError(f.t, span.Attributes().FromRaw(attrs))
	}
	_, err := f.db.WriteTraces(f.t.Context(), traces)
	require.NoError(f.t, err)
}

func (f *fixture) grader() *grade.Grader {
	grader, err := grade.Load(f.root)
	require.NoError(f.t, err)
	return grader
}

func (f *fixture) open(runID string) *Run {
	return &Run{ID: runID, Project: cases.Project{Root: f.root}, db: f.db}
}

func (f *fixture) build(runID, baseline string) (*report.Report, string) {
	r, err := f.open(runID).Report(f.t.Context(), ReportOptions{Baseline: baseline})
	require.NoError(f.t, err)
	var text strings.Builder
	require.NoError(f.t, r.WriteText(&text))
	assert.NotContains(f.t, text.String(), "private")
	assert.NotContains(f.t, text.String(), "\n::error")
	return r, text.String()
}

func amounts(each ...string) []string { return each }

func TestOnlyBlockingCasesOfACompletedRunDecideTheGate(t *testing.T) {
	f := newFixture(t)
	for id, test := range map[string]struct {
		status        store.RunStatus
		first, second string
		lastLine      string
	}{
		"tracking": {store.RunCompleted, "20", "15", "PASS: 1 passed, 1 failed, 0 unknown, of 2 case runs\n"},
		"blocking": {store.RunCompleted, noCall, lost, "FAIL: 0 passed, 1 failed, 1 unknown, of 2 case runs\n"},
		"lost":     {store.RunCompleted, lost, "20", "NOT PROVED: 1 passed, 0 failed, 1 unknown, of 2 case runs\n"},
		"stopped":  {store.RunInterrupted, "20", "20", "NOT PROVED: 2 passed, 0 failed, 0 unknown, of 2 case runs\n"},
	} {
		f.run(id, test.status, amounts(test.first), amounts(test.second))
		_, text := f.build(id, "")
		assert.True(t, strings.HasSuffix(text, test.lastLine), text)
	}
}

func TestACaseThatWasMixedOnTheBaselineIsNamedAndItsFailureProvesNothing(t *testing.T) {
	f := newFixture(t)
	f.run("before", store.RunCompleted, amounts("20", "15"), amounts("20", "20"))
	f.run("after", store.RunCompleted, amounts("15"), amounts("20"))
	_, text := f.build("before", "")
	assert.Contains(t, text, "varied, unaudited: "+first+" (1 of 2 alike)")

	r, text := f.build("after", "before")
	assert.Equal(t, []any{grade.Unknown, "no blocking case passed"}, []any{r.Gate.Verdict, r.Gate.Reason})
	assert.Contains(t, text, "passed and failed on the baseline: "+first)
	assert.Regexp(t, `\(all\) +2 +2 +-25\.0 +-85\.0 to \+60\.0 +inconclusive +unknown +unknown`, text)
}

func TestChecksThatReadSpansGetThem(t *testing.T) {
	f := newFixture(t)
	f.run("run", store.RunCompleted, amounts("20", "20"), amounts("20", lost))
	checks := `{"checksVersion": 1, "checks": [{"name": "mine", "strata": ["other"], "noSpan": "IsMatch(span.attributes[\"otis.bench.output\"], \"answer\")"}]}`
	require.NoError(t, os.WriteFile(filepath.Join(f.root, benchmark.ChecksFileName), []byte(checks), 0o600))
	r, _ := f.build("run", "")
	assert.Equal(t, grade.Counts{CaseRuns: 4, Passed: 2, Failed: 1, Unknown: 1}, r.Counts)
	assert.Equal(t, []string{"mine", "evidence"}, []string{r.Failures[0].Check, r.Failures[1].Check})
}

func TestAcceptTakesOneRepeatAndCountsThoseThatDisagree(t *testing.T) {
	f := newFixture(t)
	f.run("run", store.RunCompleted, amounts("20", "15", "10", "10"), amounts(lost, lost, lost, lost))
	accept := func(id string, repeat *int) (report.Acceptances, error) {
		return f.open("run").Accept(t.Context(), []string{id}, repeat, "a fee")
	}
	result, err := accept(first, nil)
	require.NoError(t, err)
	assert.Equal(t, []grade.Accepted{{CaseID: first, Repeat: 1, Changes: []string{"called refund with different arguments"}, NotPassing: 3}}, result.Cases)
	result, err = accept(first, new(3))
	require.NoError(t, err)
	assert.Equal(t, 2, result.Cases[0].NotPassing)
	r, _ := f.build("run", "")
	assert.Equal(t, []any{2, []string{first}}, []any{r.Passed, r.Accepted})

	_, err = accept(first, new(4))
	require.ErrorContains(t, err, "no repeat 4")
	_, err = accept(second, nil)
	require.ErrorContains(t, err, "cannot be graded")
	_, err = accept("rec_nope", nil)
	require.EqualError(t, err, `run run has no case "rec_nope"`)
}

func TestACaseIsShownAsADifferenceFromItsRecording(t *testing.T) {
	f := newFixture(t)
	f.run("run", store.RunCompleted, amounts("15"), amounts("20"))
	recorded := func(context.Context, string) (*benchmark.Sealed, error) {
		return &benchmark.Sealed{Recording: &benchmark.Recording{
			Steps: []benchmark.Step{{Kind: benchmark.StepTool, Tool: "refund", Args: []byte(`{"private":20}`)}},
		}}, nil
	}
	c, err := report.BuildCase(t.Context(), f.db, "run", first, f.grader(), recorded)
	require.NoError(t, err)
	var text strings.Builder
	require.NoError(t, c.WriteText(&text))
	assert.Regexp(t, `(?s)check writes.*- refund +not called +\{"private":20\}\n +\+ refund +captured +\{"private":15\}.*private answer`, text.String())
}

func (f *fixture) keepVerdict(runID string) {
	result, err := gate.Review{Store: f.db, Summarize: f.grader().Of(f.db)}.Decide(f.t.Context(), runID, nil)
	require.NoError(f.t, err)
	require.NoError(f.t, result.Keep(f.t.Context(), f.db))
}

func TestAReportSaysWhereItDiffersFromTheVerdictOfTheTime(t *testing.T) {
	f := newFixture(t)
	f.run("run", store.RunCompleted, amounts("15"), amounts("20"))
	r, _ := f.build("run", "")
	assert.Nil(t, r.AtTheTime)

	f.keepVerdict("run")
	r, text := f.build("run", "")
	assert.Equal(t, []any{r.Gate, false}, []any{r.AtTheTime.Ruling, r.AtTheTime.Differs})
	assert.NotContains(t, text, "at the time")

	_, err := f.open("run").Accept(t.Context(), []string{first}, nil, "a fee")
	require.NoError(t, err)
	r, text = f.build("run", "")
	assert.Equal(t, []any{grade.Passed, grade.Failed, true}, []any{r.Gate.Verdict, r.AtTheTime.Verdict, r.AtTheTime.Differs})
	assert.Contains(t, text, "at the time, which was FAIL: 1 blocking case failed ("+first+"). Since then, the checks file has changed.\nPASS")
}

func TestAJobThatWasKilledProvesNothing(t *testing.T) {
	f := newFixture(t)
	f.purpose = store.MainRun
	for id, amount := range map[string]string{"passed": "20", "unconfirmed": "15"} {
		f.run(id, store.RunCompleted, amounts(amount), amounts("20"))
		r, text := f.build(id, "")
		assert.Equal(t, grade.Unknown, r.Gate.Verdict, id)
		assert.Contains(t, text, "was killed")
	}
}
