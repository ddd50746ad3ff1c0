package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/api/auth"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

type runStore interface {
	OpenHostedRun(ctx context.Context, run store.Run, owner string, request []byte) error
	CloseHostedRun(ctx context.Context, id string, status store.RunStatus, grading store.Task) error
	GradeHostedRun(ctx context.Context, id string, result []byte) error
	HostedRun(ctx context.Context, id string) (store.HostedRun, error)
	HostedRuns(ctx context.Context, before time.Time, limit int) ([]store.HostedRunInfo, error)
	OpenRunsOf(ctx context.Context, owner string) ([]string, error)
}

const (
	runsPerPage = 100
	maxCaseRuns = 1_000_000
)

var idPattern = regexp.MustCompile(`^[A-Za-z0-9][\w.-]{0,127}$`)

// hostedRun is a stored run with its JSON read.
type hostedRun struct {
	api.Opening
	owner string
	state api.RunState
}

func (s *Server) loadRun(ctx context.Context, id string) (*hostedRun, error) {
	if !idPattern.MatchString(id) {
		return nil, fmt.Errorf("run: %w", store.ErrNotFound)
	}
	stored, err := s.db.HostedRun(ctx, id)
	if err != nil {
		return nil, err
	}
	run := &hostedRun{owner: stored.Owner}
	err = errors.Join(json.Unmarshal(stored.Request, &run.Opening), json.Unmarshal(stored.Result, &run.state))
	run.state.RunID, run.state.State = id, stored.State
	return run, err
}

// ownRun loads a run for the caller who opened it, or for one with any of the scopes.
func (s *Server) ownRun(ctx context.Context, id string, scopes ...auth.Scope) (*hostedRun, error) {
	run, err := s.loadRun(ctx, id)
	if caller := auth.CallerFrom(ctx); err == nil && run.owner != caller.Owner && !caller.Can(scopes...) {
		return nil, fail(http.StatusForbidden, "run %s was opened under another credential", id)
	}
	return run, err
}

func (s *Server) getRun(r *http.Request) (api.RunState, error) {
	run, err := s.ownRun(r.Context(), r.PathValue("id"), auth.RunsRead)
	if err != nil {
		return api.RunState{}, err
	}
	return run.state, nil
}

func (s *Server) listRuns(r *http.Request) (list api.RunList, err error) {
	before := time.Now()
	if text := r.URL.Query().Get("before"); text != "" {
		if before, err = time.Parse(time.RFC3339, text); err != nil {
			return list, fail(http.StatusBadRequest, "before must be a time such as 2026-01-31T12:00:00Z")
		}
	}
	list.Runs, err = s.db.HostedRuns(r.Context(), before, runsPerPage)
	return list, err
}

func (s *Server) openRun(r *http.Request, opening api.Opening) (api.RunState, error) {
	if opening.Run.Purpose == store.MainRun {
		opening.Run.Follows = ""
	}
	ctx, run, caller := r.Context(), opening.Run, auth.CallerFrom(r.Context())
	if err := s.checkOpening(ctx, opening); err != nil {
		return api.RunState{}, err
	}
	request, err := json.Marshal(opening)
	if err != nil {
		return api.RunState{}, err
	}
	// A run that is known only by its spans has its id too.
	if _, err = s.db.Run(ctx, run.ID); errors.Is(err, store.ErrNotFound) {
		err = s.db.OpenHostedRun(ctx, run.Stored(), caller.Owner, request)
	}
	if err != nil {
		return api.RunState{}, err
	}
	opened, err := s.loadRun(ctx, run.ID)
	if errors.Is(err, store.ErrNotFound) || err == nil && (opened.owner != caller.Owner || opened.Run.Key != run.Key) {
		return api.RunState{}, fail(http.StatusConflict, "there is another run with the id %s", run.ID)
	}
	if err != nil {
		return api.RunState{}, err
	}
	return opened.state, s.expectResult(ctx, caller, run)
}

func (s *Server) checkOpening(ctx context.Context, opening api.Opening) error {
	run := opening.Run
	switch {
	case !idPattern.MatchString(run.ID) || !idPattern.MatchString(run.Key.VersionID):
		return fail(http.StatusBadRequest, "run.id and run.key.versionId must be at most 128 letters, digits, dots, dashes and underscores")
	case !slices.Contains([]store.Purpose{store.MainRun, store.ConfirmationRun, store.EscalationRun}, run.Purpose):
		return fail(http.StatusBadRequest, "run.purpose must be main, confirmation or escalation")
	case run.Plan.Repeats < 1 || run.Plan.Repeats > maxCaseRuns/max(1, len(run.Plan.Cases)):
		return fail(http.StatusBadRequest, "run.plan must have at least 1 repeat, and at most %d case runs", maxCaseRuns)
	case !gradesFor(run.Key):
		return fail(http.StatusConflict, "the job has grader %d and the server has %d: give both the same release of benchcol", run.Key.Grader, grade.Version)
	}
	grader, err := grade.Parse([]byte(opening.Checks))
	if err != nil {
		return fail(http.StatusBadRequest, "checks: %v", err)
	}
	if grader.Digest() != run.Key.ChecksDigest {
		return fail(http.StatusBadRequest, "run.key.checksDigest is not the digest of checks")
	}
	version, err := s.db.Version(ctx, run.Key.VersionID)
	if err != nil {
		return err
	}
	pinned := make(map[string]benchmark.Case, len(version.Cases))
	for _, c := range version.Cases {
		pinned[c.ID] = c
	}
	for i, c := range run.Plan.Cases {
		if known, ok := pinned[c.ID]; !ok || known != c {
			return fail(http.StatusBadRequest, "run.plan.cases.%d is not a case of version %s", i, run.Key.VersionID)
		}
	}
	return s.checkFollows(ctx, run)
}

// checkFollows keeps a run from having a say in another job's verdict.
func (s *Server) checkFollows(ctx context.Context, run gate.Run) error {
	if run.Purpose == store.MainRun {
		return nil
	}
	followed, err := s.ownRun(ctx, run.Follows)
	if err != nil {
		return fmt.Errorf("run.follows: %w", err)
	}
	if purpose := followed.Run.Purpose; followed.Run.Key != run.Key || purpose == run.Purpose || purpose == store.ConfirmationRun {
		return fail(http.StatusConflict, "run.follows must name a main run, or an escalation to confirm, that has the same key")
	}
	return nil
}

func (s *Server) closeRun(r *http.Request, closing api.Closing) (api.RunState, error) {
	ctx, id := r.Context(), r.PathValue("id")
	run, err := s.ownRun(ctx, id)
	if err != nil {
		return api.RunState{}, err
	}
	if !slices.Contains([]store.RunStatus{store.RunCompleted, store.RunInterrupted, store.RunAborted}, closing.Status) {
		return api.RunState{}, fail(http.StatusBadRequest, "status must be completed, interrupted or aborted")
	}
	if err := s.db.CloseHostedRun(ctx, id, closing.Status, store.Task{Kind: taskGrade, Subject: id, Due: time.Now()}); err != nil {
		return api.RunState{}, err
	}
	s.wake(taskGrade)
	if err := s.expectResultSoon(ctx, run); err != nil {
		return api.RunState{}, err
	}
	return s.getRun(r)
}
