// Package servertest runs `benchcol serve` inside a test.
package servertest

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/confmap"
	"go.opentelemetry.io/collector/confmap/provider/envprovider"
	"go.opentelemetry.io/collector/confmap/provider/fileprovider"
	"go.opentelemetry.io/collector/confmap/provider/yamlprovider"
	"go.opentelemetry.io/collector/otelcol"
	"go.opentelemetry.io/collector/processor"
	"go.opentelemetry.io/collector/processor/memorylimiterprocessor"
	"go.opentelemetry.io/collector/receiver/otlpreceiver"
	"go.opentelemetry.io/collector/service/telemetry/otelconftelemetry"

	"github.com/benchcol/benchcol/exporter/benchstoreexporter"
	"github.com/benchcol/benchcol/extension/benchserverextension"
	"github.com/benchcol/benchcol/internal/api/auth"
	"github.com/benchcol/benchcol/internal/server/serveconfig"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/testkit/authtest"
	"github.com/benchcol/benchcol/internal/testkit/collectortest"
	"github.com/benchcol/benchcol/internal/testkit/porttest"
	"github.com/benchcol/benchcol/processor/benchobserveprocessor"
	"github.com/benchcol/benchcol/processor/benchredactprocessor"
	"github.com/benchcol/benchcol/processor/benchstampprocessor"
)

// Server is one running replica.
type Server struct {
	URL      string
	Settings serveconfig.Settings
	// DB is the test's own connection to the server's store.
	DB *store.Store
	// Stop ends the server gracefully, as the end of the test does.
	Stop func()
}

// Linked gives the settings of a server that trusts an issuer's default repository.
func Linked(issuer *authtest.Issuer) serveconfig.Settings {
	id, _ := strconv.ParseInt(authtest.RepositoryID, 10, 64) // a constant
	return serveconfig.Settings{RepositoryID: id, Issuer: issuer.URL, Audience: authtest.Audience, AllowCases: true}
}

// Start runs a server, by default on a free loopback port and a new store.
func Start(tb testing.TB, settings serveconfig.Settings) *Server {
	tb.Helper()
	settings.Store = cmp.Or(settings.Store, filepath.Join(tb.TempDir(), "server.db"))
	settings.Listen = cmp.Or(settings.Listen, porttest.Address(tb))
	settings.Configs = append([]string{Config(tb, "service: {telemetry: {logs: {level: warn}}}")}, settings.Configs...)
	resolver, err := settings.Resolver(Providers())
	require.NoError(tb, err)
	stop, err := collectortest.StartResolved(tb, factories, resolver)
	require.NoError(tb, err, "the server did not start")
	server := &Server{URL: "http://" + settings.Listen, Settings: settings, Stop: sync.OnceFunc(stop)}
	tb.Cleanup(server.Stop)
	server.DB, err = store.Open(context.Background(), settings.Store)
	require.NoError(tb, err)
	tb.Cleanup(func() { require.NoError(tb, server.DB.Close()) })
	return server
}

// Providers are the sources of config that the server reads.
func Providers() []confmap.ProviderFactory {
	return []confmap.ProviderFactory{fileprovider.NewFactory(), envprovider.NewFactory(), yamlprovider.NewFactory()}
}

// Config writes a file for Settings.Configs.
func Config(tb testing.TB, yaml string) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "config.yaml")
	require.NoError(tb, os.WriteFile(path, []byte(yaml), 0o600))
	return path
}

func factories() (otelcol.Factories, error) {
	return otelcol.Factories{
		Telemetry:  otelconftelemetry.NewFactory(),
		Extensions: collectortest.ByType(benchserverextension.NewFactory()),
		Receivers:  collectortest.ByType(otlpreceiver.NewFactory()),
		Exporters:  collectortest.ByType(benchstoreexporter.NewFactory()),
		Processors: collectortest.ByType[processor.Factory](memorylimiterprocessor.NewFactory(),
			benchstampprocessor.NewFactory(), benchobserveprocessor.NewFactory(), benchredactprocessor.NewFactory()),
	}, nil
}

// Key makes a bench key.
func (s *Server) Key(tb testing.TB, scopes ...auth.Scope) auth.Issued {
	tb.Helper()
	names := make([]string, len(scopes))
	for i, scope := range scopes {
		names[i] = string(scope)
	}
	key, err := auth.CreateKey(context.Background(), s.DB, "test", names, 0)
	require.NoError(tb, err)
	return key
}
