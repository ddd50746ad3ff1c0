// Package collectortest runs a whole collector inside a test.
package collectortest

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/confmap"
	"go.opentelemetry.io/collector/confmap/provider/envprovider"
	"go.opentelemetry.io/collector/confmap/provider/fileprovider"
	"go.opentelemetry.io/collector/confmap/provider/yamlprovider"
	"go.opentelemetry.io/collector/otelcol"
	"go.opentelemetry.io/collector/service/telemetry/otelconftelemetry"
)

// quiet keeps the collector from logging, and from listening on its fixed metrics port.
const quiet = "yaml:service: {telemetry: {logs: {level: error}, metrics: {level: none}}}"

// Start runs a collector on the merge of these configs, and returns once it is
// ready. The function that it returns stops it and waits.
func Start(tb testing.TB, factories otelcol.Factories, uris ...string) (stop func(), err error) {
	tb.Helper()
	factories.Telemetry = otelconftelemetry.NewFactory()
	return StartResolved(tb, func() (otelcol.Factories, error) { return factories, nil }, confmap.ResolverSettings{
		URIs:              append(uris, quiet),
		ProviderFactories: []confmap.ProviderFactory{fileprovider.NewFactory(), envprovider.NewFactory(), yamlprovider.NewFactory()},
	})
}

// StartResolved is Start for a caller that resolves the whole config itself.
func StartResolved(tb testing.TB, factories func() (otelcol.Factories, error), resolver confmap.ResolverSettings) (stop func(), err error) {
	tb.Helper()
	collector, err := otelcol.NewCollector(otelcol.CollectorSettings{
		BuildInfo:               component.NewDefaultBuildInfo(),
		Factories:               factories,
		DisableGracefulShutdown: true,
		SkipSettingGRPCLogger:   true,
		ConfigProviderSettings:  otelcol.ConfigProviderSettings{ResolverSettings: resolver},
	})
	require.NoError(tb, err)
	ended := make(chan error, 1)
	go func() { ended <- collector.Run(context.Background()) }()
	for collector.GetState() != otelcol.StateRunning {
		select {
		case err := <-ended:
			return nil, err
		case <-time.After(time.Millisecond): // the collector offers its state, but no event
		}
	}
	return func() {
		collector.Shutdown()
		require.NoError(tb, <-ended)
	}, nil
}

// ByType indexes factories as otelcol.Factories wants them.
func ByType[F component.Factory](factories ...F) map[component.Type]F {
	indexed := map[component.Type]F{}
	for _, factory := range factories {
		indexed[factory.Type()] = factory
	}
	return indexed
}
