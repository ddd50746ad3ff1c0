package server

import (
	"context"
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

func (s *Server) gradeTask(ctx context.Context, task *store.Task) error {
	_, err := s.graded(ctx, task.Subject)
	return err
}

// giveUpGrading ends the job's wait.
func (s *Server) giveUpGrading(ctx context.Context, task *store.Task) error {
	return s.keepGrade(ctx, task.Subject, api.RunState{Error: fmt.Sprintf("the server could not grade run %s; its log says why", task.Subject)})
}

// gradesFor reports whether this server knows the rule that a job confirms its failures by.
func gradesFor(key gate.Key) bool {
	return key.Grader == grade.Version || key.Grader == gate.FirstGrader
}

// graded loads a run, and grades it first if it is waiting for that.
func (s *Server) graded(ctx context.Context, id string) (*hostedRun, error) {
	run, err := s.loadRun(ctx, id)
	if err != nil || run.state.State != store.HostedClosed {
		return run, err
	}
	if !gradesFor(run.Run.Key) {
		return nil, fmt.Errorf("run %s is for a replica with grader %d", id, run.Run.Key.Grader)
	}
	grader, err := grade.Parse([]byte(run.Checks))
	if err != nil {
		return nil, err
	}
	summary, err := grader.GradeRun(ctx, s.db, id)
	if err != nil {
		return nil, err
	}
	if err := s.keepGrade(ctx, id, api.RunState{Summary: summary}); err != nil {
		return nil, err
	}
	return s.loadRun(ctx, id)
}

func (s *Server) keepGrade(ctx context.Context, id string, state api.RunState) error {
	result, err := json.Marshal(state, jsonvalue.Lenient)
	if err != nil {
		return err
	}
	return s.db.GradeHostedRun(ctx, id, result)
}
