package project

import (
	"context"
	"fmt"

	"github.com/benchcol/benchcol/internal/base/llm"
	"github.com/benchcol/benchcol/internal/cases/source"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/world/remote"
)

// Remote is replay.RemoteOptions, field for field.
type Remote struct {
	Enabled bool
	Model   string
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
	lockfile *benchmark.Lockfile, db source.Library,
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
	return corpus, version.EachKnown(ctx, db, corpus.Add)
}
