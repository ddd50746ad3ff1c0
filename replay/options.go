// Package replay runs recorded cases against an agent. It is what the benchcol
// commands call, for programs that want to do the same.
package replay

import (
	"cmp"
	"errors"
	"time"

	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/cases/source"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/replay/internal/runner"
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
	// processors then apply to the run's spans too.
	CollectorConfig string
	// CaseTimeout limits a turn, and each reset. The default is 10 minutes.
	CaseTimeout time.Duration
	// StartTimeout limits a worker's start. The default is CaseTimeout, but at
	// least 10 seconds and at most 2 minutes.
	StartTimeout time.Duration
}

// sources says where the pinned recordings may be.
func (o Options) sources() source.Settings {
	root := cmp.Or(o.Root, ".")
	return source.Settings{Root: root, Store: cmp.Or(o.Store, store.DefaultPath(root)), AppURL: api.AppURL(o.AppURL)}
}

func (o Options) settings(manifest *benchmark.Manifest) (runner.Settings, error) {
	if o.CaseTimeout < 0 || o.StartTimeout < 0 {
		return runner.Settings{}, errors.New("a time-out cannot be negative")
	}
	root := cmp.Or(o.Root, ".")
	var err error
	if manifest == nil {
		manifest, err = benchmark.LoadManifest(root)
	}
	return runner.Settings{
		Root:            root,
		Out:             o.Out,
		Store:           cmp.Or(o.Store, store.DefaultPath(root)),
		Manifest:        manifest,
		RunID:           runner.NewRunID(),
		CollectorConfig: o.CollectorConfig,
		CaseTimeout:     o.CaseTimeout,
		StartTimeout:    o.StartTimeout,
	}, err
}
