package misses

import (
	"context"
	"slices"

	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/grade"
	"github.com/benchcol/benchcol/internal/world"
)

// Call is one call that missed, as its redacted span shows it.
type Call struct {
	CaseID string
	grade.Call
}

// InRun lists the calls that missed in a run, and in the other runs of its job.
func InRun(ctx context.Context, db *store.Store, runID string) (calls []Call, _ error) {
	if _, err := db.Run(ctx, runID); err != nil {
		return nil, err
	}
	job, err := db.Related(ctx, runID)
	if err != nil {
		return nil, err
	}
	for _, run := range job {
		err := db.EachCaseRun(ctx, run.RunID, func(id benchspan.CaseRun, facts []benchspan.Facts) error {
			if !slices.ContainsFunc(facts, func(f benchspan.Facts) bool { return f.Str(benchspan.Tier) == string(world.Miss) }) {
				return nil
			}
			telemetry, err := db.Telemetry(ctx, id)
			if err != nil {
				return err
			}
			for _, call := range grade.ReadTranscript(telemetry.Traces).Calls {
				if call.Tier == string(world.Miss) {
					calls = append(calls, Call{id.CaseID, call})
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return calls, nil
}
