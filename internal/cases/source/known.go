package source

import (
	"context"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
)

// Library is a store's or a team server's recordings.
type Library interface {
	// Recordings lists, oldest first, those that have every label of selector.
	Recordings(ctx context.Context, selector benchmark.Labels) ([]store.RecordingInfo, error)
	Recording(ctx context.Context, id string) (*benchmark.Sealed, error)
}

// EachKnown visits the recordings of a library, which may be nil, and then the version's.
func (v *Version) EachKnown(ctx context.Context, library Library, visit func(*benchmark.Sealed) error) error {
	if library != nil {
		stored, err := library.Recordings(ctx, benchmark.Labels{})
		if err != nil {
			return err
		}
		for _, info := range stored {
			recording, err := library.Recording(ctx, info.ID)
			if err == nil {
				err = visit(recording)
			}
			if err != nil {
				return err
			}
		}
	}
	for _, pinned := range v.Cases {
		if err := visit(v.Recordings.Open(pinned.ID)); err != nil {
			return err
		}
	}
	return nil
}
