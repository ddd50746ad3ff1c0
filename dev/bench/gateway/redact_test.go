//go:build unix

package gateway_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/consumer/consumertest"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/collector/processor"
	"go.opentelemetry.io/collector/processor/processortest"

	"github.com/benchcol/benchcol/dev/bench/internal/airline"
	"github.com/benchcol/benchcol/dev/bench/internal/pipeline"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/privacy/redact"
	"github.com/benchcol/benchcol/processor/benchredactprocessor"
)

func newRedactor(b *testing.B) processor.Traces {
	factory := benchredactprocessor.NewFactory()
	redactor, err := factory.CreateTraces(b.Context(), processortest.NewNopSettings(factory.Type()), factory.CreateDefaultConfig(), consumertest.NewNop())
	require.NoError(b, err)
	return redactor
}

// redacting returns the CPU time that the processor takes over traces.
func redacting(b *testing.B, redactor processor.Traces, traces ptrace.Traces) time.Duration {
	start := pipeline.CPUTime(b)
	require.NoError(b, redactor.ConsumeTraces(b.Context(), traces))
	return pipeline.CPUTime(b) - start
}

// BenchmarkRedactAlone is the one to profile.
func BenchmarkRedactAlone(b *testing.B) {
	measure := func(b *testing.B, requests [][]byte) {
		var spent time.Duration
		size := 0
		for b.Loop() {
			redactor := newRedactor(b)
			for _, request := range requests {
				traces, err := (&ptrace.ProtoUnmarshaler{}).UnmarshalTraces(request)
				require.NoError(b, err)
				spent, size = spent+redacting(b, redactor, traces), size+len(request)
			}
		}
		b.ReportMetric(float64(size)/1e6/spent.Seconds(), "MB/CPU-s")
	}
	b.Run("airline", func(b *testing.B) { measure(b, airline.Requests(b, airline.Repeating)) })
	b.Run("never repeating", func(b *testing.B) { measure(b, airline.Requests(b, airline.NeverRepeating())) })
}

// BenchmarkNewRecords sends small case runs, each with a record that was never seen.
func BenchmarkNewRecords(b *testing.B) {
	const caseRuns, spansEach = 20_000, 4
	var spent time.Duration
	for b.Loop() {
		batches := make([]ptrace.Traces, caseRuns)
		for i := range batches {
			address := fmt.Sprintf("mara%d@example.com", i)
			record := redact.NewRecord([]string{address, "Mara", "Quill", "+1 202-555-0147", "18 Tanner Lane"}).Encode()
			batches[i] = ptrace.NewTraces()
			spans := batches[i].ResourceSpans().AppendEmpty().ScopeSpans().AppendEmpty().Spans()
			for range spansEach {
				require.NoError(b, spans.AppendEmpty().Attributes().FromRaw(map[string]any{
					benchspan.RunID: "run_1", benchspan.Redaction: record, benchspan.Tool: "get_customer",
					benchspan.Result: `{"first_name":"Mara","last_name":"Quill","email":"` + address + `"}`,
				}))
			}
		}
		redactor, start := newRedactor(b), pipeline.CPUTime(b)
		for _, batch := range batches {
			require.NoError(b, redactor.ConsumeTraces(b.Context(), batch))
		}
		spent += pipeline.CPUTime(b) - start
	}
	b.ReportMetric(float64(caseRuns*b.N)/spent.Seconds(), "case-runs/CPU-s")
}
