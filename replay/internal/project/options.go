package project

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/cases/source"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/replay/internal/runner"
)

const (
	defaultConcurrency = 4
	maxConcurrency     = 256
	maxRepeats         = 1000
)

// Options are replay.Options, field for field.
type Options struct {
	Root, Out, Store, AppURL, CollectorConfig string
	CaseTimeout, StartTimeout                 time.Duration
}

// Sources says where the pinned recordings may be.
func (o Options) Sources() source.Settings {
	root := cmp.Or(o.Root, ".")
	return source.Settings{Root: root, Store: cmp.Or(o.Store, store.DefaultPath(root)), AppURL: api.AppURL(o.AppURL)}
}

// Settings are those of a new session. A nil manifest stands for the root's.
func (o Options) Settings(manifest *benchmark.Manifest) (_ runner.Settings, err error) {
	if o.CaseTimeout < 0 || o.StartTimeout < 0 {
		return runner.Settings{}, errors.New("a time-out cannot be negative")
	}
	sources := o.Sources()
	if manifest == nil {
		manifest, err = benchmark.LoadManifest(sources.Root)
	}
	return runner.Settings{
		Root:            sources.Root,
		Out:             o.Out,
		Store:           sources.Store,
		Manifest:        manifest,
		RunID:           runner.NewRunID(),
		Proof:           runner.NewProof(),
		CollectorConfig: o.CollectorConfig,
		CaseTimeout:     o.CaseTimeout,
		StartTimeout:    o.StartTimeout,
	}, err
}

// CheckLimits takes zero for the default of either.
func CheckLimits(repeats, concurrency int) error {
	if repeats < 0 || repeats > maxRepeats {
		return fmt.Errorf("repeats is %d, and must be from 1 to %d", repeats, maxRepeats)
	}
	if concurrency < 0 || concurrency > maxConcurrency {
		return fmt.Errorf("concurrency is %d, and must be from 1 to %d", concurrency, maxConcurrency)
	}
	return nil
}

// Workers gives the concurrency that was asked for, or the default.
func Workers(asked int) int { return cmp.Or(asked, defaultConcurrency) }
