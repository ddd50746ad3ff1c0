//go:generate mdatagen metadata.yaml

// Package benchgatewayextension makes a collector keep what it has acknowledged.
// It stands around the stock OTLP receiver, persistent queue and HTTP exporter:
// as the middleware of the first and the last, and as the queue's storage.
package benchgatewayextension

import (
	"context"
	"net/http"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/config/confighttp"
	"go.opentelemetry.io/collector/config/confignet"
	"go.opentelemetry.io/collector/extension"

	"github.com/benchcol/benchcol/extension/benchgatewayextension/internal/metadata"
)

// NewFactory returns the factory of the bench_gateway extension.
func NewFactory() extension.Factory {
	return extension.NewFactory(metadata.Type, createDefaultConfig, create, metadata.ExtensionStability)
}

func createDefaultConfig() component.Config {
	health := confighttp.NewDefaultServerConfig()
	health.NetAddr = confignet.AddrConfig{Transport: confignet.TransportTypeTCP, Endpoint: "localhost:13133"}
	return &Config{
		Health:  health,
		Storage: component.MustNewID("file_storage"),
		DropStatuses: []int{
			http.StatusBadRequest, http.StatusRequestEntityTooLarge,
			http.StatusUnprocessableEntity, http.StatusRequestHeaderFieldsTooLarge,
		},
		MaxInFlightMiB: 32,
	}
}

func create(_ context.Context, set extension.Settings, cfg component.Config) (extension.Extension, error) {
	return &gateway{id: set.ID, telemetry: set.TelemetrySettings, config: cfg.(*Config)}, nil
}
