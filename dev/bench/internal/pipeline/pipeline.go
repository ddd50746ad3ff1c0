//go:build unix

// Package pipeline measures whole collectors, from OTLP over HTTP to an exporter.
// Contrib's redaction processor is the peer, and is linked into benchmarks alone.
package pipeline

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/open-telemetry/opentelemetry-collector-contrib/processor/redactionprocessor"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/exporter/nopexporter"
	"go.opentelemetry.io/collector/otelcol"
	"go.opentelemetry.io/collector/receiver/otlpreceiver"

	"github.com/benchcol/benchcol/exporter/benchstoreexporter"
	"github.com/benchcol/benchcol/internal/testkit/collectortest"
	"github.com/benchcol/benchcol/internal/testkit/porttest"
	"github.com/benchcol/benchcol/processor/benchobserveprocessor"
	"github.com/benchcol/benchcol/processor/benchredactprocessor"
	"github.com/benchcol/benchcol/processor/benchstampprocessor"
)

// The lists of processors that are compared.
const (
	Ours = "bench_stamp, bench_observe, bench_redact"
	Peer = "redaction"
)

const config = `yaml:
receivers:
  otlp: {protocols: {http: {endpoint: %q}}}
processors:
  bench_stamp:
  bench_observe:
  bench_redact:
  redaction:
    allow_all_keys: true
    summary: silent
    blocked_values:
      - '[A-Za-z0-9._%%+-]+@[A-Za-z0-9.-]+\.[A-Za-z]{2,}'
      - '(?:\+?1[ .-]?)?\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4}'
      - '\b(?:\d[ -]?){12,18}\d\b'
      - '\b\d{3}-\d{2}-\d{4}\b'
      - '\b[A-Z]{2}\d{2}[A-Z0-9]{11,30}\b'
      - '\b(?:\d{1,3}\.){3}\d{1,3}\b'
      - 'sk-[A-Za-z0-9_-]{20,}'
      - 'AKIA[A-Z0-9]{16}'
      - 'eyJ[A-Za-z0-9_-]+\.[A-Za-z0-9_-]+\.[A-Za-z0-9_-]+'
      - 'Bearer [A-Za-z0-9._~+/-]+=*'
exporters:
  %s: %s
service:
  pipelines:
    traces: {receivers: [otlp], processors: [%s], exporters: [%s]}
`

// Cost is what a collector spent on some requests.
type Cost struct {
	Bytes int
	// CPU is this process's time, the sender's share included and a database server's not.
	CPU, Elapsed time.Duration
}

// PerCPUSecond is the throughput in megabytes.
func (c Cost) PerCPUSecond() float64 { return float64(c.Bytes) / 1e6 / c.CPU.Seconds() }

// PerSecond is the throughput in megabytes.
func (c Cost) PerSecond() float64 { return float64(c.Bytes) / 1e6 / c.Elapsed.Seconds() }

// Send sends the requests one after another to a new collector, whose caches
// start empty. It exports to the store at a location, or to nothing if that is "".
func Send(b *testing.B, requests [][]byte, processors, location string) (cost Cost) {
	address, exporter, settings := porttest.Address(b), "nop", ""
	if location != "" {
		exporter, settings = "bench_store", fmt.Sprintf("{store: %q}", location)
	}
	stop, err := collectortest.Start(b, otelcol.Factories{
		Receivers: collectortest.ByType(otlpreceiver.NewFactory()),
		Processors: collectortest.ByType(benchstampprocessor.NewFactory(), benchobserveprocessor.NewFactory(),
			benchredactprocessor.NewFactory(), redactionprocessor.NewFactory()),
		Exporters: collectortest.ByType(nopexporter.NewFactory(), benchstoreexporter.NewFactory()),
	}, fmt.Sprintf(config, address, exporter, settings, processors, exporter))
	require.NoError(b, err)
	defer stop()

	runtime.GC()
	start, cpu := time.Now(), CPUTime(b)
	for _, request := range requests {
		response, err := http.Post("http://"+address+"/v1/traces", "application/x-protobuf", bytes.NewReader(request))
		require.NoError(b, err)
		_, err = io.Copy(io.Discard, response.Body)
		require.NoError(b, err)
		require.NoError(b, response.Body.Close())
		require.Equal(b, http.StatusOK, response.StatusCode)
		cost.Bytes += len(request)
	}
	cost.CPU, cost.Elapsed = CPUTime(b)-cpu, time.Since(start)
	return cost
}

// CPUTime is what this process has used so far.
func CPUTime(tb testing.TB) time.Duration {
	var usage syscall.Rusage
	require.NoError(tb, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
