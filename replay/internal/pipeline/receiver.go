package pipeline

import (
	"context"
	"errors"
	"fmt"
	"net"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/confmap"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/pmetric"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/collector/receiver"
	"go.opentelemetry.io/collector/receiver/otlpreceiver"

	"github.com/benchcol/benchcol/internal/format/benchspan"
)

const (
	// A batch of spans that each hold a long history outgrows the stock 20 MiB.
	maxRequestBytes = 256 << 20
	listenAttempts  = 5
)

// Receiver is a stock OTLP/HTTP receiver for one worker.
type Receiver struct {
	component.Component
	URL string
}

// Listen starts a receiver on loopback whose requests count as sender's.
func (p *Pipeline) Listen(ctx context.Context, sender benchspan.Sender) (*Receiver, error) {
	// The receiver takes an address and does not say what it bound, so a free
	// port is found first. Someone else may take it in between.
	var err error
	for range listenAttempts {
		var probe net.Listener
		if probe, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
			break
		}
		_ = probe.Close()
		var started component.Component
		if started, err = p.startReceiver(ctx, probe.Addr().String(), sender); err == nil {
			return &Receiver{Component: started, URL: "http://" + probe.Addr().String()}, nil
		}
	}
	return nil, fmt.Errorf("start a worker's OTLP receiver: %w", err)
}

func (p *Pipeline) startReceiver(ctx context.Context, address string, sender benchspan.Sender) (component.Component, error) {
	factory := otlpreceiver.NewFactory()
	config := factory.CreateDefaultConfig()
	err := confmap.NewFromStringMap(map[string]any{
		"protocols::http::endpoint":              address,
		"protocols::http::max_request_body_size": maxRequestBytes,
	}).Unmarshal(config)
	if err != nil {
		return nil, err
	}
	traces, tracesErr := consumer.NewTraces(func(ctx context.Context, traces ptrace.Traces) error {
		return p.ConsumeTraces(ctx, sender, traces)
	})
	logs, logsErr := consumer.NewLogs(func(ctx context.Context, logs plog.Logs) error {
		return p.ConsumeLogs(ctx, sender, logs)
	})
	// Metrics are dropped here, where a refusal would fill the agent's log.
	metrics, metricsErr := consumer.NewMetrics(func(context.Context, pmetric.Metrics) error { return nil })
	if err := errors.Join(tracesErr, logsErr, metricsErr); err != nil {
		return nil, err
	}

	// Given one config, the factory returns one receiver for all three signals.
	settings := receiver.Settings{ID: component.NewID(factory.Type()), TelemetrySettings: silent()}
	shared, tracesErr := factory.CreateTraces(ctx, settings, config, traces)
	_, logsErr = factory.CreateLogs(ctx, settings, config, logs)
	_, metricsErr = factory.CreateMetrics(ctx, settings, config, metrics)
	if err := errors.Join(tracesErr, logsErr, metricsErr); err != nil {
		return nil, err
	}
	if err := shared.Start(ctx, bareHost{}); err != nil {
		return nil, errors.Join(err, shared.Shutdown(ctx))
	}
	return shared, nil
}
