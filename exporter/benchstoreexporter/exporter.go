package benchstoreexporter

import (
	"context"
	"sync"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/consumer/consumererror"
	"go.opentelemetry.io/collector/exporter"
	"go.opentelemetry.io/collector/exporter/exporterhelper"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/exporter/benchstoreexporter/internal/metadata"
	"github.com/benchcol/benchcol/internal/store"
)

// writer commits all of a write or none. What it has already, it leaves as it is.
type writer interface {
	WriteTraces(context.Context, ptrace.Traces) (store.Written, error)
	WriteLogs(context.Context, plog.Logs) (store.Written, error)
	Close() error
}

type storeExporter struct {
	config    *Config
	telemetry *metadata.TelemetryBuilder

	opening sync.Mutex
	store   writer
}

func newStoreExporter(set exporter.Settings, config *Config) (*storeExporter, error) {
	telemetry, err := metadata.NewTelemetryBuilder(set.TelemetrySettings)
	if err != nil {
		return nil, err
	}
	return &storeExporter{config: config, telemetry: telemetry}, nil
}

func (e *storeExporter) options() []exporterhelper.Option {
	return []exporterhelper.Option{
		exporterhelper.WithStart(e.start),
		exporterhelper.WithShutdown(e.shutdown),
		exporterhelper.WithTimeout(e.config.Timeout),
		exporterhelper.WithRetry(e.config.Retry),
		exporterhelper.WithQueue(e.config.Queue),
	}
}

func (e *storeExporter) start(ctx context.Context, _ component.Host) error {
	if e.config.Lazy {
		return nil
	}
	return e.open(ctx)
}

// open does nothing once it has succeeded.
func (e *storeExporter) open(ctx context.Context) error {
	e.opening.Lock()
	defer e.opening.Unlock()
	if e.store != nil {
		return nil
	}
	opened, err := store.Open(ctx, string(e.config.Store))
	if err == nil {
		e.store = opened
	}
	return err
}

// shutdown runs after the helper has drained its queue.
func (e *storeExporter) shutdown(context.Context) error {
	e.telemetry.Shutdown()
	if e.store == nil {
		return nil
	}
	return e.store.Close()
}

func (e *storeExporter) pushTraces(ctx context.Context, traces ptrace.Traces) error {
	if err := e.open(ctx); err != nil {
		return err
	}
	written, err := e.store.WriteTraces(ctx, traces)
	return e.settle(ctx, written, err)
}

func (e *storeExporter) pushLogs(ctx context.Context, logs plog.Logs) error {
	if err := e.open(ctx); err != nil {
		return err
	}
	written, err := e.store.WriteLogs(ctx, logs)
	return e.settle(ctx, written, err)
}

// settle counts a write, or decides whether its failure is retried.
func (e *storeExporter) settle(ctx context.Context, written store.Written, err error) error {
	if store.IsPermanent(err) {
		return consumererror.NewPermanent(err)
	}
	if err != nil {
		return err
	}
	e.telemetry.ExporterBenchStoreStoredItems.Add(ctx, int64(written.Stored))
	e.telemetry.ExporterBenchStoreDuplicateItems.Add(ctx, int64(written.Duplicates))
	e.telemetry.ExporterBenchStoreChunkSize.Add(ctx, int64(written.ChunkBytes))
	return nil
}
