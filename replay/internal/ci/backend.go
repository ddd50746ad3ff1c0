package ci

import (
	"context"
	"os"

	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// backend keeps what outlives a job, and grades its runs. The job itself always
// runs the cases, into its own store.
type backend interface {
	// State gives what earlier jobs left for a version. Nothing is no error.
	State(ctx context.Context, versionID string) (gate.State, error)
	// Open announces a run before its first case.
	Open(ctx context.Context, run gate.Run) error
	// Grade closes a run that the job's store has ended, whether or not it
	// completed, and waits for its summary.
	Grade(ctx context.Context, runID string) (*grade.Summary, error)
	// Finish takes the result of a job that was not cached, also one that ended
	// in an error. It keeps the probe's findings, decides on the baseline, and
	// leaves the result as it is to be shown. Of a sharded job, only the merged
	// result is finished.
	Finish(ctx context.Context, result *gate.Result) error
}

func (j *job) openBackend() error {
	appURL := api.AppURL(j.AppURL)
	if appURL == "" {
		j.backend = local{&gate.Local{Path: j.BaselineFile, Warn: j.warn}, j}
		return nil
	}
	client, err := api.NewClient(appURL, os.Getenv)
	if err == nil {
		j.backend = &server{Client: client, job: j}
	}
	return err
}

// local is the backend that needs no server.
type local struct {
	*gate.Local
	job *job
}

// Open has nothing to announce, since the job's store has the plan.
func (local) Open(context.Context, gate.Run) error { return nil }

func (l local) Grade(ctx context.Context, runID string) (*grade.Summary, error) {
	return l.job.grader.GradeRun(ctx, l.job.project.Store, runID)
}
