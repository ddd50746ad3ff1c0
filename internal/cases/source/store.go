package source

import (
	"context"
	"errors"
	"strings"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
)

// storeSource is a store's location.
type storeSource string

func (s storeSource) String() string {
	if strings.Contains(string(s), "://") {
		return "the store" // a URL may hold a password
	}
	return "store " + string(s)
}

func (s storeSource) Fetch(ctx context.Context, _ *benchmark.Lockfile, cases []benchmark.Case) (_ Found, err error) {
	db, err := store.OpenExisting(ctx, string(s))
	if err != nil {
		return Found{}, err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	found := Found{Recordings: Recordings{}}
	for _, pinned := range cases {
		switch recording, err := db.Recording(ctx, pinned.ID); {
		case err == nil:
			found.Recordings.Put(pinned.ID, recording)
		case errors.Is(err, store.ErrErased):
			found.Retired = append(found.Retired, pinned.ID)
		case !errors.Is(err, store.ErrNotFound):
			return Found{}, err
		}
	}
	return found, nil
}
