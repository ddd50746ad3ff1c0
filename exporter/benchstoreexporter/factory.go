//go:generate mdatagen metadata.yaml

// Package benchstoreexporter writes spans and log records to a benchcol store.
package benchstoreexporter

import (
	"context"
	"time"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/config/configopaque"
	"go.opentelemetry.io/collector/config/configretry"
	"go.opentelemetry.io/collector/exporter"
	"go.opentelemetry.io/collector/exporter/exporterhelper"

	"github.com/benchcol/benchcol/exporter/benchstoreexporter/internal/metadata"
	"github.com/benchcol/benchcol/internal/store"
)

// NewFactory returns the factory of the bench_store exporter.
func NewFactory() exporter.Factory {
	return exporter.NewFactory(metadata.Type, createDefaultConfig,
		exporter.WithTraces(createTraces, metadata.TracesStability),
		exporter.WithLogs(createLogs, metadata.LogsStability))
}

func createDefaultConfig() component.Config {
	// The sender waits for the commit, so retries must end while it still
	// listens: the SDKs give up after ten seconds.
	retry := configretry.NewDefaultBackOffConfig()
	retry.InitialInterval = 200 * time.Millisecond
	retry.MaxInterval = 2 * time.Second
	retry.MaxElapsedTime = 5 * time.Second

	return &Config{
		Store:   configopaque.String(store.DefaultPath("")),
		Timeout: exporterhelper.TimeoutConfig{Timeout: 30 * time.Second},
		Queue:   metadata.NewDefaultSendingQueueConfig(),
		Retry:   retry,
	}
}

func createTraces(ctx context.Context, set exporter.Settings, cfg component.Config) (exporter.Traces, error) {
	e, err := newStoreExporter(set, cfg.(*Config))
	if err != nil {
		return nil, err
	}
	return exporterhelper.NewTraces(ctx, set, cfg, e.pushTraces, e.options()...)
}

func createLogs(ctx context.Context, set exporter.Settings, cfg component.Config) (exporter.Logs, error) {
	e, err := newStoreExporter(set, cfg.(*Config))
	if err != nil {
		return nil, err
	}
	return exporterhelper.NewLogs(ctx, set, cfg, e.pushLogs, e.options()...)
}
