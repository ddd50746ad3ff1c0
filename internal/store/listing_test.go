package store

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/internal/format/benchspan"
)

func writeSpanOfRun(t *testing.T, s *Store, runID string, id byte) {
	t.Helper()
	traces := ptrace.NewTraces()
	span := traces.ResourceSpans().AppendEmpty().ScopeSpans().AppendEmpty().Spans().AppendEmpty()
	span.SetTraceID(pcommon.TraceID{id})
	span.SetSpanID(pcommon.SpanID{id})
	span.Attributes().PutStr(benchspan.RunID, runID)
	_, err := s.WriteTraces(t.Context(), traces)
	require.NoError(t, err)
}

func TestRunsAreListedOnceEachAndNewestFirst(t *testing.T) {
	s := openTemp(t)
	require.NoError(t, s.StartRun(t.Context(), Run{ID: "z_old", VersionID: "ver_1"}))
	for i, runID := range []string{"z_old", "stamped", "stamped", "fork_1_1", ""} {
		writeSpanOfRun(t, s, runID, byte(i+1))
	}
	require.NoError(t, s.StartRun(t.Context(), Run{ID: "no_spans", VersionID: "ver_1"}))

	count, err := s.CountRuns(t.Context())
	require.NoError(t, err)
	assert.Equal(t, 3, count)
	runs, err := s.Runs(t.Context(), 1, 5)
	require.NoError(t, err)
	require.Len(t, runs, 2)
	assert.Equal(t, []string{"stamped", "z_old"}, []string{runs[0].ID, runs[1].ID})
}

func TestARevisionMovesWithItsRunAlone(t *testing.T) {
	s := openTemp(t)
	var last Revision
	moved := func() bool {
		now, err := s.Revision(t.Context(), "run_1")
		require.NoError(t, err)
		defer func() { last = now }()
		return now != last
	}
	assert.False(t, moved())
	require.NoError(t, s.StartRun(t.Context(), Run{ID: "run_1", VersionID: "ver_1"}))
	assert.True(t, moved())
	writeSpanOfRun(t, s, "run_1", 1)
	assert.True(t, moved())
	writeSpanOfRun(t, s, "run_2", 2)
	assert.False(t, moved())
	require.NoError(t, s.EndRun(t.Context(), "run_1", RunCompleted))
	assert.True(t, moved())
}
