package benchgatewayextension

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/extension/extensioncapabilities"
	"go.opentelemetry.io/collector/extension/extensionmiddleware"
	"go.opentelemetry.io/collector/extension/xextension/storage"
	"google.golang.org/grpc"
)

var (
	_ storage.Extension                           = (*gateway)(nil)
	_ extensionmiddleware.HTTPServer              = (*gateway)(nil)
	_ extensionmiddleware.GRPCServer              = (*gateway)(nil)
	_ extensionmiddleware.HTTPClient              = (*gateway)(nil)
	_ extensioncapabilities.Dependent             = (*gateway)(nil)
	_ extensioncapabilities.PipelineWatcher       = (*gateway)(nil)
	_ extensioncapabilities.ConfigSnapshotWatcher = (*gateway)(nil)
)

type gateway struct {
	id        component.ID
	telemetry component.TelemetrySettings
	config    *Config

	disk          storage.Extension
	admission     *admission
	signals       *signalSupport
	capacities    map[string]int64 // in bytes, by exporter
	health        *http.Server
	isRunning     atomic.Bool
	restoreMemory func()

	mu     sync.Mutex
	queues []*queue
}

func (g *gateway) Dependencies() []component.ID { return []component.ID{g.config.Storage} }

func (g *gateway) Start(ctx context.Context, host component.Host) error {
	var ok bool
	if g.disk, ok = host.GetExtensions()[g.config.Storage].(storage.Extension); !ok {
		return fmt.Errorf("storage: %s is not a storage extension", g.config.Storage)
	}
	g.admission = newAdmission(g.config.MaxInFlightMiB<<20, g.queuesOf)
	g.signals = &signalSupport{missing: map[route]bool{}}
	// memory_limiter counts garbage too, and refuses from 80%: collect before that.
	if g.config.MemoryMiB > 0 && os.Getenv("GOMEMLIMIT") == "" {
		before := debug.SetMemoryLimit(int64(g.config.MemoryMiB) << 20 * 6 / 10)
		g.restoreMemory = func() { debug.SetMemoryLimit(before) }
	}
	return g.serveHealth(ctx, host)
}

func (g *gateway) Shutdown(context.Context) error {
	if g.restoreMemory != nil {
		g.restoreMemory()
	}
	if g.health == nil {
		return nil
	}
	return g.health.Close()
}

func (g *gateway) Ready() error {
	g.isRunning.Store(true)
	return nil
}

func (g *gateway) NotReady() error {
	g.isRunning.Store(false)
	return nil
}

// GetClient is called by an exporter's queue, once for each signal.
func (g *gateway) GetClient(ctx context.Context, kind component.Kind, id component.ID, signal string) (storage.Client, error) {
	if _, ok := senderFilters[signal]; !ok || kind != component.KindExporter {
		return nil, fmt.Errorf("%s holds only exporters' queues of traces, logs and metrics", g.id)
	}
	disk, err := g.disk.GetClient(ctx, kind, id, signal)
	if err != nil {
		return nil, fmt.Errorf("open the queue of %s in %s, whose directory must be writable and used by no other gateway: %w", signal, g.config.Storage, err)
	}
	q := &queue{Client: disk, signal: signal, headers: g.config.ForwardHeaders, logger: g.telemetry.Logger}
	if err := q.resume(ctx, g.capacities[id.String()]); err != nil {
		_ = disk.Close(ctx) // the first error is the one to show
		return nil, fmt.Errorf("resume the queue of %s in %s: %w", signal, g.config.Storage, err)
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.queues = append(g.queues, q)
	return q, nil
}

func (g *gateway) allQueues() []*queue {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Clone(g.queues)
}

// queuesOf takes the path or gRPC method that a request was sent to.
func (g *gateway) queuesOf(path string) []*queue {
	signal := signalOf(path)
	return slices.DeleteFunc(g.allQueues(), func(q *queue) bool { return q.signal != signal })
}

func (g *gateway) GetHTTPHandler(context.Context) (extensionmiddleware.WrapHTTPHandlerFunc, error) {
	return func(_ context.Context, receiver http.Handler) (http.Handler, error) {
		return g.admission.guardHTTP(receiver), nil
	}, nil
}

func (g *gateway) GetGRPCServerOptions(context.Context) ([]grpc.ServerOption, error) {
	return g.admission.grpcOptions(), nil
}

func (g *gateway) GetHTTPRoundTripper(context.Context) (extensionmiddleware.WrapHTTPRoundTripperFunc, error) {
	return func(_ context.Context, next http.RoundTripper) (http.RoundTripper, error) {
		return &delivery{next: next, config: g.config, signals: g.signals}, nil
	}, nil
}
