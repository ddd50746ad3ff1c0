package ci

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/benchcol/benchcol/internal/base/github"
	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/verdict/grade"
	"github.com/benchcol/benchcol/replay/internal/harness"
	"github.com/benchcol/benchcol/replay/internal/project"
	"github.com/benchcol/benchcol/replay/internal/runner"
)

// job fills result as it goes, so that one that stops early still reports what it
// had found.
type job struct {
	Settings
	event   *github.Job // nil outside GitHub Actions
	shard   gate.Shard
	backend backend

	project *project.Project
	grader  *grade.Grader

	result gate.Result
	// runIDs are the runs that began, and graded has the backend's summaries of them.
	runIDs   []string
	graded   map[string]*grade.Summary
	artifact string
	warnings []string
}

func (j *job) log(format string, args ...any) {
	if j.Log != nil {
		j.Log(terminal.Escape(fmt.Sprintf(format, args...)))
	}
}

func (j *job) warn(text string) {
	j.warnings = append(j.warnings, text)
}

func (j *job) run(ctx context.Context) (err error) {
	result := &j.result
	if result.Job, err = gate.NewJob(j.event, j.Kind, j.Trigger); err != nil {
		return err
	}
	result.Shard, result.Job.NoEscalation = j.shard, j.NoEscalate || j.shard.IsPart()
	if result.Key, err = j.readProject(); err != nil {
		return err
	}
	lockfile, manifest := j.project.Lockfile, j.project.Settings.Manifest
	h, err := harness.Read(ctx, j.Root, manifest)
	if err != nil {
		return err
	}
	result.Key.HarnessHash = h.Hash
	if result.Key.FunctionsDigest, err = j.project.FunctionsDigest(ctx, j.grader.File()); err != nil {
		return err
	}
	j.warnings = slices.Concat(j.warnings, h.Warnings, j.grader.File().Slips(lockfile, manifest))

	if err := j.openBackend(); err != nil {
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

	// An escalation may ask for any case of the version.
	if err := j.project.Load(ctx, lockfile.Cases, j.Remote); err != nil {
		return err
	}
	due := slices.DeleteFunc(slices.Concat(result.Job.Due(lockfile), j.smokeGap()), func(c benchmark.Case) bool { return !j.project.Version.Recordings.Has(c.ID) })
	if len(due) == 0 {
		return project.ErrAllErased
	}
	if err := j.budget(due, state.Isolation.NeedsProbe(result.Key)); err != nil {
		return err
	}
	if due = j.shard.Of(due); len(due) == 0 {
		return nil
	}
	if j.shard.Index <= 1 && state.Isolation.NeedsProbe(result.Key) {
		result.Probe, err = j.probe(ctx, due, state.Isolation.Open)
		if _, isUnproven := errors.AsType[*runner.UnprovenError](err); isUnproven {
			return fmt.Errorf("the run stopped: %w", err)
		}
		if err != nil {
			return fmt.Errorf("the isolation probe stopped: %w", err)
		}
	}
	return j.runStages(ctx, due)
}

// smokeGap is what a smoke job runs beyond the lockfile's subset.
func (j *job) smokeGap() []benchmark.Case {
	gap := j.project.Lockfile.SmokeGap()
	if j.result.Job.Kind != gate.Smoke || len(gap) == 0 {
		return nil
	}
	j.warn(fmt.Sprintf("the smoke subset holds tracking cases in place of %s, so both ran; `benchcol pin --update` chooses it again",
		terminal.Count(len(gap), "blocking case")))
	return gap
}

// readProject reads the job's key, all but the digests of code.
func (j *job) readProject() (key gate.Key, err error) {
	if j.project, err = project.Read(j.Options); err != nil {
		return key, err
	}
	j.project.Settings.Warn = j.warn
	if j.grader, err = grade.Load(j.Root); err != nil {
		return key, err
	}
	manifest, err := json.Marshal(j.project.Settings.Manifest, json.Deterministic(true))
	return gate.Key{
		VersionID: j.project.Settings.LockfileVersion, ManifestDigest: benchmark.Hash(manifest),
		ChecksDigest: j.grader.Digest(), Grader: grade.Version,
	}, err
}
