package replay

import (
	"context"

	"github.com/benchcol/benchcol/internal/format/suite"
	"github.com/benchcol/benchcol/replay/internal/offline"
	"github.com/benchcol/benchcol/replay/internal/project"
)

// ForkOptions say where to leave a recording, and with what.
type ForkOptions struct {
	Options
	// Recording is an id in the store, and At indexes its steps, from 0.
	Recording string
	At        int
	// Each model is tried with each entry, in the form of Suite.Entry. None, or
	// an empty one, means the agent's own.
	Models  []string
	Entries []string
}

// ForkResult has a branch for each model and entry.
type ForkResult = suite.Fork

// Fork replays a recording up to a step. From there the model is the live one,
// found through this process's environment, and tools are answered as in Run.
// It stores the result, and each branch's spans.
func Fork(ctx context.Context, options ForkOptions) (*ForkResult, error) {
	return offline.Fork(ctx, offline.ForkRequest{
		Options: project.Options(options.Options), Recording: options.Recording, At: options.At, Models: options.Models, Entries: options.Entries,
	})
}
