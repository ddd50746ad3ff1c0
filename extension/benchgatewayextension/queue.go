package benchgatewayextension

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"go.opentelemetry.io/collector/extension/xextension/storage"
	"go.uber.org/zap"
)

const (
	// A queue that was full is ready again at this share of what it held.
	readyShare = 0.9

	// releaseAfter is how many bytes are written and read between calls of releaseMapping.
	releaseAfter = 16 << 20

	probeKey = "probe"
)

// queue is the storage of one signal's persistent queue. The collector calls
// Batch with the new position and one item's operation.
type queue struct {
	storage.Client
	signal  string
	headers []string
	logger  *zap.Logger
	moved   atomic.Int64

	mu       sync.Mutex
	capacity uint64 // 0 if it is not in bytes
	bytes    uint64 // of the requests that it holds
	fullAt   uint64 // bytes when it last refused one, or 0 if it has had room since
	// unwritten is the size of the item that the disk refused, or 0 if it has taken as much since.
	unwritten int
	// undeleted are deletions that the disk refused. The collector forgets them.
	undeleted []*storage.Operation
}

func (q *queue) resume(ctx context.Context, capacity int64) error {
	stored, err := q.Get(ctx, positionKey)
	if err != nil {
		return err
	}
	at, err := parsePosition(stored)
	if err != nil {
		return err
	}
	q.bytes, q.capacity = at.bytes, uint64(max(0, capacity))
	if capacity > 0 && float64(q.bytes) > readyShare*float64(capacity) {
		q.fullAt = min(q.bytes, uint64(capacity))
	}
	defer releaseMapping(ctx, q.Client)
	return at.rewind(ctx, q.Client)
}

func (q *queue) Batch(ctx context.Context, ops ...*storage.Operation) (err error) {
	item := ops[len(ops)-1]
	switch {
	case ops[0].Key != positionKey:
		return q.deleteNowOrLater(ctx, ops)
	case item.Key != positionKey && item.Type == storage.Set:
		err = q.put(ctx, ops, item)
	case item.Key != positionKey && item.Type == storage.Get:
		err = q.take(ctx, ops, item)
	default:
		err = q.Client.Batch(ctx, ops...)
	}
	if err != nil {
		return err
	}
	if q.moved.Add(int64(len(item.Value))) > releaseAfter {
		q.moved.Store(0)
		releaseMapping(ctx, q.Client)
	}
	if at, err := parsePosition(ops[0].Value); err == nil {
		q.resized(at.bytes)
	}
	q.retryDeletion(ctx)
	return nil
}

// Even a deletion needs a little room on the disk.
func (q *queue) deleteNowOrLater(ctx context.Context, ops []*storage.Operation) error {
	err := q.Client.Batch(ctx, ops...)
	if err != nil && len(ops) == 1 && ops[0].Type == storage.Delete {
		q.mu.Lock()
		defer q.mu.Unlock()
		q.undeleted = append(q.undeleted, ops[0])
	}
	return err
}

func (q *queue) retryDeletion(ctx context.Context) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.undeleted) > 0 && q.Client.Batch(ctx, q.undeleted[0]) == nil {
		q.undeleted = q.undeleted[1:]
	}
}

func (q *queue) put(ctx context.Context, ops []*storage.Operation, item *storage.Operation) (err error) {
	if item.Value, err = senderFilters[q.signal](item.Value, q.headers); err != nil {
		return err
	}
	if err = q.Client.Batch(ctx, ops...); err != nil {
		q.mu.Lock()
		defer q.mu.Unlock()
		q.unwritten = len(item.Value)
	}
	return err
}

// take reads an item even when the position cannot be written, since the
// collector deletes an item that it fails to take.
func (q *queue) take(ctx context.Context, ops []*storage.Operation, item *storage.Operation) error {
	if q.Client.Batch(ctx, ops...) != nil {
		if err := q.Client.Batch(ctx, item); err != nil {
			q.logger.Error("A queued request cannot be read, and is lost", zap.String("signal", q.signal), zap.Error(err))
			return err
		}
	}
	if len(item.Value) == 0 {
		return errors.New("the item's write had failed") // the collector would send an empty request
	}
	return nil
}

func (q *queue) resized(bytes uint64) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.bytes = bytes
	if float64(bytes) <= readyShare*float64(q.fullAt) {
		q.fullAt = 0
	}
}

// refused notes that a request did not fit. A queue that is mostly empty stays
// ready: that request is too large for it, and others are not.
func (q *queue) refused() {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.bytes >= q.capacity/4 {
		q.fullAt = q.bytes
	}
}

func (q *queue) roomy() error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.fullAt > 0 {
		return fmt.Errorf("the queue of %s is full, at %d bytes", q.signal, q.bytes)
	}
	return nil
}

// writable tries again the size of a write that failed. Nothing else would: a
// gateway that is not ready is sent nothing.
func (q *queue) writable(ctx context.Context) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.unwritten == 0 {
		return nil
	}
	if err := errors.Join(q.Set(ctx, probeKey, make([]byte, q.unwritten)), q.Delete(ctx, probeKey)); err != nil {
		return fmt.Errorf("the queue of %s cannot be written: %w", q.signal, err)
	}
	q.unwritten = 0
	return nil
}
