// Package pipeline chains the collector's own components inside the runner:
// bench_stamp, bench_observe, bench_redact and bench_store.
package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/config/configopaque"
	"go.opentelemetry.io/collector/config/configoptional"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/exporter"
	"go.opentelemetry.io/collector/exporter/exporterhelper"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/collector/processor"
	metricnoop "go.opentelemetry.io/otel/metric/noop"
	tracenoop "go.opentelemetry.io/otel/trace/noop"
	"go.uber.org/zap"

	"github.com/benchcol/benchcol/exporter/benchstoreexporter"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/privacy/policy"
	"github.com/benchcol/benchcol/processor/benchobserveprocessor"
	"github.com/benchcol/benchcol/processor/benchredactprocessor"
	"github.com/benchcol/benchcol/processor/benchstampprocessor"
)

// Settings configure a Pipeline.
type Settings struct {
	Store string
	// Config has the user's settings for the processors.
	Config policy.File
	// OnLoss is told of telemetry that did not reach the store.
	OnLoss func(error)
}

// Pipeline is synchronous: what it has accepted is in the store.
type Pipeline struct {
	traces  consumer.Traces
	logs    consumer.Logs
	onLoss  func(error)
	started []component.Component // from the exporters backwards
}

// Start builds the pipeline. The caller must Shutdown it.
func Start(ctx context.Context, settings Settings) (*Pipeline, error) {
	p := &Pipeline{onLoss: settings.OnLoss}
	if err := p.build(ctx, settings); err != nil {
		return nil, errors.Join(err, p.Shutdown(ctx))
	}
	return p, nil
}

func (p *Pipeline) build(ctx context.Context, settings Settings) error {
	if err := p.addStore(ctx, settings.Store); err != nil {
		return err
	}
	chain := []processor.Factory{benchstampprocessor.NewFactory(), benchobserveprocessor.NewFactory(), benchredactprocessor.NewFactory()}
	for _, factory := range slices.Backward(chain) {
		config := factory.CreateDefaultConfig()
		if err := settings.Config.Decode(factory.Type().String(), config); err != nil {
			return err
		}
		// The file may be a gateway's that is still on trial, and a run always redacts.
		if redaction, ok := config.(*benchredactprocessor.Config); ok {
			redaction.Audit = false
		}
		if err := p.prepend(ctx, factory, config); err != nil {
			return fmt.Errorf("%s: %w", factory.Type(), err)
		}
	}
	return nil
}

func (p *Pipeline) addStore(ctx context.Context, location string) error {
	factory := benchstoreexporter.NewFactory()
	config := factory.CreateDefaultConfig().(*benchstoreexporter.Config)
	config.Store = configopaque.String(location)
	// The store waits out a lock by itself, and any other failure ends the run.
	config.Queue = configoptional.None[exporterhelper.QueueBatchConfig]()
	config.Retry.Enabled = false

	settings := exporter.Settings{ID: component.NewID(factory.Type()), TelemetrySettings: silent()}
	traces, err := factory.CreateTraces(ctx, settings, config)
	if err != nil {
		return err
	}
	logs, err := factory.CreateLogs(ctx, settings, config)
	if err != nil {
		return err
	}
	p.traces, p.logs = traces, logs
	return p.start(ctx, traces, logs)
}

func (p *Pipeline) prepend(ctx context.Context, factory processor.Factory, config component.Config) error {
	settings := processor.Settings{ID: component.NewID(factory.Type()), TelemetrySettings: silent()}
	traces, err := factory.CreateTraces(ctx, settings, config, p.traces)
	if err != nil {
		return err
	}
	logs, err := factory.CreateLogs(ctx, settings, config, p.logs)
	if err != nil {
		return err
	}
	p.traces, p.logs = traces, logs
	return p.start(ctx, traces, logs)
}

func (p *Pipeline) start(ctx context.Context, components ...component.Component) error {
	for _, c := range components {
		p.started = append(p.started, c)
		if err := c.Start(ctx, bareHost{}); err != nil {
			return err
		}
	}
	return nil
}

// ConsumeTraces stores a sender's spans. Like ConsumeLogs it goes on if the
// sender hangs up, since what a dying worker sent is evidence too.
func (p *Pipeline) ConsumeTraces(ctx context.Context, sender benchspan.Sender, traces ptrace.Traces) error {
	return p.watch(p.traces.ConsumeTraces(benchspan.WithSender(context.WithoutCancel(ctx), sender), traces))
}

// ConsumeLogs stores a sender's log records.
func (p *Pipeline) ConsumeLogs(ctx context.Context, sender benchspan.Sender, logs plog.Logs) error {
	return p.watch(p.logs.ConsumeLogs(benchspan.WithSender(context.WithoutCancel(ctx), sender), logs))
}

func (p *Pipeline) watch(err error) error {
	if err != nil {
		p.onLoss(fmt.Errorf("spans were lost: %w", err))
	}
	return err
}

// Shutdown stops the components, upstream first. Receivers must be stopped before it.
func (p *Pipeline) Shutdown(ctx context.Context) error {
	var errs []error
	for _, c := range slices.Backward(p.started) {
		errs = append(errs, c.Shutdown(ctx))
	}
	return errors.Join(errs...)
}

// silent keeps the components off the terminal and away from otel's globals.
func silent() component.TelemetrySettings {
	return component.TelemetrySettings{
		Logger:         zap.NewNop(),
		TracerProvider: tracenoop.NewTracerProvider(),
		MeterProvider:  metricnoop.NewMeterProvider(),
		Resource:       pcommon.NewResource(),
	}
}

type bareHost struct{}

func (bareHost) GetExtensions() map[component.ID]component.Component { return nil }
