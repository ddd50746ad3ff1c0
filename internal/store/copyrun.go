package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
)

// CopyRun puts one run of the runner's, with its spans and its verdict, into a
// store that lacks it.
func (s *Store) CopyRun(ctx context.Context, id string, to *Store) error {
	run, err := s.Run(ctx, id)
	if err != nil {
		return err
	}
	if err := to.StartRun(ctx, *run); err != nil {
		return err
	}
	caseRuns, err := s.CaseRuns(ctx, id)
	if err != nil {
		return err
	}
	for _, caseRun := range caseRuns {
		telemetry, err := s.Telemetry(ctx, caseRun)
		if err == nil {
			_, err = to.WriteTraces(ctx, telemetry.Traces)
		}
		if err == nil {
			_, err = to.WriteLogs(ctx, telemetry.Logs)
		}
		if err != nil {
			return fmt.Errorf("copy run %s: %w", id, err)
		}
	}
	verdict, err := s.Verdict(ctx, id)
	if err == nil {
		err = to.KeepVerdict(ctx, []string{id}, verdict)
	}
	if err != nil && !errors.Is(err, ErrNotFound) {
		return err
	}
	return to.write(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `UPDATE runs SET status = $1, started_at = $2, ended_at = $3 WHERE id = $4`,
			run.Status, run.StartedAt.UnixNano(), run.EndedAt.UnixNano(), id)
		return err
	})
}
