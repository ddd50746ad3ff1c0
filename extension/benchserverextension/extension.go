package benchserverextension

import (
	"context"
	"net/http"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/extension/extensioncapabilities"
	"go.opentelemetry.io/collector/extension/extensionmiddleware"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"
	"go.uber.org/zap"
	"google.golang.org/grpc"

	"github.com/benchcol/benchcol/extension/benchserverextension/internal/metadata"
	"github.com/benchcol/benchcol/internal/server"
	"github.com/benchcol/benchcol/internal/show/viewer"
	"github.com/benchcol/benchcol/internal/store"
)

// It is a middleware and no authenticator, because the collector answers every
// error of an authenticator with 401. A sender would then drop its spans while
// the store that holds the keys restarts.
var (
	_ extensionmiddleware.HTTPServer              = (*serverExtension)(nil)
	_ extensionmiddleware.GRPCServer              = (*serverExtension)(nil)
	_ extensioncapabilities.PipelineWatcher       = (*serverExtension)(nil)
	_ extensioncapabilities.ConfigSnapshotWatcher = (*serverExtension)(nil)
)

type serverExtension struct {
	id      component.ID
	release string
	config  *Config
	logger  *zap.Logger
	metrics metrics

	db     *store.Store
	server *server.Server
}

func (e *serverExtension) Start(ctx context.Context, _ component.Host) error {
	app, err := e.config.GitHub.Get().loadApp()
	if err != nil {
		return err
	}
	if e.db, err = store.Open(ctx, string(e.config.Store)); err != nil {
		return err
	}
	e.server = server.New(e.db, server.Settings{
		NoAuth:           e.config.NoAuth,
		Link:             e.config.GitHub.Get().link(),
		App:              app,
		Workers:          e.config.Workers,
		Lease:            e.config.Lease,
		MaxInFlight:      e.config.MaxInFlight,
		MaxInFlightBytes: e.config.MaxInFlightMiB << 20,
		Viewer:           viewer.New(e.db, viewer.Settings{Release: e.release, Failed: e.logFailedPage}),
		Logger:           e.logger,
		Metrics:          e.metrics,
	})
	return nil
}

func (e *serverExtension) logFailedPage(err error) {
	e.logger.Warn("A page of the viewer failed", zap.Error(err))
}

// Shutdown runs after the receivers have answered their last requests.
func (e *serverExtension) Shutdown(context.Context) error {
	e.metrics.Shutdown()
	if e.server == nil {
		return nil
	}
	e.server.Close()
	return e.db.Close()
}

func (e *serverExtension) Ready() error {
	e.server.SetReady(true)
	return nil
}

// NotReady is also called when the collector gives up before starting the extension.
func (e *serverExtension) NotReady() error {
	if e.server != nil {
		e.server.SetReady(false)
	}
	return nil
}

func (e *serverExtension) GetHTTPHandler(context.Context) (extensionmiddleware.WrapHTTPHandlerFunc, error) {
	return func(_ context.Context, receiver http.Handler) (http.Handler, error) {
		return e.server.Handler(receiver), nil
	}, nil
}

func (e *serverExtension) GetGRPCServerOptions(context.Context) ([]grpc.ServerOption, error) {
	return []grpc.ServerOption{grpc.ChainUnaryInterceptor(e.server.GuardGRPC)}, nil
}

type metrics struct{ *metadata.TelemetryBuilder }

func (m metrics) Refused(ctx context.Context, status int) {
	m.ExtensionBenchServerRefusedRequests.Add(ctx, 1, metric.WithAttributes(attribute.Int("status", status)))
}

func (m metrics) TaskEnded(ctx context.Context, kind, outcome string) {
	m.ExtensionBenchServerTasks.Add(ctx, 1, metric.WithAttributes(attribute.String("kind", kind), attribute.String("outcome", outcome)))
}
