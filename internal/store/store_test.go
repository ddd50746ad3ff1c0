package store

import (
	"context"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
)

type testSpan struct {
	trace, span byte
	caseID      string // unstamped if empty
}

func tracesOf(spans ...testSpan) ptrace.Traces {
	traces := ptrace.NewTraces()
	resource := traces.ResourceSpans().AppendEmpty()
	resource.Resource().Attributes().PutStr("service.name", "agent")
	scope := resource.ScopeSpans().AppendEmpty()
	for _, s := range spans {
		span := scope.Spans().AppendEmpty()
		span.SetTraceID(pcommon.TraceID{s.trace})
		span.SetSpanID(pcommon.SpanID{s.span})
		span.SetStartTimestamp(pcommon.Timestamp(s.span))
		span.Attributes().PutInt(benchspan.CallIndex, int64(s.span))
		span.Attributes().PutStr(benchspan.Args, "case text")
		if s.caseID != "" {
			span.Attributes().PutStr(benchspan.RunID, "run")
			span.Attributes().PutStr(benchspan.CaseID, s.caseID)
		}
	}
	return traces
}

func spansByCase(t *testing.T, store *Store) map[string][]int {
	t.Helper()
	found := map[string][]int{}
	require.NoError(t, store.EachCaseRun(t.Context(), "run", func(caseRun benchspan.CaseRun, facts []benchspan.Facts) error {
		for _, fact := range facts {
			index, _ := fact.Int(benchspan.CallIndex)
			found[caseRun.CaseID] = append(found[caseRun.CaseID], index)
			assert.NotContains(t, fact.Attrs, benchspan.Args)
		}
		return nil
	}))
	return found
}

func TestOrderBatchingAndResendsChangeNothing(t *testing.T) {
	spans := []testSpan{
		{1, 1, "a"}, {1, 2, ""}, {1, 3, "a"},
		{2, 4, "b"}, {2, 5, ""},
		{3, 6, ""},                           // in no case run's trace
		{4, 7, "a"}, {4, 8, "b"}, {4, 9, ""}, // in a trace that two case runs share
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 10 {
		store := openTemp(t)
		sent := append(append([]testSpan{}, spans...), spans...)
		random.Shuffle(len(sent), func(i, j int) { sent[i], sent[j] = sent[j], sent[i] })
		var stored, duplicates int
		for len(sent) > 0 {
			size := 1 + random.IntN(len(sent))
			written, err := store.WriteTraces(t.Context(), tracesOf(sent[:size]...))
			require.NoError(t, err)
			stored, duplicates, sent = stored+written.Stored, duplicates+written.Duplicates, sent[size:]
		}
		assert.Equal(t, []int{len(spans), len(spans)}, []int{stored, duplicates})
		assert.Equal(t, map[string][]int{"a": {1, 2, 3, 7}, "b": {4, 5, 8}}, spansByCase(t, store))

		telemetry, err := store.Telemetry(t.Context(), benchspan.CaseRun{RunID: "run", CaseID: "a"})
		require.NoError(t, err)
		assert.Equal(t, 4, telemetry.Traces.SpanCount())
		assert.Equal(t, map[string]any{"service.name": "agent"}, telemetry.Traces.ResourceSpans().At(0).Resource().Attributes().AsRaw())
	}
}

func TestLogRecordsAreKeyedByContentAndJoinTheirTrace(t *testing.T) {
	store := openTemp(t)
	logs := plog.NewLogs()
	records := logs.ResourceLogs().AppendEmpty().ScopeLogs().AppendEmpty().LogRecords()
	for _, body := range []string{"one", "two", "one"} {
		record := records.AppendEmpty()
		record.SetTraceID(pcommon.TraceID{1})
		record.SetSpanID(pcommon.SpanID{1})
		record.Body().SetStr(body)
	}
	written, err := store.WriteLogs(t.Context(), logs)
	require.NoError(t, err)
	assert.Equal(t, 2, written.Stored)
	_, err = store.WriteTraces(t.Context(), tracesOf(testSpan{1, 1, "a"}))
	require.NoError(t, err)

	telemetry, err := store.Telemetry(t.Context(), benchspan.CaseRun{RunID: "run", CaseID: "a"})
	require.NoError(t, err)
	assert.Equal(t, 2, telemetry.Logs.LogRecordCount())
	assert.Equal(t, 1, telemetry.Traces.SpanCount())
}

func TestSpansWithoutIDsAreKeptApart(t *testing.T) {
	traces := tracesOf(testSpan{0, 1, "a"}, testSpan{0, 2, "a"}, testSpan{0, 3, ""})
	for _, span := range traces.ResourceSpans().At(0).ScopeSpans().At(0).Spans().All() {
		span.SetSpanID(pcommon.SpanID{})
	}
	store := openTemp(t)
	_, err := store.WriteTraces(t.Context(), traces)
	require.NoError(t, err)
	assert.Equal(t, map[string][]int{"a": {1, 2}}, spansByCase(t, store))
}

func TestRecordings(t *testing.T) {
	store := openTemp(t)
	var sealed []*benchmark.Sealed
	for _, workflow := range []string{"support", "it's'; --", "support"} {
		recording, err := benchmark.Seal(benchmark.Recording{Labels: benchmark.Labels{Workflow: workflow}, Messages: []byte("[]")})
		require.NoError(t, err)
		sealed = append(sealed, recording)
	}
	added, err := store.AddRecordings(t.Context(), sealed)
	require.NoError(t, err)
	assert.Equal(t, 2, added)

	selected, err := store.Recordings(t.Context(), sealed[1].Labels)
	require.NoError(t, err)
	require.Len(t, selected, 1)
	assert.Equal(t, sealed[1].ID, selected[0].ID)

	_, err = store.Recording(t.Context(), "rec_absent")
	assert.ErrorIs(t, err, ErrNotFound)

	_, err = store.db.Exec(`UPDATE recordings SET body = $1`, compress(sealed[1].Bytes))
	require.NoError(t, err)
	_, err = store.Recording(t.Context(), sealed[0].ID)
	assert.ErrorContains(t, err, "do not match their hash")
}

func TestOpenAFile(t *testing.T) {
	path := DefaultPath(t.TempDir())
	_, err := OpenExisting(t.Context(), path)
	require.ErrorIs(t, err, fs.ErrNotExist)

	var together sync.WaitGroup
	for range 6 {
		together.Go(func() {
			if store, err := Open(context.Background(), path); assert.NoError(t, err) {
				assert.NoError(t, store.Close())
			}
		})
	}
	together.Wait()
	assert.FileExists(t, filepath.Join(filepath.Dir(path), ".gitignore"))

	store, err := OpenExisting(t.Context(), path)
	require.NoError(t, err)
	_, err = store.db.Exec(`INSERT INTO schema_migrations VALUES (999)`)
	require.NoError(t, err)
	require.NoError(t, store.Close())
	_, err = Open(t.Context(), path)
	assert.ErrorContains(t, err, "schema is version 999")
}

func TestOpenLeavesOtherFilesAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "notes.txt")
	const text = "These notes are not a database, and must outlive a mistyped flag."
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	_, err := Open(t.Context(), path)
	assert.ErrorContains(t, err, "notes.txt: file is not a database")
	kept, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, text, string(kept))

	_, err = Open(t.Context(), "mysql://user:secret@localhost/db")
	require.Error(t, err)
	assert.NotContains(t, err.Error(), "secret")
}
