//go:build unix

package gateway_test

import (
	"net/http"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/benchcol/benchcol/dev/internal/gatewaytest"
)

const fillerSize = 12_000

// fill sends until one is refused, and returns the ids that were acknowledged.
func fill(t *testing.T, g *gatewaytest.Gateway, isAcknowledged func(body []byte) bool) (ids []string) {
	for i := 0; ; i++ {
		require.Less(t, i, 500, "nothing is refused")
		require.Equal(t, http.StatusOK, g.Probe("/readyz"))
		if !isAcknowledged(item("traces", strconv.Itoa(i), fillerSize)) {
			require.NotEmpty(t, ids)
			return ids
		}
		ids = append(ids, strconv.Itoa(i))
	}
}

func posting(t *testing.T, g *gatewaytest.Gateway) func([]byte) bool {
	return func(body []byte) bool {
		answer := g.Post("traces", body)
		require.Contains(t, []int{http.StatusOK, http.StatusServiceUnavailable}, answer)
		return answer == http.StatusOK
	}
}

func exporting(t *testing.T, g *gatewaytest.Gateway) func([]byte) bool {
	return func(body []byte) bool {
		code := status.Code(export(t, g, body))
		require.Contains(t, []codes.Code{codes.OK, codes.Unavailable}, code)
		return code == codes.OK
	}
}

func assertAliveButNotReady(t *testing.T, g *gatewaytest.Gateway) {
	t.Helper()
	assert.Equal(t, []int{503, 200, 200}, []int{g.Probe("/readyz"), g.Probe("/healthz"), g.Probe("/")})
}

// assertRecovery sends nothing until the gateway is ready, as a load balancer would.
func assertRecovery(t *testing.T, g *gatewaytest.Gateway, ids []string) {
	t.Helper()
	g.Backend.Answer(http.StatusOK)
	gatewaytest.Await(t, "readiness", func() bool { return g.Probe("/readyz") == http.StatusOK })
	awaitDelivery(t, g, ids...)
	awaitDelivery(t, g, send(t, g, "traces", "after"))
	assert.Len(t, g.Backend.Accepted(), len(ids)+1, "what was refused is not sent, and nothing twice")
}

func TestAFullQueueRefusesAndIsNotReadyUntilItHasRoom(t *testing.T) {
	for name, sender := range map[string]func(*testing.T, *gatewaytest.Gateway) func([]byte) bool{"HTTP": posting, "gRPC": exporting} {
		t.Run(name, func(t *testing.T) {
			g := newGateway(t)
			g.Setenv("BENCHCOL_GATEWAY_QUEUE_BYTES", "200000")
			g.Start()
			ids := fill(t, g, sender(t, g))
			assert.Len(t, ids, 200_000/fillerSize)
			assertAliveButNotReady(t, g)
			awaitMetric(t, g, `otelcol_exporter_queue_size\{data_type="traces".*\} 19\d{4}`)
			awaitMetric(t, g, `otelcol_exporter_queue_capacity\{data_type="traces".*\} 200000`)

			g.Kill()
			g.Start()
			assertAliveButNotReady(t, g)
			assertRecovery(t, g, ids)
		})
	}
}

func TestALargerQueueIsReadyAtOnce(t *testing.T) {
	g := newGateway(t)
	g.Setenv("BENCHCOL_GATEWAY_QUEUE_BYTES", "100000")
	g.Start()
	fill(t, g, posting(t, g))
	g.Stop()
	g.Setenv("BENCHCOL_GATEWAY_QUEUE_BYTES", "200000")
	g.Start()
	assert.Equal(t, http.StatusOK, g.Probe("/readyz"))
}

func TestARequestLargerThanTheQueueLeavesItReady(t *testing.T) {
	g := newGateway(t)
	g.Setenv("BENCHCOL_GATEWAY_QUEUE_BYTES", "1000")
	g.Start()
	assert.Equal(t, http.StatusServiceUnavailable, g.Post("traces", item("traces", "large", 2000)))
	assert.Equal(t, http.StatusOK, g.Probe("/readyz"))
}

// file_storage's max_size fails writes as a full disk does.
func TestAFullDiskRefusesAndLosesNothing(t *testing.T) {
	g := newGateway(t)
	g.Set("extensions.file_storage={max_size: 1048576, compaction: {on_rebound: false}}")
	g.Start()
	ids := fill(t, g, posting(t, g))
	for range 100 {
		if id := "late" + strconv.Itoa(len(ids)); posting(t, g)(item("traces", id, fillerSize)) {
			ids = append(ids, id)
		}
	}
	assertAliveButNotReady(t, g)
	assertRecovery(t, g, ids)
}

func TestRequestsUpToTheLimitPassAndLargerOnesAreRefusedForGood(t *testing.T) {
	g := newGateway(t)
	g.Set("receivers.otlp.protocols.http.max_request_body_size=3000000")
	g.Set("extensions.bench_gateway.max_in_flight_mib=1")
	g.Backend.Answer(http.StatusOK)
	g.Start()
	assert.Equal(t, http.StatusOK, g.Post("traces", item("traces", "http", 2_900_000)))
	assert.NoError(t, export(t, g, item("traces", "grpc", 2_900_000)))
	assert.Equal(t, http.StatusBadRequest, g.Post("traces", item("traces", "over", 3_000_100)))
	assert.Equal(t, http.StatusBadRequest, g.Post("traces", []byte("no protobuf")))
	awaitDelivery(t, g, "http", "grpc")
}
