//go:generate mdatagen metadata.yaml

// Package benchserverextension makes a collector a benchcol team server. As a
// middleware of the OTLP receiver, it authenticates senders and serves the API
// on the receiver's port.
package benchserverextension

import (
	"context"
	"time"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/config/configopaque"
	"go.opentelemetry.io/collector/config/configoptional"
	"go.opentelemetry.io/collector/extension"

	"github.com/benchcol/benchcol/extension/benchserverextension/internal/metadata"
	"github.com/benchcol/benchcol/internal/store"
)

// NewFactory returns the factory of the bench_server extension.
func NewFactory() extension.Factory {
	return extension.NewFactory(metadata.Type, createDefaultConfig, create, metadata.ExtensionStability)
}

func createDefaultConfig() component.Config {
	return &Config{
		Store:          configopaque.String(store.DefaultPath("")),
		MaxInFlight:    32,
		MaxInFlightMiB: 64,
		Workers:        2,
		Lease:          30 * time.Second,
		GitHub: configoptional.Default(GitHubConfig{
			Issuer:        "https://token.actions.githubusercontent.com",
			DefaultBranch: "main",
			TokenLifetime: time.Hour,
			App:           configoptional.Default(AppConfig{APIURL: "https://api.github.com"}),
		}),
	}
}

func create(_ context.Context, set extension.Settings, cfg component.Config) (extension.Extension, error) {
	telemetry, err := metadata.NewTelemetryBuilder(set.TelemetrySettings)
	if err != nil {
		return nil, err
	}
	return &serverExtension{id: set.ID, release: set.BuildInfo.Version, config: cfg.(*Config), logger: set.Logger, metrics: metrics{telemetry}}, nil
}
