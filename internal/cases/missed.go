package cases

import (
	"context"
	"errors"
	"io/fs"

	"github.com/benchcol/benchcol/internal/cases/misses"
	"github.com/benchcol/benchcol/internal/cases/source"
	"github.com/benchcol/benchcol/internal/store"
)

// Misses looks for answers to a run's missed calls among the project's recordings.
func (p Project) Misses(ctx context.Context, runID string, calls []misses.Call) (*misses.List, error) {
	own, err := p.Policy(ctx)
	if err != nil {
		return nil, err
	}
	settings := misses.Settings{Settings: source.Settings{Root: p.Root, Store: p.StoreLocation(), AppURL: p.server()}, Policy: own}
	switch library, err := p.openLibrary(ctx, store.OpenExisting); {
	case err == nil:
		defer library.Close()
		settings.Library = library
	case !errors.Is(err, fs.ErrNotExist): // a fresh clone has only the bundle
		return nil, err
	}
	return misses.Find(ctx, settings, runID, calls)
}
