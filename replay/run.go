package replay

import (
	"context"

	"github.com/benchcol/benchcol/replay/internal/project"
)

// RunOptions choose what Run executes.
type RunOptions struct {
	Options
	// Cases limits the run to these ids. Empty means the whole version.
	Cases []string
	// Smoke limits the run to the smoke subset, unless Cases is set.
	Smoke bool
	// Repeats is how often each case runs. The default is 1.
	Repeats int
	// Concurrency is the number of workers. The default is 4, and a manifest
	// with stores always has one.
	Concurrency int
	// Baseline is the id of an earlier run in the store, which this one's report
	// is compared with.
	Baseline string
	// Remote is off by default.
	Remote RemoteOptions
	// Progress is called at the start and after each case run, never concurrently.
	Progress func(done, total int)
	// Warn is told of a recorded write that the agent has not wrapped, before a
	// case with it runs. It is never called concurrently with itself.
	Warn func(text string)
}

// Run executes the version that the lockfile in Root pins, and stores its spans
// and its verdict for `benchcol report`. Failing cases are no error. A run that had
// begun when it was stopped returns its id as well as the error.
func Run(ctx context.Context, options RunOptions) (runID string, err error) {
	return project.Run(ctx, project.Options(options.Options), project.Request{
		Cases: options.Cases, Smoke: options.Smoke, Repeats: options.Repeats, Concurrency: options.Concurrency,
		Baseline: options.Baseline, Remote: project.Remote(options.Remote), Progress: options.Progress, Warn: options.Warn,
	})
}
