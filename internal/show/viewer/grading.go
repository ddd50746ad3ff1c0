package viewer

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/go-json-experiment/json"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/telemetry/observe"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// A graded run takes about a kilobyte for each case, and a glance one in all.
const (
	keptRuns    = 8
	keptGlances = 4096
)

// grading remembers graded runs, since grading reads all of a run's facts.
type grading struct {
	// turn is held while a run is graded, so many requests cost the memory of one.
	turn      chan struct{}
	summaries *lru.Cache[summaryKey, *summarized]
	runs      *lru.Cache[runKey, *gradedRun]
	glances   *lru.Cache[runKey, *glance]
}

func newGrading() *grading {
	// New fails only for a size below 1.
	summaries, _ := lru.New[summaryKey, *summarized](keptRuns)
	runs, _ := lru.New[runKey, *gradedRun](keptRuns)
	glances, _ := lru.New[runKey, *glance](keptGlances)
	return &grading{make(chan struct{}, 1), summaries, runs, glances}
}

// summaryKey is all that a run's summary depends on.
type summaryKey struct {
	runID    string
	revision store.Revision
	decided  int64
	checks   string
}

// runKey adds the other runs of the job, and the baseline that the reader chose.
type runKey struct {
	own, chosen summaryKey
	job         string
}

// summarized is a run as it was graded at the time, or else as it is graded now.
type summarized struct {
	*store.Run
	summary *grade.Summary
	// then is the verdict that was kept for its job, or nil.
	then *gate.Result
	// grader has the checks that its job sent, if hosted, and else the project's.
	grader *grade.Grader
	hosted bool
	// job is nil for a run of no job, or one that is not known.
	job *gate.Job
}

// gradedRun is a run with the verdict on its job.
type gradedRun struct {
	*summarized
	result *gate.Result
	glance *glance
	cases  []caseLine // the worst first
	causes []cause
	notes  []note
	// baseline is the job's or the reader's. Without one, deltas and changes are nil.
	baseline string
	deltas   *grade.Deltas
	changes  *observe.Changes
	moves    []grade.Move
	// These are set once decideToday and indexOf have been asked. Hold the turn to use them.
	today *gate.Result
	index *caseIndex
}

// checks gives the project's checks as they are now. On the team server each
// run brings its own.
func (v *viewer) checks() (*grade.Grader, error) {
	if v.Project == nil {
		return grade.Parse(nil)
	}
	checks, err := grade.Load(v.Project.Root)
	if err != nil {
		return nil, refuse(http.StatusConflict, "%v", err)
	}
	return checks, nil
}

// summaryKeys has one for each run of a run's job, by id.
func (v *viewer) summaryKeys(ctx context.Context, checks *grade.Grader, runID string) (map[string]summaryKey, error) {
	related, err := v.db.Related(ctx, runID)
	keys := map[string]summaryKey{}
	for i := 0; err == nil && i < len(related); i++ {
		key := summaryKey{runID: related[i].RunID, decided: related[0].DecidedAt.UnixMicro(), checks: checks.Digest()}
		key.revision, err = v.db.Revision(ctx, key.runID)
		keys[key.runID] = key
	}
	return keys, err
}

func (v *viewer) runKey(ctx context.Context, checks *grade.Grader, runID, baselineID string) (runKey, error) {
	keys, err := v.summaryKeys(ctx, checks, runID)
	key := runKey{own: keys[runID], job: fmt.Sprint(keys)}
	if err == nil && baselineID != "" {
		keys, err = v.summaryKeys(ctx, checks, baselineID)
		key.chosen = keys[baselineID]
	}
	return key, err
}

// gradeRun compares a run with baselineID, or else with its own baseline.
func (v *viewer) gradeRun(ctx context.Context, runID, baselineID string) (*gradedRun, error) {
	checks, err := v.checks()
	if err != nil {
		return nil, err
	}
	key, err := v.runKey(ctx, checks, runID, baselineID)
	if err != nil {
		return nil, err
	}
	return v.graded(ctx, checks, key)
}

func (g *grading) takeTurn(ctx context.Context) (release func(), _ error) {
	select {
	case g.turn <- struct{}{}:
		return func() { <-g.turn }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (v *viewer) graded(ctx context.Context, checks *grade.Grader, key runKey) (*gradedRun, error) {
	if run, ok := v.grading.runs.Get(key); ok {
		return run, nil
	}
	release, err := v.grading.takeTurn(ctx)
	if err != nil {
		return nil, err
	}
	defer release()

	summaries := func(ctx context.Context, runID string) (*grade.Summary, error) {
		s, err := v.summarize(ctx, checks, runID)
		if err != nil {
			return nil, err
		}
		return s.summary, nil
	}
	own, err := v.summarize(ctx, checks, key.own.runID)
	if err != nil {
		return nil, err
	}
	result := own.then
	if result == nil {
		if result, err = v.review(summaries).Decide(ctx, own.ID, nil); err != nil {
			return nil, err
		}
	}
	baseline := result.Baseline.Summary()
	switch {
	case key.chosen.runID != "":
		if baseline, err = summaries(ctx, key.chosen.runID); err != nil {
			return nil, err
		}
	case own.Purpose == store.ConfirmationRun: // it has only cases that had failed
		baseline = nil
	}
	run := newGradedRun(own, result, baseline)
	v.grading.runs.Add(key, run)
	v.grading.glances.Add(key, run.glance)
	return run, nil
}

func (v *viewer) review(summaries grade.Summaries) gate.Review {
	return gate.Review{Store: v.db, Summarize: summaries, State: v.loadState}
}

func newGradedRun(own *summarized, result *gate.Result, baseline *grade.Summary) *gradedRun {
	run := &gradedRun{summarized: own, result: result, cases: worstFirst(result, own.summary)}
	compared := *result
	if baseline != nil {
		compared.Baseline, run.baseline = gate.BaselineOf(baseline), baseline.RunID
		run.deltas, run.changes = new(grade.Compare(own.summary, baseline)), new(own.summary.Changes(baseline))
		run.moves = grade.Moves(own.summary, baseline)
	}
	run.glance, run.causes, run.notes = newGlance(run), causesOf(run.cases), notesOf(&compared)
	return run
}

// checksMoved reports whether the project's checks are no longer those that the run was graded by.
func (v *viewer) checksMoved(run *gradedRun) bool {
	return v.Project != nil && !run.hosted && run.summary.ChecksDigest != run.grader.Digest()
}

// decideToday gives the verdict by the checks as they are now, or nil if they have not moved.
func (v *viewer) decideToday(ctx context.Context, run *gradedRun) (*gate.Result, error) {
	if !v.checksMoved(run) {
		return nil, nil
	}
	release, err := v.grading.takeTurn(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	if run.today == nil {
		today, err := v.review(run.grader.Of(v.db)).Decide(ctx, run.ID, run.then)
		if err != nil {
			return nil, err
		}
		run.today = today
	}
	return run.today, nil
}

func (v *viewer) summarize(ctx context.Context, checks *grade.Grader, runID string) (*summarized, error) {
	keys, err := v.summaryKeys(ctx, checks, runID)
	if err != nil {
		return nil, err
	}
	if s, ok := v.grading.summaries.Get(keys[runID]); ok {
		return s, nil
	}
	s := &summarized{grader: checks}
	if s.Run, err = v.db.Run(ctx, runID); err != nil {
		return nil, err
	}
	if s.then, err = gate.AtTheTime(ctx, v.db, runID); err != nil {
		return nil, err
	}
	if s.then != nil {
		if s.summary = s.then.SummaryOf(runID); s.Purpose != "" {
			s.job = &s.then.Job
		}
	}
	if err := s.readHosted(ctx, v.db); err != nil && !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	if s.summary == nil {
		if s.summary, err = s.grader.GradeRun(ctx, v.db, runID); err != nil {
			return nil, err
		}
	}
	v.grading.summaries.Add(keys[runID], s)
	return s, nil
}

// readHosted takes the checks that a job sent, and the grade that it was given.
func (s *summarized) readHosted(ctx context.Context, db Store) error {
	hosted, err := db.HostedRun(ctx, s.ID)
	if err != nil {
		return err
	}
	var opening api.Opening
	var state api.RunState
	if err := errors.Join(json.Unmarshal(hosted.Request, &opening), json.Unmarshal(hosted.Result, &state)); err != nil {
		return err
	}
	s.hosted, s.job, s.summary = true, &opening.Run.Job, state.Summary
	s.grader, err = grade.Parse([]byte(opening.Checks))
	return err
}

func (v *viewer) hasRun(ctx context.Context, runID string) (bool, error) {
	revision, err := v.db.Revision(ctx, runID)
	return revision != store.Revision{}, err
}
