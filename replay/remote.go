package replay

import (
	"context"
	"fmt"

	"github.com/benchcol/benchcol/internal/base/llm"
	"github.com/benchcol/benchcol/internal/cases/source"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/world/remote"
)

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

func (o RemoteOptions) model() (remote.Model, error) {
	if o.Model == "" {
		return nil, nil
	}
	client, err := llm.FromEnv()
	if err != nil {
		return nil, fmt.Errorf("the remote tier's model needs an endpoint: %w", err)
	}
	return func(ctx context.Context, system, user string) (string, error) {
		return client.Ask(ctx, o.Model, system, user)
	}, nil
}

// corpus reads the whole version and the whole store. It is nil if the tier is off.
func (o RemoteOptions) corpus(ctx context.Context, manifest *benchmark.Manifest, sources source.Settings,
	lockfile *benchmark.Lockfile, db *store.Store,
) (*remote.Corpus, error) {
	if !o.Enabled && o.Model == "" {
		return nil, nil
	}
	model, err := o.model()
	if err != nil {
		return nil, err
	}
	corpus := remote.NewCorpus(manifest, model)
	version, err := source.Load(ctx, sources, lockfile, lockfile.Cases)
	if err != nil {
		return nil, err
	}
	stored, err := db.Recordings(ctx, benchmark.Labels{})
	if err != nil {
		return nil, err
	}
	for _, info := range stored {
		recording, err := db.Recording(ctx, info.ID)
		if err == nil {
			err = corpus.Add(recording)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, pinned := range version.Cases {
		if err := corpus.Add(version.Recordings.Open(pinned.ID)); err != nil {
			return nil, err
		}
	}
	return corpus, nil
}
