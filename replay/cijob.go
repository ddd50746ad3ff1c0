package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/base/github"
	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/cases/source"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/show/report"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/verdict/grade"
	"github.com/benchcol/benchcol/replay/internal/harness"
	"github.com/benchcol/benchcol/replay/internal/runner"
)

// ciJob is one call of RunCI or MergeCI. It fills result as it goes, so that a
// job that stops early still reports what it had found.
type ciJob struct {
	CIOptions
	event   *github.Job // nil outside GitHub Actions
	shard   gate.Shard
	backend gate.Backend
	server  *api.Client // nil without a team server

	runner   runner.Settings
	lockfile *benchmark.Lockfile
	grader   *grade.Grader
	version  *source.Version
	// shared holds what all of the job's plans have in common.
	shared store.Plan
	db     *store.Store

	result   gate.Result
	runIDs   []string
	artifact string
	warnings []string
}

func (j *ciJob) log(format string, args ...any) {
	if j.Log != nil {
		j.Log(terminal.Escape(fmt.Sprintf(format, args...)))
	}
}

func (j *ciJob) warn(text string) {
	j.warnings = append(j.warnings, text)
}

func (j *ciJob) openBackend(context.Context) (gate.Backend, error) {
	if appURL := api.AppURL(j.AppURL); appURL != "" {
		return j.openServer(appURL)
	}
	return &gate.Local{Path: j.BaselineFile, Warn: j.warn, Summarize: func(ctx context.Context, runID string) (*grade.Summary, error) {
		return report.Summarize(ctx, j.db, runID, j.grader)
	}}, nil
}

func (j *ciJob) run(ctx context.Context) (err error) {
	result := &j.result
	if result.Job, err = gate.NewJob(j.event, gate.Kind(j.Kind), gate.Trigger(j.Trigger)); err != nil {
		return err
	}
	if result.Key, err = j.readProject(); err != nil {
		return err
	}
	h, err := harness.Read(ctx, j.Root, j.runner.Manifest)
	if err != nil {
		return err
	}
	result.Key.HarnessHash = h.Hash
	j.warnings = append(j.warnings, h.Warnings...)
	for _, slip := range append(j.grader.File().Idle(j.lockfile.Cases), j.grader.File().Undeclared(j.runner.Manifest)...) {
		j.warn(benchmark.ChecksFileName + ": " + slip)
	}
	if j.backend, err = j.openBackend(ctx); err != nil {
		return err
	}
	state, err := j.backend.State(ctx, result.Key.VersionID)
	if err != nil {
		return err
	}
	result.Baseline, result.Channels = state.Baseline, state.Isolation.Open
	if state.Answers(result.Job, result.Key) {
		result.Cached, result.Main = true, &state.Baseline.Stage
		return nil
	}

	if err := j.loadCases(ctx); err != nil {
		return err
	}
	due := slices.DeleteFunc(slices.Clone(result.Job.Due(j.lockfile)), func(c benchmark.Case) bool { return !j.version.Recordings.Has(c.ID) })
	if len(due) == 0 {
		return errors.New("every case to run was erased after it was pinned; run `benchcol pin` again")
	}
	if due = j.shard.Of(due); len(due) == 0 {
		return nil
	}
	if j.shard.Index <= 1 && state.Isolation.NeedsProbe(result.Key) {
		if result.Probe, err = j.probe(ctx, due, state.Isolation.Open); err != nil {
			return fmt.Errorf("the isolation probe stopped: %w", err)
		}
	}
	return j.runStages(ctx, due)
}

// readProject reads the job's key, all but the harness hash. It needs no secret,
// and starts none of the agent's code.
func (j *ciJob) readProject() (key gate.Key, err error) {
	if j.runner, err = j.settings(nil); err != nil {
		return key, err
	}
	if j.lockfile, err = benchmark.LoadLockfile(j.Root); err != nil {
		return key, err
	}
	j.runner.LockfileVersion = j.lockfile.Benchmark.VersionID
	if j.grader, err = grade.Load(j.Root); err != nil {
		return key, err
	}
	manifest, err := json.Marshal(j.runner.Manifest, json.Deterministic(true))
	return gate.Key{
		VersionID: j.runner.LockfileVersion, ManifestDigest: benchmark.Hash(manifest),
		ChecksDigest: j.grader.Digest(), Grader: grade.Version,
	}, err
}

// loadCases takes the whole version, since an escalation may ask for any of it.
func (j *ciJob) loadCases(ctx context.Context) (err error) {
	if j.version, err = source.Load(ctx, j.sources(), j.lockfile, j.lockfile.Cases); err != nil {
		return err
	}
	for _, retired := range j.version.Retired {
		j.shared.Retired = append(j.shared.Retired, retired.ID)
	}
	if err := readHarness(ctx, j.Root, j.runner.Manifest, j.version, &j.shared); err != nil {
		return err
	}
	if j.db, err = store.Open(ctx, j.runner.Store); err != nil {
		return err
	}
	j.runner.Fixtures = j.version.FixturesOf
	j.runner.Remote, err = j.Remote.corpus(ctx, j.runner.Manifest, j.sources(), j.lockfile, j.db)
	return err
}

func (j *ciJob) runStages(ctx context.Context, due []benchmark.Case) (err error) {
	result := &j.result
	repeats := j.Repeats
	if result.Job.Kind == gate.Smoke {
		repeats = 1
	}
	if result.Main, err = j.runStage(ctx, gate.Run{Purpose: gate.Main}, due, repeats); err != nil {
		return err
	}
	report.Judge(ctx, j.db, result.Main.Run, report.Judging{
		Judges: j.grader.File().Judges, Manifest: j.runner.Manifest, Recordings: report.FindRecordings(ctx, j.db, j.sources()),
	})
	// A shard sees too little of a stratum to say that it got worse.
	strata := result.ToEscalate()
	if len(strata) == 0 || j.NoEscalate || j.shard.IsPart() {
		return nil
	}
	cases := j.casesWhere(strata, func(c benchmark.Case) string { return c.Stratum })
	result.Escalation, err = j.runStage(ctx, gate.Run{Purpose: gate.Escalation, Follows: result.Main.Run.RunID}, cases, j.Repeats)
	return err
}

func (j *ciJob) casesWhere(values []string, field func(benchmark.Case) string) []benchmark.Case {
	values = slices.Sorted(slices.Values(values))
	return slices.DeleteFunc(slices.Clone(j.version.Cases), func(c benchmark.Case) bool {
		_, found := slices.BinarySearch(values, field(c))
		return !found
	})
}

// runStage runs cases, and then afresh those that would fail the gate. A stage
// that was stopped comes back beside the error, if it got as far as a grade.
func (j *ciJob) runStage(ctx context.Context, run gate.Run, cases []benchmark.Case, repeats int) (*gate.Stage, error) {
	baseline := j.result.Baseline
	summary, err := j.runCases(ctx, run, cases, repeats)
	if summary == nil {
		return nil, err
	}
	suspects := grade.ToConfirm(summary, baseline.Summary())
	// An escalation need not pay again for what the smoke run has confirmed.
	isNew := func(id string) bool { return j.result.Main == nil || !slices.Contains(j.result.Main.Gate.Failed, id) }
	if err != nil || !slices.ContainsFunc(suspects, isNew) {
		return gate.NewStage(summary, baseline, nil), err
	}
	cases = j.casesWhere(suspects, func(c benchmark.Case) string { return c.ID })
	confirmation, err := j.runCases(ctx, gate.Run{Purpose: gate.Confirmation, Follows: summary.RunID}, cases, grade.ConfirmRepeats)
	// With no fresh repeats the failures are unknown, and not confirmed.
	return gate.NewStage(summary, baseline, cmp.Or(confirmation, &grade.Summary{})), err
}

func (j *ciJob) runCases(ctx context.Context, run gate.Run, cases []benchmark.Case, repeats int) (*grade.Summary, error) {
	run.ID, run.Job, run.Key, run.Plan = runner.NewRunID(), j.result.Job, j.result.Key, j.shared
	run.Plan.Cases, run.Plan.Repeats = cases, repeats
	if run.Purpose == gate.Confirmation {
		run.ID = run.Follows + gate.ConfirmationSuffix
	}
	if baseline := j.result.Baseline.Summary(); baseline != nil {
		run.Plan.Baseline = baseline.RunID
	}
	settings := j.runner
	settings.RunID = run.ID
	j.log("%s run %s: %s, %s", run.Purpose, run.ID, terminal.Count(len(cases), "case"), terminal.Count(repeats, "repeat"))
	if err := j.backend.Open(ctx, run); err != nil {
		return nil, err
	}
	runID, runErr := execute(ctx, settings, j.db, run.Plan, RunOptions{Concurrency: j.Concurrency}.work(j.version, run.Plan))
	if runID != "" {
		j.runIDs = append(j.runIDs, runID)
	}
	if runID == "" || ctx.Err() != nil {
		return nil, cmp.Or(runErr, context.Cause(ctx))
	}
	summary, err := j.backend.Grade(ctx, runID)
	if runErr != nil {
		err = errors.Join(fmt.Errorf("the run stopped: %w", runErr), err)
	}
	return summary, err
}
