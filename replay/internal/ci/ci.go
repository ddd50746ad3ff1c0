// Package ci is a CI job: what it runs, where it is graded, and what it leaves behind.
package ci

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/benchcol/benchcol/internal/base/github"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/verdict/grade"
	"github.com/benchcol/benchcol/replay/internal/project"
)

const defaultFullRepeats = 3

// Settings have the fields of replay.CIOptions.
type Settings struct {
	project.Options
	Kind                                                    gate.Kind
	Trigger                                                 gate.Trigger
	Repeats, Concurrency, MaxCaseRuns                       int
	Remote                                                  project.Remote
	BaselineFile, Shard                                     string
	Wait, Poll                                              time.Duration
	NoEscalate, NoComment, NoStatus, AllowPullRequestTarget bool
	Log                                                     func(line string)
}

// Ending is what a job came to. One that was skipped or refused has no Result.
type Ending struct {
	Result *gate.Result
	// Skipped is why the job had nothing to do.
	Skipped string
	// Artifact is the path of the one that the job wrote, if any.
	Artifact string
	Warnings []string
}

// Run runs the cases that are due, and posts the verdict. It gives an error if
// the job proved nothing.
func Run(ctx context.Context, settings Settings) (Ending, error) {
	return do(ctx, settings, (*job).run)
}

// Merge is Run for the files that the shards of a job left.
func Merge(ctx context.Context, settings Settings, paths []string) (Ending, error) {
	return do(ctx, settings, func(j *job, ctx context.Context) error { return j.merge(ctx, paths) })
}

func do(ctx context.Context, settings Settings, work func(*job, context.Context) error) (Ending, error) {
	event, err := github.ReadJob(os.Getenv)
	if event != nil {
		if event.IsHarmlessFork() {
			return Ending{Skipped: "the pull request is from a fork, or does not say where it is from"}, nil
		}
		if err = event.Refusal(settings.AllowPullRequestTarget); err == nil {
			err = event.CheckCheckout(ctx, settings.Root)
		}
	}
	var j *job
	if err == nil {
		j, err = newJob(settings, event)
	}
	if err != nil {
		return Ending{}, err
	}

	if err = j.clearOutputs(); err == nil {
		err = work(j, ctx)
	}
	// A cancelled job still says so, or its last status would stand.
	err = j.conclude(context.WithoutCancel(ctx), err)
	ended := Ending{Result: &j.result, Artifact: j.artifact, Warnings: j.warnings}
	switch {
	case j.shard.IsPart() && j.result.Main == nil && err == nil:
		return Ending{Skipped: "this shard has no case"}, nil
	case j.result.Verdict() == grade.Unknown:
		return ended, cmp.Or(err, errors.New(cmp.Or(j.result.Error, j.result.Headline())))
	case err != nil:
		ended.Warnings = append(ended.Warnings, err.Error())
	}
	return ended, nil
}

func newJob(settings Settings, event *github.Job) (*job, error) {
	settings.Root = cmp.Or(settings.Root, ".")
	settings.Out = cmp.Or(settings.Out, filepath.Join(settings.Root, store.DefaultDir))
	settings.BaselineFile = cmp.Or(settings.BaselineFile, gate.BaselinePath(settings.Root))
	settings.Repeats = cmp.Or(settings.Repeats, defaultFullRepeats)
	if settings.Wait < 0 || settings.Poll < 0 {
		return nil, errors.New("a wait cannot be negative")
	}
	if settings.MaxCaseRuns < 0 {
		return nil, fmt.Errorf("--max-case-runs is %d, and must be at least 1, or 0 for no cap", settings.MaxCaseRuns)
	}
	if err := project.CheckLimits(settings.Repeats, settings.Concurrency); err != nil {
		return nil, err
	}
	if info, err := os.Stat(settings.Root); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("the root %s is not a folder", settings.Root)
	}
	shard, err := gate.ParseShard(settings.Shard)
	j := &job{Settings: settings, event: event, shard: shard, graded: map[string]*grade.Summary{}}
	j.result.Flags = slices.Concat(portableFlag("--root", settings.Root, "."), portableFlag("--store", settings.Store, store.DefaultPath(settings.Root)))
	return j, err
}

// portableFlag gives nothing for a folder of the runner's own, which means
// nothing on a laptop, or for a URL, which may hold a password.
func portableFlag(name, path, byDefault string) []string {
	if !filepath.IsLocal(path) || strings.Contains(path, ":") || filepath.Clean(path) == byDefault {
		return nil
	}
	return []string{name, filepath.ToSlash(filepath.Clean(path))}
}
