//go:build linux

package gateway_test

import (
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace/ptraceotlp"

	"github.com/benchcol/benchcol/dev/bench/internal/airline"
	"github.com/benchcol/benchcol/dev/internal/gatewaytest"
)

const (
	senders  = 64
	loadTime = 20 * time.Second
)

// BenchmarkMemory loads the shipped gateway with senders that never pause, first
// with its backend down, and then with it up and a backlog to deliver.
func BenchmarkMemory(b *testing.B) {
	conversations := airline.Requests(b, airline.Repeating)
	var large []byte // protobuf messages in a row are one message
	for i := 0; len(large) < 28<<20; i++ {
		large = append(large, conversations[i%len(conversations)]...)
	}
	for name, requests := range map[string][][]byte{"conversations": conversations, "28 MiB": {large}} {
		b.Run(name+"/HTTP", func(b *testing.B) { measureMemory(b, requests, overHTTP) })
		b.Run(name+"/gRPC", func(b *testing.B) { measureMemory(b, requests, overGRPC(b, requests)) })
	}
}

// A sender says whether the request at an index was acknowledged.
type sender func(g *gatewaytest.Gateway, requests [][]byte) func(index int) bool

func overHTTP(g *gatewaytest.Gateway, requests [][]byte) func(int) bool {
	return func(index int) bool { return g.Post("traces", requests[index]) == http.StatusOK }
}

func overGRPC(b *testing.B, requests [][]byte) sender {
	decoded := make([]ptraceotlp.ExportRequest, len(requests))
	for i, request := range requests {
		decoded[i] = ptraceotlp.NewExportRequest()
		require.NoError(b, decoded[i].UnmarshalProto(request))
	}
	return func(g *gatewaytest.Gateway, _ [][]byte) func(int) bool {
		ctx, connection := g.Dial()
		return func(index int) bool {
			_, err := ptraceotlp.NewGRPCClient(connection).Export(ctx, decoded[index])
			return err == nil
		}
	}
}

func measureMemory(b *testing.B, requests [][]byte, newSender sender) {
	for b.Loop() {
		g := gatewaytest.New(b)
		g.Start()
		b.ReportMetric(load(g, requests, newSender), "down-acknowledged-MB")
		b.ReportMetric(g.PeakMegabytes(), "down-peak-MB")
		g.Kill()
		g.Backend.Answer(http.StatusAccepted) // which the backend does not keep
		g.Start()
		b.ReportMetric(load(g, requests, newSender), "up-acknowledged-MB")
		b.ReportMetric(g.PeakMegabytes(), "up-peak-MB")
		g.Kill()
	}
}

func load(g *gatewaytest.Gateway, requests [][]byte, newSender sender) (acknowledgedMegabytes float64) {
	var sent, acknowledged atomic.Int64
	var all sync.WaitGroup
	end := time.Now().Add(loadTime)
	for range senders {
		send := newSender(g, requests)
		all.Go(func() {
			for time.Now().Before(end) {
				if index := int(sent.Add(1)) % len(requests); send(index) {
					acknowledged.Add(int64(len(requests[index])))
				}
			}
		})
	}
	all.Wait()
	return float64(acknowledged.Load()) / (1 << 20)
}
