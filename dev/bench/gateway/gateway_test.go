//go:build unix

// Package gateway_test measures whole collectors, from OTLP over HTTP to the nop
// exporter, in bytes a CPU-second. Contrib's redaction processor is the peer.
package gateway_test

import (
	"testing"

	"github.com/benchcol/benchcol/dev/bench/internal/airline"
	"github.com/benchcol/benchcol/dev/bench/internal/pipeline"
)

func BenchmarkGateway(b *testing.B) {
	b.Run("airline", func(b *testing.B) { compare(b, airline.Requests(b, airline.Repeating)) })
	b.Run("never repeating", func(b *testing.B) { compare(b, airline.Requests(b, airline.NeverRepeating())) })
}

func compare(b *testing.B, requests [][]byte) {
	for b.Loop() {
		bare := throughput(b, requests, "")
		ours := throughput(b, requests, pipeline.Ours)
		alone := throughput(b, requests, "bench_redact")
		peer := throughput(b, requests, pipeline.Peer)
		b.ReportMetric(bare, "no-processor-MB/CPU-s")
		b.ReportMetric(ours, "benchcol-MB/CPU-s")
		b.ReportMetric(peer, "contrib-MB/CPU-s")
		b.ReportMetric(ours/peer, "x-contrib")
		b.ReportMetric(alone/peer, "redact-alone-x-contrib")
	}
}

func throughput(b *testing.B, requests [][]byte, processors string) (megabytesPerCPUSecond float64) {
	return pipeline.Send(b, requests, processors, "").PerCPUSecond()
}
