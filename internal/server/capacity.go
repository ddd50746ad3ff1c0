package server

import (
	"context"
	"errors"
	"net/http"

	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/base/room"
)

// capacity bounds memory in two steps. A body's size is known only once it is
// decompressed, and working on it takes many times that.
type capacity struct {
	bodies room.Room // that are held
	bytes  room.Room // of those that are worked on
}

func newCapacity(bodies, bytes int) capacity {
	return capacity{room.New(bodies), room.New(bytes)}
}

// withBody reads a request's body, and calls work once there is room for it.
func (c capacity) withBody(r *http.Request, work func(body []byte) error) error {
	return holding(r.Context(), c.bodies, 1, func() error {
		body, err := readBody(r, api.MaxBodyBytes)
		if err != nil {
			return err
		}
		return holding(r.Context(), c.bytes, len(body), func() error { return work(body) })
	})
}

func holding(ctx context.Context, space room.Room, amount int, work func() error) error {
	err := space.Hold(ctx, amount, work)
	if errors.Is(err, room.ErrBusy) {
		return fail(http.StatusServiceUnavailable, "%v", err)
	}
	return err
}
