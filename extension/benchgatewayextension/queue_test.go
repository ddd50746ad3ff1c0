package benchgatewayextension

import (
	"context"
	"errors"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/open-telemetry/opentelemetry-collector-contrib/extension/storage/filestorage"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/config/configoptional"
	"go.opentelemetry.io/collector/config/configretry"
	"go.opentelemetry.io/collector/exporter"
	"go.opentelemetry.io/collector/exporter/exporterhelper"
	"go.opentelemetry.io/collector/exporter/exportertest"
	"go.opentelemetry.io/collector/extension/extensiontest"
	"go.opentelemetry.io/collector/extension/xextension/storage"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.uber.org/zap"
)

// disk is file_storage that fails every write after a number of them.
type disk struct {
	storage.Extension
	writesLeft atomic.Int64
}

func newDisk(t *testing.T) *disk {
	factory := filestorage.NewFactory()
	config := factory.CreateDefaultConfig().(*filestorage.Config)
	config.Directory = t.TempDir()
	files, err := factory.Create(t.Context(), extensiontest.NewNopSettings(factory.Type()), config)
	require.NoError(t, err)
	d := &disk{Extension: files.(storage.Extension)}
	d.writesLeft.Store(plenty)
	return d
}

const plenty = 1 << 30

func (d *disk) GetClient(ctx context.Context, kind component.Kind, id component.ID, name string) (storage.Client, error) {
	client, err := d.Extension.GetClient(ctx, kind, id, name)
	return failingClient{client, d}, err
}

type failingClient struct {
	storage.Client
	disk *disk
}

func (c failingClient) Batch(ctx context.Context, ops ...*storage.Operation) error {
	if ops[0].Type != storage.Get && c.disk.writesLeft.Add(-1) < 0 {
		return storage.ErrStorageFull
	}
	return c.Client.Batch(ctx, ops...)
}

type host map[component.ID]component.Component

func (h host) GetExtensions() map[component.ID]component.Component { return h }

// startQueue runs the collector's own persistent queue on a disk.
func startQueue(t *testing.T, d *disk, consumers int, push func(name string) error) (exporter.Traces, error) {
	g := &gateway{id: component.MustNewID("bench_gateway"), config: createDefaultConfig().(*Config), disk: d}
	g.telemetry.Logger = zap.NewNop()
	queue, retry := exporterhelper.NewDefaultQueueConfig(), configretry.NewDefaultBackOffConfig()
	queue.StorageID, queue.NumConsumers = &g.id, consumers
	set := exportertest.NewNopSettings(exportertest.NopType)
	set.ID = component.NewID(exportertest.NopType)
	started, err := exporterhelper.NewTraces(t.Context(), set, struct{}{}, func(_ context.Context, sent ptrace.Traces) error {
		return push(sent.ResourceSpans().At(0).ScopeSpans().At(0).Spans().At(0).Name())
	}, exporterhelper.WithQueue(configoptional.Some(queue)), exporterhelper.WithRetry(retry))
	require.NoError(t, err)
	return started, started.Start(t.Context(), host{g.id: g})
}

// leaveInFlight stops a queue of the spans 0 to 7, of which 1 and 3 were
// delivered, and 0, 2 and 4 were in flight.
func leaveInFlight(t *testing.T, d *disk) {
	stuck := make(chan struct{}, 8)
	queue, err := startQueue(t, d, 3, func(name string) error {
		if name == "1" || name == "3" {
			return nil
		}
		stuck <- struct{}{}
		return errors.New("the backend is away")
	})
	require.NoError(t, err)
	for i := range 8 {
		span := ptrace.NewTraces()
		span.ResourceSpans().AppendEmpty().ScopeSpans().AppendEmpty().Spans().AppendEmpty().SetName(strconv.Itoa(i))
		require.NoError(t, queue.ConsumeTraces(t.Context(), span))
	}
	for range 3 {
		<-stuck
	}
	require.NoError(t, queue.Shutdown(t.Context()))
}

// deliver returns the names of the spans up to the last, in the order that they were sent.
func deliver(t *testing.T, d *disk) (names string, err error) {
	done := make(chan struct{})
	queue, err := startQueue(t, d, 1, func(name string) error {
		if names += name; name == "7" {
			close(done)
		}
		return nil
	})
	if err == nil {
		select {
		case <-done:
		case <-time.After(time.Minute):
		}
	}
	require.NoError(t, queue.Shutdown(t.Context()))
	return names, err
}

func TestTheCollectorsQueueResumesInOrder(t *testing.T) {
	d := newDisk(t)
	leaveInFlight(t, d)
	names, err := deliver(t, d)
	require.NoError(t, err)
	assert.Equal(t, "024567", names)
}

func TestADiskThatFailsAtAnyPointOfARestartLosesNothing(t *testing.T) {
	for writes := range int64(6) {
		d := newDisk(t)
		leaveInFlight(t, d)
		d.writesLeft.Store(writes)
		names, err := deliver(t, d)
		if writes == 0 {
			require.ErrorContains(t, err, "resume the queue of traces")
			d.writesLeft.Store(plenty)
			names, err = deliver(t, d)
		}
		require.NoError(t, err)
		assert.Equal(t, "024567", names, "after %d writes", writes)
	}
}

// The collector would start an empty queue over the requests in the file.
func TestAPositionThatCannotBeReadStopsTheStart(t *testing.T) {
	d := newDisk(t)
	client, err := d.GetClient(t.Context(), component.KindExporter, component.NewID(exportertest.NopType), traces)
	require.NoError(t, err)
	require.NoError(t, errors.Join(client.Set(t.Context(), positionKey, []byte("\x09cut")), client.Close(t.Context())))
	_, err = deliver(t, d)
	assert.ErrorIs(t, err, errPosition)
}

func TestADeletionThatTheDiskRefusedIsMadeUpFor(t *testing.T) {
	d, ctx := newDisk(t), t.Context()
	client, err := d.GetClient(ctx, component.KindExporter, component.NewID(exportertest.NopType), traces)
	require.NoError(t, err)
	q := &queue{Client: client}
	defer q.Close(ctx)
	require.NoError(t, q.Set(ctx, "0", []byte("delivered")))

	d.writesLeft.Store(0)
	require.Error(t, q.Batch(ctx, storage.DeleteOperation("0")))
	d.writesLeft.Store(plenty)
	require.NoError(t, q.Batch(ctx, storage.SetOperation(positionKey, nil)))
	left, err := q.Get(ctx, "0")
	require.NoError(t, err)
	assert.Nil(t, left)
}
