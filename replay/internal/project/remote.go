package project

import (
	"context"
	"fmt"

	"github.com/benchcol/benchcol/internal/base/llm"
	"github.com/benchcol/benchcol/internal/cases/source"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/world/remote"
)

// Remote is replay.RemoteOptions, field for field.
type Remote struct {
	Enabled bool
	Model   string
}

type library interface {
	Recordings(ctx context.Context, selector benchmark.Labels) ([]store.RecordingInfo, error)
	Recording(ctx context.Context, id string) (*benchmark.Sealed, error)
}

func (o Remote) model() (remote.Model, error) {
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
func (o Remote) corpus(ctx context.Context, manifest *benchmark.Manifest, sources source.Settings,
	lockfile *benchmark.Lockfile, db library,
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
