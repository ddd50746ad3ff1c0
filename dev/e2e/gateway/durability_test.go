//go:build unix

package gateway_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/confmap"

	"github.com/benchcol/benchcol/dev/internal/gatewaytest"
)

func TestWhatWasAcknowledgedOutlivesTheProcess(t *testing.T) {
	kill, stop := (*gatewaytest.Gateway).Kill, (*gatewaytest.Gateway).Stop
	const down = -1
	for name, test := range map[string]struct {
		backend int
		end     func(*gatewaytest.Gateway)
	}{
		"killed with the backend down": {down, kill},
		"killed in flight":             {gatewaytest.Hang, kill},
		"stopped between attempts":     {http.StatusServiceUnavailable, stop},
		"stopped in flight":            {gatewaytest.Hang, stop},
	} {
		t.Run(name, func(t *testing.T) {
			g := newGateway(t)
			g.Set("exporters.otlp_http/backend.timeout=1s")
			if test.backend != down {
				g.Backend.Answer(test.backend)
			}
			var ids []string
			for life := range 2 {
				g.Start()
				for i := range 6 {
					for _, signal := range signals {
						ids = append(ids, send(t, g, signal, fmt.Sprint(signal, life, i)))
					}
				}
				if test.backend != down {
					awaitAttempts(t, g, 1)
				}
				test.end(g)
			}
			g.Backend.Answer(http.StatusOK)
			g.Start()
			awaitDelivery(t, g, ids...)
		})
	}
}

func TestAKillUnderLoadLosesNothingAcknowledged(t *testing.T) {
	g := newGateway(t)
	g.Backend.AnswerBy(func(gatewaytest.Request) int {
		return []int{http.StatusOK, http.StatusInternalServerError}[g.Backend.Attempts.Load()%2]
	})
	var sent, count atomic.Int64
	var acknowledged sync.Map
	for life := range 4 {
		g.Start()
		var senders sync.WaitGroup
		for range 8 {
			senders.Go(func() {
				for {
					id := strconv.FormatInt(sent.Add(1), 10)
					if g.Post("traces", item("traces", id, 2000)) != http.StatusOK {
						return
					}
					acknowledged.Store(id, true)
					count.Add(1)
				}
			})
		}
		gatewaytest.Await(t, "load", func() bool { return count.Load() > int64(life+1)*50 })
		g.Kill()
		senders.Wait()
	}
	g.Backend.Answer(http.StatusOK)
	g.Start()
	for id := range acknowledged.Range {
		if len(requestsWith(g, id.(string))) == 0 {
			awaitDelivery(t, g, id.(string))
		}
	}
}

// No test can wait for hours or cut the power.
func TestRetriesNeverEndAndWritesAreSynced(t *testing.T) {
	g := newGateway(t)
	printed := g.Benchcol(0, append([]string{"collector", "print-config"}, g.Args[2:]...)...).Stdout
	retrieved, err := confmap.NewRetrievedFromYAML([]byte(printed))
	require.NoError(t, err)
	config, err := retrieved.AsConf()
	require.NoError(t, err)
	assert.Equal(t, true, config.Get("exporters::otlp_http/backend::retry_on_failure::enabled"))
	assert.Equal(t, "0s", config.Get("exporters::otlp_http/backend::retry_on_failure::max_elapsed_time"))
	assert.Equal(t, true, config.Get("extensions::file_storage::fsync"))
}

func TestTheQueueHoldsNothingUnredactedAndNoCredential(t *testing.T) {
	g := newGateway(t)
	g.Start()
	headers := []string{
		"cookie", "session=planted-cookie", "x-forwarded-for", "203.0.113.77",
		"otis-bench-redaction", `{"version":1,"surrogates":["` + email + `"]}`,
	}
	for _, signal := range signals {
		send(t, g, signal, signal, headers...)
	}
	require.NoError(t, export(t, g, item("traces", "grpc", 0), headers...))
	g.Kill()

	stored := queueFiles(t, g)
	for _, want := range append([]string{"grpc"}, signals...) {
		assert.True(t, strings.Contains(stored, "<"+want+">"), want)
	}
	assert.True(t, strings.Contains(stored, "write to [REDACTED:email]"))
	for _, planted := range []string{email, gatewaytest.Token, "planted-cookie", "203.0.113.77", "\x7f\x00\x00\x01"} {
		assert.False(t, strings.Contains(stored+g.Log(), planted), "%q", planted)
	}
	for path, want := range map[string]os.FileMode{"": 0o700, "exporter_otlp_http_backend_traces": 0o600} {
		info, err := os.Stat(filepath.Join(g.Root, queueDir, path))
		require.NoError(t, err)
		assert.Equal(t, want, info.Mode().Perm())
	}
}

func TestAnswersThatAreNoVerdictOnTheRequestAreRetried(t *testing.T) {
	g := newGateway(t)
	g.Start()
	for _, status := range []int{302, 401, 403, 404, 408, 429, 500, 501, 503} {
		g.Backend.Answer(status)
		var ids []string
		for _, signal := range signals {
			ids = append(ids, send(t, g, signal, fmt.Sprint(signal, status)))
		}
		awaitAttempts(t, g, 3*len(signals))
		g.Backend.Answer(http.StatusOK)
		awaitDelivery(t, g, ids...)
	}
}

func TestARequestThatTheBackendRejectsIsDroppedAndCounted(t *testing.T) {
	for variable, statuses := range map[string][]int{"": {400, 413, 422, 431}, "[401, 403, 500, 507]": {401, 403, 500, 507}} {
		t.Run(variable, func(t *testing.T) {
			g := newGateway(t)
			if variable != "" {
				g.Setenv("BENCHCOL_GATEWAY_DROP_STATUSES", variable)
			}
			g.Start()
			for _, status := range statuses {
				g.Backend.Answer(status)
				before := g.Backend.Attempts.Load()
				send(t, g, "traces", "rejected")
				gatewaytest.Await(t, "the answer", func() bool { return g.Backend.Attempts.Load() > before })
			}
			awaitMetric(t, g, `otelcol_exporter_send_failed_spans\{.*\} 4`)
			awaitMetric(t, g, `otelcol_exporter_queue_size\{data_type="traces".*\} 0`)
			assert.EqualValues(t, 4, g.Backend.Attempts.Load())
			assert.Contains(t, g.Log(), "Dropping data")
		})
	}
}

func TestLogsDoNotPileUpBeforeABackendThatTakesOnlyTraces(t *testing.T) {
	g := newGateway(t)
	g.Backend.AnswerBy(func(r gatewaytest.Request) int {
		return map[bool]int{true: http.StatusOK, false: http.StatusNotFound}[r.Signal == "traces"]
	})
	g.Start()
	send(t, g, "logs", "unwanted")
	awaitAttempts(t, g, 2)
	awaitDelivery(t, g, send(t, g, "traces", "wanted"))
	awaitMetric(t, g, `otelcol_exporter_send_failed_log_records\{.*\} 1`)
}

func TestTheFileShrinksAfterAnOutage(t *testing.T) {
	g := newGateway(t)
	g.Set("extensions.file_storage.compaction={check_interval: 50ms, rebound_needed_threshold_mib: 4, rebound_trigger_threshold_mib: 1}")
	g.Start()
	for i := range 12 {
		require.Equal(t, http.StatusOK, g.Post("traces", item("traces", strconv.Itoa(i), 500_000)))
	}
	size := func() int64 {
		info, err := os.Stat(filepath.Join(g.Root, queueDir, "exporter_otlp_http_backend_traces"))
		require.NoError(t, err)
		return info.Size()
	}
	require.Greater(t, size(), int64(6_000_000))
	g.Backend.Answer(http.StatusOK)
	gatewaytest.Await(t, "compaction", func() bool { return size() < 4<<20 })
	awaitDelivery(t, g, "0", "11", send(t, g, "traces", "after"))
}

func TestTwoGatewaysCannotShareAQueue(t *testing.T) {
	g := newGateway(t)
	g.Start()
	for _, name := range []string{"HTTP", "GRPC", "HEALTH"} {
		g.Setenv("BENCHCOL_GATEWAY_"+name, "127.0.0.1:0")
	}
	g.Set("service.telemetry.metrics.level=none")
	assert.Contains(t, g.Exec(2, g.Args...).Stderr, "used by no other gateway")
}
