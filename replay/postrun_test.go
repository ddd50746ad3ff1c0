package replay_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/replay"
)

func TestPostRunReadTakesTheCallersHarness(t *testing.T) {
	path := filepath.Join(t.TempDir(), "bench.db")
	db, err := store.Open(t.Context(), path)
	require.NoError(t, err)
	traces := ptrace.NewTraces()
	spans := traces.ResourceSpans().AppendEmpty().ScopeSpans().AppendEmpty().Spans()
	for i, runID := range []string{"before", "after"} {
		span := spans.AppendEmpty()
		span.SetTraceID(pcommon.TraceID{byte(i + 1)})
		span.SetSpanID(pcommon.SpanID{1})
		require.NoError(t, span.Attributes().FromRaw(map[string]any{
			benchspan.RunID: runID, benchspan.CaseID: "refund", benchspan.PromptHash: "the prompt " + runID,
		}))
	}
	_, err = db.WriteTraces(t.Context(), traces)
	require.NoError(t, err)
	require.NoError(t, db.Close())

	options := replay.PostRunOptions{Store: path, Run: replay.StoredRun{ID: "after"}, Baseline: replay.StoredRun{ID: "before"}}
	read, err := replay.PostRunRead(t.Context(), options)
	require.NoError(t, err)
	assert.Len(t, read.Moved, 1)
	assert.Empty(t, read.Labels)

	options.Run.PreRun, options.Baseline.PreRun = &replay.PreRun{HarnessHash: "same"}, &replay.PreRun{HarnessHash: "same"}
	read, err = replay.PostRunRead(t.Context(), options)
	require.NoError(t, err)
	require.Len(t, read.Labels, 1)
	assert.Equal(t, replay.IncompleteManifest, read.Labels[0].Kind)

	options.Baseline.ID = "absent"
	_, err = replay.PostRunRead(t.Context(), options)
	assert.ErrorContains(t, err, "run absent")
}
