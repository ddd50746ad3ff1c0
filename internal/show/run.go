// Package show is the front door to stored runs. The packages below it each lay
// out a verdict for one kind of reader.
package show

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/benchcol/benchcol/internal/base/encrypt"
	"github.com/benchcol/benchcol/internal/cases"
	"github.com/benchcol/benchcol/internal/cases/source"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/show/report"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/store/artifact"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// Run is a stored run, open for reading. The caller must Close it.
type Run struct {
	ID string
	// Project has the artifact's store, if the run came from one.
	Project cases.Project
	db      *store.Store
}

// Open finds a run by its id, as "latest", or in the file of a CI job's artifact.
func Open(ctx context.Context, project cases.Project, name string) (_ *Run, err error) {
	run := &Run{ID: name, Project: project}
	if isArtifact(name) {
		key, err := encrypt.KeyFromEnv()
		if err != nil {
			return nil, fmt.Errorf("%s is encrypted: %w", name, err)
		}
		if run.Project.Store, run.ID, err = artifact.Open(name, filepath.Join(project.Root, store.DefaultDir), key); err != nil {
			return nil, err
		}
	}
	if run.db, err = run.Project.OpenStore(ctx); err != nil {
		return nil, err
	}
	if name == latest {
		if run.ID, err = run.db.LatestRunID(ctx); err != nil {
			return nil, errors.Join(err, run.Close())
		}
	}
	return run, nil
}

const latest = "latest"

func isArtifact(name string) bool {
	info, err := os.Stat(name)
	return name != latest && (err == nil && info.Mode().IsRegular() || filepath.Ext(name) == filepath.Ext(artifact.FileName))
}

// Close releases the store.
func (r *Run) Close() error { return r.db.Close() }

// Slips finds a fault in the checks file before a model call is paid for, and
// names what the file says to no effect.
func Slips(root string) ([]string, error) {
	grader, err := grade.Load(root)
	if err != nil {
		return nil, err
	}
	// The run explains a lockfile or a manifest that cannot be read.
	lockfile, _ := benchmark.LoadLockfile(root)
	manifest, _ := benchmark.LoadManifest(root)
	return grader.File().Slips(lockfile, manifest), nil
}

// ReportOptions say how a run is reported.
type ReportOptions struct {
	// JustEnded takes the verdict that was kept, since grading again would add nothing.
	JustEnded bool
	// Baseline is the id of a run to take in place of the run's own.
	Baseline string
}

// Report grades the run's job by the checks as they are now.
func (r *Run) Report(ctx context.Context, options ReportOptions) (_ *report.Report, err error) {
	of := report.Subject{Command: r.Project.Command}
	grader, err := grade.Load(r.Project.Root)
	if err != nil {
		return nil, err
	}
	if of.Run, err = r.db.Run(ctx, r.ID); err != nil {
		return nil, err
	}
	if of.Then, err = gate.AtTheTime(ctx, r.db, r.ID); err != nil {
		return nil, err
	}
	if options.JustEnded && of.Then != nil {
		of.Result, of.Summary = of.Then, of.Then.SummaryOf(r.ID)
	} else {
		review := gate.Review{Store: r.db, Summarize: grader.Of(r.db), State: r.state, Baseline: options.Baseline}
		if of.Result, err = review.Decide(ctx, r.ID, of.Then); err != nil {
			return nil, err
		}
		if of.Summary, err = review.Summarize(ctx, r.ID); err != nil {
			return nil, err
		}
	}
	return report.Build(of), nil
}

// ErrGateFailed is the error of a command that has printed a failing verdict.
var ErrGateFailed = errors.New("the gate failed")

// GateError is nil only for a run that passed.
func GateError(of *report.Report) error {
	switch of.Gate.Verdict {
	case grade.Passed:
		return nil
	case grade.Failed:
		return ErrGateFailed
	}
	return fmt.Errorf("the run proves nothing: %s", of.Gate.Reason)
}

func (r *Run) state(ctx context.Context, versionID string) (gate.State, error) {
	keeper, err := gate.KeeperOf(ctx, r.db, &gate.Local{Path: gate.BaselinePath(r.Project.Root), Warn: func(string) {}}) // ci warns of it
	if err != nil {
		return gate.State{}, err
	}
	return keeper.State(ctx, versionID)
}

func (r *Run) recordings(ctx context.Context) benchmark.FindRecording {
	return source.Find(ctx, r.db.Recording, source.Settings{Root: r.Project.Root, Store: r.Project.StoreLocation()})
}

// Case sets one case of the run beside its recording.
func (r *Run) Case(ctx context.Context, caseID string) (*report.Case, error) {
	grader, err := grade.Load(r.Project.Root)
	if err != nil {
		return nil, err
	}
	return report.BuildCase(ctx, r.db, r.ID, caseID, grader, r.recordings(ctx))
}
