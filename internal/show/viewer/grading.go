package viewer

import (
	"context"
	"errors"
	"strings"

	"github.com/go-json-experiment/json"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/show/report"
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
	checks   string
}

// runKey adds the run's fresh repeats, and the baseline that the reader chose.
type runKey struct{ own, fresh, chosen summaryKey }

// summarized is a run by itself.
type summarized struct {
	*store.Run
	summary *grade.Summary
	grader  *grade.Grader
	// job is set for a run that was opened on the team server.
	job *gate.Job
}

// gradedRun is a run with its verdict, reached as `benchcol ci` reaches it.
type gradedRun struct {
	*summarized
	result gate.Result
	glance *glance
	cases  []caseLine // the worst first
	causes []cause
	deltas *grade.Deltas
	notes  []note
	// changes is nil without a baseline.
	changes *observe.Changes
}

// checks gives the project's checks as they are now. On the team server each
// run brings its own.
func (v *viewer) checks() (*grade.Grader, error) {
	if v.Project == nil {
		return grade.Parse(nil)
	}
	return grade.Load(v.Project.Root)
}

func (v *viewer) summaryKey(ctx context.Context, checks *grade.Grader, runID string) (summaryKey, error) {
	revision, err := v.db.Revision(ctx, runID)
	return summaryKey{runID, revision, checks.Digest()}, err
}

func (v *viewer) runKey(ctx context.Context, checks *grade.Grader, runID, baselineID string) (key runKey, err error) {
	key.own, err = v.summaryKey(ctx, checks, runID)
	if err == nil {
		key.fresh, err = v.summaryKey(ctx, checks, runID+gate.ConfirmationSuffix)
	}
	if err == nil && baselineID != "" {
		key.chosen, err = v.summaryKey(ctx, checks, baselineID)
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

func (v *viewer) graded(ctx context.Context, checks *grade.Grader, key runKey) (*gradedRun, error) {
	if run, ok := v.grading.runs.Get(key); ok {
		return run, nil
	}
	select {
	case v.grading.turn <- struct{}{}:
		defer func() { <-v.grading.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	own, err := v.summarize(ctx, checks, key.own)
	if err != nil {
		return nil, err
	}
	baseline, err := v.baselineOf(ctx, checks, own, key.chosen)
	if err != nil {
		return nil, err
	}
	var confirmation *grade.Summary
	if key.fresh.revision != (store.Revision{}) {
		fresh, err := v.summarize(ctx, checks, key.fresh)
		if err != nil {
			return nil, err
		}
		confirmation = fresh.summary
	}
	run := newGradedRun(own, baseline, confirmation)
	v.grading.runs.Add(key, run)
	v.grading.glances.Add(key, run.glance)
	return run, nil
}

func newGradedRun(own *summarized, baseline *gate.Baseline, confirmation *grade.Summary) *gradedRun {
	run := &gradedRun{summarized: own, result: gate.Result{Baseline: baseline, Main: gate.NewStage(own.summary, baseline, confirmation)}}
	run.glance, run.cases, run.notes = newGlance(run), worstFirst(&run.result), notesOf(&run.result)
	run.causes = causesOf(run.cases)
	if baseline != nil {
		run.deltas, run.changes = new(grade.Compare(own.summary, baseline.Summary())), new(own.summary.Changes(baseline.Summary()))
	}
	return run
}

// confirms names the run whose failures this one repeats, if it is such a run.
func (s *summarized) confirms() string {
	if runID, ok := strings.CutSuffix(s.ID, gate.ConfirmationSuffix); ok {
		return runID
	}
	return ""
}

func (v *viewer) summarize(ctx context.Context, checks *grade.Grader, key summaryKey) (*summarized, error) {
	if s, ok := v.grading.summaries.Get(key); ok {
		return s, nil
	}
	run, err := v.db.Run(ctx, key.runID)
	if err != nil {
		return nil, err
	}
	s := &summarized{Run: run, grader: checks}
	if err := s.readHosted(ctx, v.db); err != nil && !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	if s.summary == nil {
		if s.summary, err = report.Summarize(ctx, v.db, run.ID, s.grader); err != nil {
			return nil, err
		}
	}
	v.grading.summaries.Add(key, s)
	return s, nil
}

// readHosted takes the checks that a job sent, and the grade that it was given.
func (s *summarized) readHosted(ctx context.Context, db *store.Store) error {
	hosted, err := db.HostedRun(ctx, s.ID)
	if err != nil {
		return err
	}
	var opening api.Opening
	var state api.RunState
	if err := errors.Join(json.Unmarshal(hosted.Request, &opening), json.Unmarshal(hosted.Result, &state)); err != nil {
		return err
	}
	s.job, s.summary = &opening.Run.Job, state.Summary
	s.grader, err = grade.Parse([]byte(opening.Checks))
	return err
}

// baselineOf gives nil for a run that had no baseline, or has outlived it.
func (v *viewer) baselineOf(ctx context.Context, checks *grade.Grader, run *summarized, chosen summaryKey) (*gate.Baseline, error) {
	key := chosen
	if chosen.runID == "" {
		if run.Plan.Baseline == "" || run.confirms() != "" {
			return nil, nil
		}
		// A job's baseline may be of many shards, or of a run on another machine.
		state, err := v.loadState(ctx, run.VersionID)
		if err != nil || (state.Baseline != nil && state.Baseline.Summary().RunID == run.Plan.Baseline) {
			return state.Baseline, err
		}
		if key, err = v.summaryKey(ctx, checks, run.Plan.Baseline); err != nil || key.revision == (store.Revision{}) {
			return nil, err
		}
	}
	baseline, err := v.summarize(ctx, checks, key)
	if err != nil {
		return nil, err
	}
	return &gate.Baseline{Stage: gate.Stage{Run: baseline.summary}}, nil
}
