package store

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
)

// maxExternalRepeats keeps a sender's stray repeat number from making a plan
// too long to walk.
const maxExternalRepeats = 10_000

// CaseRuns lists the case runs of which a run has spans, in order.
func (s *Store) CaseRuns(ctx context.Context, runID string) ([]benchspan.CaseRun, error) {
	var caseRuns []benchspan.CaseRun
	err := s.eachRow(ctx, func(row *sql.Rows) error {
		caseRun := benchspan.CaseRun{RunID: runID}
		err := row.Scan(&caseRun.CaseID, &caseRun.Repeat)
		caseRuns = append(caseRuns, caseRun)
		return err
	}, `SELECT DISTINCT case_id, repeat FROM facts WHERE run_id <> '' AND run_id = $1 ORDER BY case_id, repeat`, storableID(runID))
	if err != nil {
		return nil, fmt.Errorf("list the case runs of run %s: %w", runID, err)
	}
	return caseRuns, nil
}

// externalRun describes a run from its spans, for one that no runner started here.
func (s *Store) externalRun(ctx context.Context, id string) (*Run, error) {
	caseRuns, err := s.CaseRuns(ctx, id)
	if err != nil {
		return nil, err
	}
	if len(caseRuns) == 0 {
		return nil, fmt.Errorf("run %s: %w", id, ErrNotFound)
	}
	run := &Run{ID: id, VersionID: "unknown", Status: RunExternal}
	for i, caseRun := range caseRuns {
		if caseRun.Repeat < 0 || caseRun.Repeat >= maxExternalRepeats {
			return nil, fmt.Errorf("run %s: a span's %s is %d, and must be from 0 to %d", id, benchspan.Repeat, caseRun.Repeat, maxExternalRepeats-1)
		}
		if i == 0 || caseRun.CaseID != caseRuns[i-1].CaseID {
			run.Plan.Cases = append(run.Plan.Cases, benchmark.Case{ID: caseRun.CaseID, Stratum: "unknown", Role: benchmark.Tracking})
		}
		run.Plan.Repeats = max(run.Plan.Repeats, caseRun.Repeat+1)
	}
	var started, ended int64
	err = s.db.QueryRowContext(ctx, `SELECT MIN(started_at), MAX(ended_at) FROM facts WHERE run_id <> '' AND run_id = $1`, storableID(id)).Scan(&started, &ended)
	if err != nil {
		return nil, fmt.Errorf("run %s: %w", id, err)
	}
	run.StartedAt, run.EndedAt = time.Unix(0, started), time.Unix(0, max(started, ended))
	first, err := s.Telemetry(ctx, caseRuns[0])
	if err != nil {
		return nil, err
	}
	for _, resource := range first.Traces.ResourceSpans().All() {
		for _, span := range resource.ScopeSpans().At(0).Spans().All() {
			if version, ok := span.Attributes().Get(benchspan.LockfileVersion); ok {
				run.VersionID = version.AsString()
			}
		}
	}
	return run, nil
}
