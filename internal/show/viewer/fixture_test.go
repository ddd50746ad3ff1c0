package viewer

import (
	"context"
	"encoding/binary"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/cases"
	"github.com/benchcol/benchcol/internal/cases/record"
	"github.com/benchcol/benchcol/internal/cases/source"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/gate"
)

// Every case expects one refund of this amount.
const right, wrong = 20, 99

type fixture struct {
	*viewer
	db     *store.Store
	t      testing.TB
	pages  http.Handler
	traces uint64
}

func newFixture(t testing.TB) *fixture {
	root := t.TempDir()
	db, err := store.Open(t.Context(), store.DefaultPath(root))
	require.NoError(t, err)
	t.Cleanup(func() { db.Close() })
	project := cases.Project{Root: root, Store: store.DefaultPath(root)}
	v := newViewer(db, Settings{Release: "v1", Failed: func(err error) { t.Log(err) }, Project: &Project{
		Root: root, BaselineFile: filepath.Join(root, "baseline.json"), Recordings: db.Recording,
		Command: func(args ...string) string { return "benchcol " + terminal.Command(args...) },
		Sources: source.Settings{Root: root, Store: project.Store}, Draft: project.DraftVersion,
		Protection: func(ctx context.Context) (record.Protection, error) {
			return project.Protection(ctx, cases.ProtectionFlags{})
		},
	}})
	v.listBudget = time.Hour
	return &fixture{viewer: v, db: db, t: t, pages: Local(v.handler())}
}

// record stores a turn in which the user says something, and is refunded.
func (f *fixture) record(said string, surrogates ...string) benchmark.Case {
	prose := benchmark.Content{{Type: benchmark.PartText, Text: said}}
	messages, err := benchmark.EncodeMessages([]benchmark.Message{{Role: benchmark.RoleUser, Content: prose}})
	require.NoError(f.t, err)
	sealed, err := benchmark.Seal(benchmark.Recording{Messages: messages, Redaction: benchmark.Redaction{Surrogates: surrogates}, Steps: []benchmark.Step{
		{Kind: benchmark.StepTool, Tool: "refund", Args: fmt.Appendf(nil, `{"order":"A-1","amount":%d}`, right), Result: jsonvalue.Quote(said)},
		{Kind: benchmark.StepModel, Response: &benchmark.Message{Role: benchmark.RoleAssistant, Content: prose}},
	}})
	require.NoError(f.t, err)
	_, err = f.db.AddRecordings(f.t.Context(), []*benchmark.Sealed{sealed})
	require.NoError(f.t, err)
	return benchmark.Case{ID: sealed.ID, Hash: sealed.Hash, Stratum: "refunds", Role: benchmark.Blocking, Weight: 1}
}

// run stores a completed run. Amounts are refunded repeat by repeat and then case
// by case, and start over when they run out.
func (f *fixture) run(id string, plan store.Plan, amounts ...int) {
	f.runAs(store.Run{ID: id, Plan: plan}, amounts...)
}

func (f *fixture) runAs(run store.Run, amounts ...int) {
	run.Plan.Repeats = max(run.Plan.Repeats, 1)
	f.complete(run, refunds(run.Plan, amounts...))
}

// runnerSpan is the attributes of one.
type runnerSpan map[string]any

// complete stores a run with the spans of each case run, which go repeat by repeat and then case by case.
func (f *fixture) complete(run store.Run, caseRuns [][]runnerSpan) {
	run.VersionID = "ver_1"
	require.NoError(f.t, f.db.StartRun(f.t.Context(), run))
	f.writeSpans(run.ID, run.Plan, caseRuns)
	require.NoError(f.t, f.db.EndRun(f.t.Context(), run.ID, store.RunCompleted))
}

func (f *fixture) spans(runID string, plan store.Plan, amounts ...int) {
	f.writeSpans(runID, plan, refunds(plan, amounts...))
}

func (f *fixture) writeSpans(runID string, plan store.Plan, caseRuns [][]runnerSpan) {
	traces := ptrace.NewTraces()
	list := traces.ResourceSpans().AppendEmpty().ScopeSpans().AppendEmpty().Spans()
	for i, spans := range caseRuns {
		f.traces++
		c := plan.Cases[i/plan.Repeats]
		for n, attrs := range spans {
			attrs[benchspan.RunID], attrs[benchspan.CaseID], attrs[benchspan.Repeat] = runID, c.ID, i%plan.Repeats
			span := list.AppendEmpty()
			span.SetName(c.Stratum)
			span.SetTraceID(pcommon.TraceID(binary.BigEndian.AppendUint64(make([]byte, 8), f.traces)))
			span.SetSpanID(pcommon.SpanID{byte(n + 1)})
			require.NoError(f.t, span.Attributes().FromRaw(attrs))
		}
	}
	_, err := f.db.WriteTraces(f.t.Context(), traces)
	require.NoError(f.t, err)
}

func (f *fixture) keepVerdict(runID string) {
	checks, err := f.checks()
	require.NoError(f.t, err)
	result := gate.Result{MainRuns: []string{runID}}
	require.NoError(f.t, result.Decide(f.t.Context(), gate.Evidence{Related: f.db.Related, Summarize: checks.Of(f.db)}, nil))
	require.NoError(f.t, result.Keep(f.t.Context(), f.db))
}

func refunds(plan store.Plan, amounts ...int) (caseRuns [][]runnerSpan) {
	for i := range len(plan.Cases) * plan.Repeats {
		c, amount := plan.Cases[i/plan.Repeats], amounts[i%len(amounts)]
		caseRuns = append(caseRuns, []runnerSpan{
			{
				benchspan.Kind: benchspan.KindCase, benchspan.SpanCount: 3, benchspan.Output: "Done for [REDACTED:email] in " + c.Stratum,
				benchspan.Checks: fmt.Sprintf(`{"version": 1, "writes": [{"name": "refund", "digest": "d%d"}]}`, right),
			},
			{
				benchspan.Kind: benchspan.KindCall, benchspan.Tool: "refund", benchspan.Tier: map[bool]string{true: "captured", false: "miss"}[amount == right],
				benchspan.WriteDigest: fmt.Sprint("d", amount), benchspan.Args: fmt.Sprintf(`{"amount":%d,"order":"A-1"}`, amount),
			},
			{benchspan.Kind: benchspan.KindEndState, benchspan.Ledger: fmt.Sprintf(`[{"type":"order","id":"A-1","fields":{"refunded":%d}}]`, amount)},
		})
	}
	return caseRuns
}

func of(cases ...benchmark.Case) store.Plan { return store.Plan{Cases: cases, Repeats: 1} }

func numbered(n int) (plan store.Plan) {
	for i := range n {
		plan.Cases = append(plan.Cases, benchmark.Case{ID: fmt.Sprintf("rec_%05d", i), Stratum: fmt.Sprint("stratum ", i%3), Role: benchmark.Blocking, Weight: 1})
	}
	return plan
}

// send takes headers as names and values in turn.
func (f *fixture) send(method, path string, form url.Values, headers ...string) *httptest.ResponseRecorder {
	request := httptest.NewRequestWithContext(f.t.Context(), method, "http://localhost:4380"+path, strings.NewReader(form.Encode()))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(headers); i += 2 {
		if request.Header.Set(headers[i], headers[i+1]); headers[i] == "Host" {
			request.Host = headers[i+1]
		}
	}
	response := httptest.NewRecorder()
	f.pages.ServeHTTP(response, request)
	return response
}

func (f *fixture) html(path string) string {
	f.t.Helper()
	response := f.send(http.MethodGet, path, nil)
	require.Equal(f.t, http.StatusOK, response.Code, "%s: %s", path, textOf(response.Body.String()))
	return response.Body.String()
}

func (f *fixture) text(path string) string {
	f.t.Helper()
	return textOf(f.html(path))
}

var (
	inlineTag = regexp.MustCompile(`</?(code|mark|a|bdi)\b[^>]*>`)
	anyTag    = regexp.MustCompile(`<[^>]*>`)
)

// textOf is what a reader sees, on one line.
func textOf(page string) string {
	return strings.Join(strings.Fields(html.UnescapeString(anyTag.ReplaceAllString(inlineTag.ReplaceAllString(page, ""), " "))), " ")
}
