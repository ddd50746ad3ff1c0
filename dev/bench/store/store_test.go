//go:build unix

// Package store_test measures the store on the airline spans, on each engine.
// All but SQLite's part runs only under .ci/stores.
package store_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/dev/bench/internal/airline"
	"github.com/benchcol/benchcol/dev/bench/internal/pipeline"
	"github.com/benchcol/benchcol/internal/cases"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/show"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/testkit/storetest"
)

const measuredRun = "run 5"

func BenchmarkStore(b *testing.B) {
	requests, spans := airline.Requests(b, airline.Repeating), 0
	for i, request := range requests {
		traces, err := (&ptrace.ProtoUnmarshaler{}).UnmarshalTraces(request)
		require.NoError(b, err)
		stamp := traces.ResourceSpans().At(0).Resource().Attributes()
		stamp.PutStr(benchspan.RunID, measuredRun)
		stamp.PutStr(benchspan.CaseID, fmt.Sprint("conversation ", i))
		spans += traces.SpanCount()
		requests[i], err = (&ptrace.ProtoMarshaler{}).MarshalTraces(traces)
		require.NoError(b, err)
	}
	peer := pipeline.Send(b, requests, pipeline.Peer, "")
	for _, engine := range storetest.Engines {
		b.Run(string(engine), func(b *testing.B) {
			servers := storetest.New(b, engine)
			// SeaweedFS holds up writes for its first 15 seconds or so.
			pipeline.Send(b, requests[:1], pipeline.Ours, servers.NewStore(b))
			for b.Loop() {
				location := servers.NewStore(b)
				ours := pipeline.Send(b, requests, pipeline.Ours, location)
				b.ReportMetric(ours.PerSecond(), "MB/s")
				b.ReportMetric(float64(spans)/ours.Elapsed.Seconds(), "spans/s")
				b.ReportMetric(ours.PerSecond()/peer.PerSecond(), "x-contrib")
				b.ReportMetric(ours.PerCPUSecond()/peer.PerCPUSecond(), "x-contrib-CPU")

				size := float64(servers.Size(b, location))
				b.ReportMetric(size/float64(ours.Bytes), "stored/OTLP")
				b.ReportMetric(size/float64(spans), "stored-B/span")
				if servers.Objects != nil {
					objects, inBucket := servers.Objects.Usage(b, location)
					b.ReportMetric((size-float64(inBucket))/float64(spans), "database-B/span")
					b.ReportMetric(float64(spans)/float64(objects), "spans/object")
				}

				small := timeReport(b, location, len(requests))
				large := servers.NewStore(b)
				copyTenfold(b, location, large)
				b.ReportMetric(small.Seconds()*1000, "report-ms")
				b.ReportMetric(timeReport(b, large, len(requests)).Seconds()/small.Seconds(), "x-report-in-10x-store")
			}
		})
	}
}

func open(b *testing.B, location string) *store.Store {
	db, err := store.Open(b.Context(), location)
	require.NoError(b, err)
	return db
}

// copyTenfold fills a store with the measured run and nine like it, mixed as
// those of concurrent jobs are.
func copyTenfold(b *testing.B, from, to string) {
	source, destination := open(b, from), open(b, to)
	defer source.Close()
	defer destination.Close()
	caseRuns, err := source.CaseRuns(b.Context(), measuredRun)
	require.NoError(b, err)
	for _, caseRun := range caseRuns {
		telemetry, err := source.Telemetry(b.Context(), caseRun)
		require.NoError(b, err)
		for run := range uint16(10) {
			for _, resource := range telemetry.Traces.ResourceSpans().All() {
				for _, span := range resource.ScopeSpans().At(0).Spans().All() {
					trace := span.TraceID()
					binary.BigEndian.PutUint16(trace[14:], run)
					span.SetTraceID(trace)
					span.Attributes().PutStr(benchspan.RunID, fmt.Sprint("run ", run))
				}
			}
			written, err := destination.WriteTraces(b.Context(), telemetry.Traces)
			require.NoError(b, err)
			require.Zero(b, written.Duplicates)
		}
	}
}

// timeReport is the best of five reports, each on new connections as a command's are.
func timeReport(b *testing.B, location string, caseRuns int) time.Duration {
	best := time.Duration(math.MaxInt64)
	for range 5 {
		run, err := show.Open(b.Context(), cases.Project{Root: b.TempDir(), Store: location}, measuredRun)
		require.NoError(b, err)
		start := time.Now()
		result, err := run.Report(b.Context(), show.ReportOptions{})
		best = min(best, time.Since(start))
		require.NoError(b, err)
		require.Equal(b, caseRuns, result.CaseRuns)
		require.NoError(b, run.Close())
	}
	return best
}
