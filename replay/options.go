// Package replay runs recorded cases against an agent. It is what the benchcol
// commands call, for programs that want to do the same.
package replay

import (
	"time"

	"github.com/benchcol/benchcol/internal/cases/source"
	"github.com/benchcol/benchcol/replay/internal/project"
)

// Options are the settings that every way of running cases takes. The zero
// value runs in the current folder.
type Options struct {
	// Root is the repository root, where the manifest is and workers start.
	Root string
	// Out is where workers' logs go. The default is Root/.otis-bench.
	Out string
	// Store is where spans go. The default is Root/.otis-bench/bench.db.
	Store string
	// AppURL is the team server, which is asked for recordings first. The default
	// is $OTIS_APP_URL, and with neither there is no server.
	AppURL string
	// CollectorConfig is a collector's YAML file, whose settings for the bench
	// processors then apply to the run's spans, logs and artifact. The default is
	// $BENCHCOL_COLLECTOR_CONFIG, or otis-benchmark.collector.yaml in Root.
	CollectorConfig string
	// CaseTimeout limits a turn, and each reset. The default is 10 minutes.
	CaseTimeout time.Duration
	// StartTimeout limits a worker's start. The default is CaseTimeout, but at
	// least 10 seconds and at most 2 minutes.
	StartTimeout time.Duration
}

// RemoteOptions switch on the remote tier, which is tried before a read misses.
// A run with a remote answer is not frozen, and is never admitted as a baseline.
type RemoteOptions struct {
	// Enabled answers a read from another recording that made exactly the same one.
	Enabled bool
	// Model implies Enabled. Where no recording has the read, the model of this
	// name invents a result in the tool's shape. It is reached through the
	// OpenAI-compatible BENCHCOL_MODEL_URL, with BENCHCOL_MODEL_KEY.
	Model string
}

func (o Options) sources() source.Settings { return project.Options(o).Sources() }
