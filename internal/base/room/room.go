// Package room bounds how much work a server has in hand at once.
package room

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/semaphore"
)

// A burst waits this long for room, and is then told to come back.
const maxWait = 5 * time.Second

// ErrBusy means that no room came free in time.
var ErrBusy = errors.New("the server is at its limit of requests in flight")

// Room is a number of requests or of bytes, given out in the order of asking.
type Room struct {
	size int
	free *semaphore.Weighted
}

// New makes a room that is all free.
func New(size int) Room { return Room{size, semaphore.NewWeighted(int64(size))} }

// Hold runs work once there is room for amount. What is larger than the whole
// room has it alone.
func (r Room) Hold(ctx context.Context, amount int, work func() error) error {
	ctx, cancel := context.WithTimeout(ctx, maxWait)
	defer cancel()
	held := int64(min(amount, r.size))
	if r.free.Acquire(ctx, held) != nil {
		return ErrBusy
	}
	defer r.free.Release(held)
	return work()
}
