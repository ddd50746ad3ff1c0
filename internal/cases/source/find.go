package source

import (
	"context"
	"errors"
	"io/fs"
	"sync"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
)

// Find looks in the store, and then wherever the pinned version is
// kept: a fresh clone's store holds runs and no recordings.
func Find(ctx context.Context, stored benchmark.FindRecording, sources Settings) benchmark.FindRecording {
	pinned := sync.OnceValues(func() (*Version, error) {
		lockfile, err := benchmark.LoadLockfile(sources.Root)
		if err != nil {
			return nil, err
		}
		return Load(ctx, sources, lockfile, lockfile.Cases)
	})
	return func(ctx context.Context, caseID string) (*benchmark.Sealed, error) {
		recording, missing := stored(ctx, caseID)
		if !errors.Is(missing, store.ErrNotFound) || errors.Is(missing, store.ErrErased) {
			return recording, missing
		}
		switch version, err := pinned(); {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return nil, err
		case version.Recordings.Has(caseID):
			return version.Recordings.Open(caseID), nil
		}
		return nil, missing
	}
}
