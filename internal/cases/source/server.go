package source

import (
	"context"
	"errors"
	"os"

	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
)

// serverSource is the URL of a team server.
type serverSource string

func (serverSource) String() string { return "the team server" }

func (s serverSource) Fetch(ctx context.Context, _ *benchmark.Lockfile, cases []benchmark.Case) (Found, error) {
	client, err := api.NewClient(string(s), os.Getenv)
	if err != nil {
		return Found{}, err
	}
	defer client.Close()
	ids := make([]string, len(cases))
	for i, pinned := range cases {
		ids[i] = pinned.ID
	}
	found := Found{Recordings: Recordings{}}
	err = client.EachRecording(ctx, ids, func(id string, recording *benchmark.Sealed, err error) error {
		switch {
		case errors.Is(err, store.ErrErased):
			found.Retired = append(found.Retired, id)
		case err == nil:
			found.Recordings.Put(id, recording)
		case !errors.Is(err, store.ErrNotFound):
			return err
		}
		return nil
	})
	return found, err
}
