//go:build unix

package run_test

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/testkit/porttest"
)

const collectorConfig = `
extensions:
  health_check: {endpoint: %q}
  file_storage: {directory: .}
receivers:
  otlp: {protocols: {http: {endpoint: %q}}}
processors:
  memory_limiter: {check_interval: 1s, limit_mib: 1000}
  filter:
  transform:
  bench_stamp:
  bench_observe:
  bench_redact:
  batch:
exporters:
  bench_store: {store: spans.db}
  file: {path: spans.jsonl}
  debug:
  nop:
service:
  telemetry: {metrics: {level: none}}
  extensions: [health_check, file_storage]
  pipelines:
    traces:
      receivers: [otlp]
      processors: [memory_limiter, filter, transform, bench_stamp, bench_observe, bench_redact, batch]
      exporters: [bench_store, file, debug, nop]
`

const modelSpan = `{"resourceSpans": [{"resource": {"attributes": [
  {"key": "otis.bench.run_id", "value": {"stringValue": "nightly"}}, {"key": "otis.bench.case_id", "value": {"stringValue": "refund"}}]},
  "scopeSpans": [{"spans": [{"traceId": "0102030405060708090a0b0c0d0e0f10", "spanId": "0102030405060708", "name": "chat", "attributes": [
    {"key": "gen_ai.operation.name", "value": {"stringValue": "chat"}},
    {"key": "gen_ai.system_instructions", "value": {"stringValue": "Be brief."}},
    {"key": "user.email", "value": {"stringValue": "ida.love@example.org"}}]}]}]}]}`

// BENCHCOL_TEST_COLLECTOR names a collector that ocb built, to test in its place.
func TestCollector(t *testing.T) {
	p := projecttest.New(t)
	health, otlp := porttest.Address(t), porttest.Address(t)
	p.Write("collector.yaml", fmt.Sprintf(collectorConfig, health, otlp))
	collector := p.Command("benchcol", "collector", "--config", "collector.yaml")
	if plain := os.Getenv("BENCHCOL_TEST_COLLECTOR"); plain != "" {
		collector = p.Command(plain, "--config", "collector.yaml")
	}
	collector.Stderr = t.Output()
	require.NoError(t, collector.Start())
	t.Cleanup(func() { _ = collector.Process.Kill() })

	isOK := func(response *http.Response, err error) bool {
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	}
	require.Eventually(t, func() bool { return isOK(http.Get("http://" + health)) }, patience, 20*time.Millisecond) //nolint:bodyclose // isOK does
	require.True(t, isOK(http.Post("http://"+otlp+"/v1/traces", "application/json", strings.NewReader(modelSpan)))) //nolint:bodyclose // isOK does
	require.NoError(t, collector.Process.Signal(syscall.SIGTERM))
	require.NoError(t, collector.Wait())

	for _, spans := range []string{p.Read("spans.jsonl"), p.Benchcol(0, "export", "nightly", "--store", "spans.db").Stdout} {
		assert.Contains(t, spans, "otis.bench.prompt_hash")
		assert.Contains(t, spans, "[REDACTED:email]")
		assert.NotContains(t, spans, "ida.love")
	}
}
