package offline

import (
	"context"
	"errors"
	"fmt"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/suite"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/replay/internal/project"
	"github.com/benchcol/benchcol/replay/internal/runner"
	"github.com/benchcol/benchcol/replay/internal/tape"
)

const maxBranches = 64

// ForkRequest has the fields of replay.ForkOptions.
type ForkRequest struct {
	project.Options
	Recording       string
	At              int
	Models, Entries []string
}

// Fork runs each branch, and stores the result.
func Fork(ctx context.Context, options ForkRequest) (_ *suite.Fork, err error) {
	header := suite.NewHeader(suite.KindFork)
	header.WorkerFlags = workerFlags(options.Options)
	branches, settings, err := options.matrix(header.ID)
	if err != nil {
		return nil, err
	}
	db, err := store.OpenExisting(ctx, options.Sources().Store)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	recording, err := db.Heir(ctx, options.Recording)
	if err != nil {
		return nil, err
	}
	header.Recording = recording.ID
	if err := checkForkStep(recording, options.At); err != nil {
		return nil, err
	}
	// One at a time, since stores and live tools are shared.
	for i := range branches {
		if err := readKeys(ctx, db, settings[i].Tape); err != nil {
			return nil, err
		}
		if err := runBranch(ctx, db, settings[i], recording, &branches[i]); err != nil {
			return nil, err
		}
	}
	result := suite.NewFork(header, options.At, branches)
	return result, keep(ctx, db, result)
}

// matrix checks every branch before any is paid for.
func (o ForkRequest) matrix(id string) (branches []suite.Branch, all []runner.Settings, err error) {
	orOwn := func(names []string) []string {
		if len(names) == 0 {
			return []string{""}
		}
		return names
	}
	models, entries := orOwn(o.Models), orOwn(o.Entries)
	if count := len(models) * len(entries); count > maxBranches {
		return nil, nil, fmt.Errorf("the matrix has %d branches, and the limit is %d", count, maxBranches)
	}
	for _, entry := range entries {
		for _, model := range models {
			settings, err := tapeSettings(o.Options, entry)
			if err != nil {
				return nil, nil, err
			}
			if settings.Tape.Live, err = tape.NewLive(model); err != nil {
				return nil, nil, err
			}
			settings.Tape.ForkAt, settings.RunID = o.At, fmt.Sprintf("%s_%d", id, len(all)+1)
			branches, all = append(branches, suite.Branch{Model: model, Entry: entry, RunID: settings.RunID}), append(all, settings)
		}
	}
	return branches, all, nil
}

func checkForkStep(recording *benchmark.Sealed, at int) error {
	if last := suite.LastForkStep(recording.Recording); at < 0 || at > last {
		return fmt.Errorf("the step is %d, and %s can be forked at 0 to %d; `benchcol recordings show %[2]s` numbers its steps", at, recording.ID, last)
	}
	return nil
}

func runBranch(ctx context.Context, db runner.Spans, settings runner.Settings, recording *benchmark.Sealed, branch *suite.Branch) error {
	result, err := project.RunOne(ctx, settings, db, recording, 0)
	if err != nil {
		return err
	}
	result.Replay.Model, result.Replay.Entry, result.Replay.RunID = branch.Model, branch.Entry, branch.RunID
	*branch = result.Replay
	if branch.Judge(nil); result.LiveFailed {
		branch.Outcome = suite.Aborted // whatever came before, the question went unanswered
	}
	return nil
}
