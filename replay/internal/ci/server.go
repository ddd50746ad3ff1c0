package ci

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

const (
	defaultWait = 20 * time.Minute
	defaultPoll = 15 * time.Second
)

// server is the backend of a job that has a team server.
type server struct {
	*api.Client
	job *job

	unusable bool   // State failed, and has said why
	posts    bool   // the GitHub App has taken the result
	ungraded string // the run whose grading outlived the wait
}

func (s *server) State(ctx context.Context, versionID string) (gate.State, error) {
	state, err := s.Client.State(ctx, versionID)
	s.unusable = err != nil
	return state, err
}

func (s *server) Open(ctx context.Context, run gate.Run) error {
	if run.Purpose == store.MainRun {
		if err := s.AddVersion(ctx, s.job.project.Lockfile); err != nil {
			return err
		}
	}
	checks, err := s.job.grader.File().Encode()
	if err != nil {
		return err
	}
	return s.OpenRun(ctx, api.Opening{Run: run, Checks: string(checks)})
}

func (s *server) Grade(ctx context.Context, runID string) (*grade.Summary, error) {
	db := s.job.project.Store
	run, err := db.Run(ctx, runID)
	if err != nil {
		return nil, err
	}
	if err := s.SendSpans(ctx, db, runID); err != nil {
		return nil, fmt.Errorf("send the spans of run %s to %s: %w", runID, s.Client, err)
	}
	if err := s.CloseRun(ctx, runID, run.Status); err != nil {
		return nil, err
	}
	wait := cmp.Or(s.job.Wait, defaultWait)
	waiting, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	summary, err := s.AwaitGrade(waiting, runID, cmp.Or(s.job.Poll, defaultPoll))
	if err != nil && waiting.Err() != nil && ctx.Err() == nil {
		s.ungraded = runID
		return nil, fmt.Errorf("the server had not graded run %s after %s", runID, wait)
	}
	return summary, err
}

// Finish takes the server's verdict for the job's, or hands off a run that is not graded yet.
func (s *server) Finish(ctx context.Context, result *gate.Result) error {
	if s.unusable {
		return nil
	}
	receipt, err := s.Report(ctx, api.Report{Result: result, HandOff: s.ungraded})
	if err != nil {
		result.Admission = gate.Admission{Asked: result.Job.AsksToBeBaseline(), Reason: "the server did not take its result"}
		return err
	}
	if receipt.Result != nil {
		*result = *receipt.Result
	}
	result.Admission, result.Channels, result.Closed = receipt.Admission, receipt.Channels, receipt.Closed
	s.posts = receipt.Posts
	switch {
	case s.ungraded != "" && s.posts:
		s.job.warn("run " + s.ungraded + " is handed off, and the GitHub App will post its result")
	case s.ungraded != "":
		s.job.warn("nothing will post the result of run " + s.ungraded + "; run the job again with a longer --wait")
	}
	return nil
}
