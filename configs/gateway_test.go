// Package configs_test runs the shipped collector configs.
package configs_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/open-telemetry/opentelemetry-collector-contrib/extension/bearertokenauthextension"
	"github.com/open-telemetry/opentelemetry-collector-contrib/extension/storage/filestorage"
	"github.com/open-telemetry/opentelemetry-collector-contrib/processor/filterprocessor"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/exporter/otlphttpexporter"
	"go.opentelemetry.io/collector/otelcol"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/collector/processor"
	"go.opentelemetry.io/collector/processor/memorylimiterprocessor"
	"go.opentelemetry.io/collector/receiver/otlpreceiver"

	"github.com/benchcol/benchcol/exporter/benchstoreexporter"
	"github.com/benchcol/benchcol/extension/benchgatewayextension"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/privacy/redact"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/testkit/collectortest"
	"github.com/benchcol/benchcol/internal/testkit/porttest"
	"github.com/benchcol/benchcol/processor/benchobserveprocessor"
	"github.com/benchcol/benchcol/processor/benchredactprocessor"
	"github.com/benchcol/benchcol/processor/benchstampprocessor"
)

const token = "a-token-for-tests"

type gateway struct {
	address, store string

	mu      sync.Mutex
	backend map[string]string // what the usual backend was sent, by path
}

func newGateway(t *testing.T) *gateway {
	g := &gateway{address: porttest.Address(t), store: filepath.Join(t.TempDir(), "bench.db"), backend: map[string]string{}}
	backend := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		unzipped, err := gzip.NewReader(request.Body)
		if !assert.NoError(t, err) {
			return
		}
		body, err := io.ReadAll(unzipped)
		assert.NoError(t, err)
		g.mu.Lock()
		defer g.mu.Unlock()
		g.backend[request.URL.Path] += string(body)
	}))
	t.Cleanup(backend.Close)
	t.Setenv("BENCHCOL_GATEWAY_TOKEN", token)
	t.Setenv("BENCHCOL_GATEWAY_HTTP", g.address)
	t.Setenv("BENCHCOL_GATEWAY_GRPC", "127.0.0.1:0")
	t.Setenv("BENCHCOL_GATEWAY_HEALTH", porttest.Address(t))
	t.Setenv("BENCHCOL_GATEWAY_QUEUE", t.TempDir())
	t.Setenv("BENCHCOL_STORE", g.store)
	t.Setenv("BENCHCOL_BACKEND", backend.URL)
	return g
}

func start(t *testing.T) (stop func(), err error) {
	return collectortest.Start(t, otelcol.Factories{
		Extensions: collectortest.ByType(bearertokenauthextension.NewFactory(), filestorage.NewFactory(), benchgatewayextension.NewFactory()),
		Receivers:  collectortest.ByType(otlpreceiver.NewFactory()),
		Processors: collectortest.ByType[processor.Factory](memorylimiterprocessor.NewFactory(), filterprocessor.NewFactory(),
			benchstampprocessor.NewFactory(), benchobserveprocessor.NewFactory(), benchredactprocessor.NewFactory()),
		Exporters: collectortest.ByType(benchstoreexporter.NewFactory(), otlphttpexporter.NewFactory()),
	}, "file:gateway.yaml")
}

func (g *gateway) post(t *testing.T, path, token string, body []byte) int {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, "http://"+g.address+path, bytes.NewReader(body))
	require.NoError(t, err)
	request.Header.Set("Content-Type", "application/x-protobuf")
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	return response.StatusCode
}

// mixedRequests hold one item of a case run and one of production, both with a record.
func mixedRequests(t *testing.T) map[string][]byte {
	traces, logs := ptrace.NewTraces(), plog.NewLogs()
	spans := traces.ResourceSpans().AppendEmpty().ScopeSpans().AppendEmpty().Spans()
	records := logs.ResourceLogs().AppendEmpty().ScopeLogs().AppendEmpty().LogRecords()
	for i, origin := range []string{"bench", "production"} {
		attrs := map[string]any{
			"gen_ai.prompt":     origin + ": mara@example.com, ida@example.org",
			benchspan.Redaction: redact.NewRecord([]string{"mara@example.com"}).Encode(),
		}
		if origin == "bench" {
			attrs[benchspan.RunID], attrs[benchspan.CaseID] = "run_1", "rec_1"
		}
		span := spans.AppendEmpty()
		span.SetTraceID(pcommon.TraceID{byte(i + 1)})
		span.SetSpanID(pcommon.SpanID{1})
		require.NoError(t, span.Attributes().FromRaw(attrs))
		require.NoError(t, records.AppendEmpty().Attributes().FromRaw(attrs))
	}
	return encode(t, traces, logs)
}

func encode(t *testing.T, traces ptrace.Traces, logs plog.Logs) map[string][]byte {
	tracesBody, err := (&ptrace.ProtoMarshaler{}).MarshalTraces(traces)
	require.NoError(t, err)
	logsBody, err := (&plog.ProtoMarshaler{}).MarshalLogs(logs)
	require.NoError(t, err)
	return map[string][]byte{"/v1/traces": tracesBody, "/v1/logs": logsBody}
}

func TestGatewayRedactsAndRoutes(t *testing.T) {
	g := newGateway(t)
	stop, err := start(t)
	require.NoError(t, err)
	for path, body := range mixedRequests(t) {
		assert.Equal(t, http.StatusUnauthorized, g.post(t, path, "another", body))
		assert.Equal(t, http.StatusOK, g.post(t, path, token, body))
	}
	require.Eventually(t, func() bool {
		g.mu.Lock()
		defer g.mu.Unlock()
		return len(g.backend) == 2
	}, time.Minute, 10*time.Millisecond)
	stop()

	bench, err := store.OpenExisting(t.Context(), g.store)
	require.NoError(t, err)
	defer bench.Close()
	stored, err := bench.Telemetry(t.Context(), benchspan.CaseRun{RunID: "run_1", CaseID: "rec_1"})
	require.NoError(t, err)
	for path, body := range encode(t, stored.Traces, stored.Logs) {
		assert.Contains(t, string(body), "bench: mara@example.com, [REDACTED:email]", path)
		assert.NotContains(t, string(body), "production", path)

		assert.Contains(t, g.backend[path], "production: [REDACTED:email], [REDACTED:email]", path)
		assert.NotContains(t, g.backend[path], "bench", path)
		assert.NotContains(t, g.backend[path], "@example", path)
	}
}

func TestGatewayDoesNotStartWithoutAToken(t *testing.T) {
	newGateway(t)
	t.Setenv("BENCHCOL_GATEWAY_TOKEN", "")
	_, err := start(t)
	assert.ErrorContains(t, err, "no bearer token provided")
}
