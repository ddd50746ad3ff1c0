//go:build linux

package stores_test

import (
	"bytes"
	"crypto/rand"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/testkit/storetest"
)

// noise is a request of one span that does not compress.
func noise(t *testing.T, id byte, size int) []byte {
	content := make([]byte, size)
	_, _ = rand.Read(content) // it never fails
	return spanOf(t, id, content)
}

func spanOf(t *testing.T, id byte, content []byte) []byte {
	traces := ptrace.NewTraces()
	span := traces.ResourceSpans().AppendEmpty().ScopeSpans().AppendEmpty().Spans().AppendEmpty()
	span.SetTraceID(pcommon.TraceID{1})
	span.SetSpanID(pcommon.SpanID{1, id})
	span.Attributes().PutStr(benchspan.RunID, "run")
	span.Attributes().PutEmptyBytes("content").FromRaw(content)
	return encode(t, traces)
}

func TestAStoreThatCannotGrowAsksForARetryAndKeepsWhatItAcknowledged(t *testing.T) {
	t.Parallel()
	p := projecttest.New(t)
	r := newReplica(t, p, "bench.db")
	r.key = newKey(p, "bench.db", "spans:write")
	unlimited := r.args
	r.args = append([]string{"sh", "-c", `ulimit -f 4096 && exec "$@"`, "sh"}, unlimited...)
	r.start()
	r.await()
	var acknowledged byte
	status := http.StatusOK
	for ; acknowledged < 200; acknowledged++ {
		if status = r.send(noise(t, acknowledged, 256<<10)); status != http.StatusOK {
			break
		}
	}
	require.Equal(t, http.StatusServiceUnavailable, status)
	r.kill()
	assert.Len(t, exported(t, p, "run", "bench.db"), int(acknowledged))

	r.args = unlimited
	r.start()
	r.await()
	assert.Equal(t, http.StatusOK, r.send(noise(t, acknowledged, 256<<10)))
	assert.Len(t, exported(t, p, "run", "bench.db"), int(acknowledged)+1)
}

func TestAStalledStoreAsksForARetryInBoundedMemory(t *testing.T) {
	t.Parallel()
	const requests, mebibytes, workedOn = 500, 4, 64 / 4
	servers, p := storetest.New(t, storetest.PostgresS3), projecttest.New(t)
	location := servers.NewStore(t)
	p.Write("patient.yaml", "exporters: {bench_store: {timeout: 3m}}")
	r := newReplica(t, p, location, "--config", "patient.yaml")
	r.key = newKey(p, location, "spans:write")
	r.start()
	r.await()
	resume := servers.Objects.Pause(t)

	request := spanOf(t, 1, bytes.Repeat([]byte("a parcel "), mebibytes<<20/9))
	var refused, acknowledged atomic.Int64
	var sending sync.WaitGroup
	for range requests {
		sending.Go(func() {
			status := r.send(request)
			if status == http.StatusOK {
				acknowledged.Add(1)
				return
			}
			// A sender that is still writing its body may see only that the connection closed.
			assert.Contains(t, []int{0, http.StatusServiceUnavailable}, status)
			refused.Add(1)
		})
	}
	require.Eventually(t, func() bool { return refused.Load() >= requests-workedOn }, patience, 10*time.Millisecond)
	assert.Zero(t, acknowledged.Load())
	resume()
	sending.Wait()
	peak := r.peakMebibytes()
	t.Logf("offered %d MiB; %d requests refused; peak memory %d MiB", requests*mebibytes, refused.Load(), peak)
	assert.Positive(t, acknowledged.Load(), "those that were let in")
	assert.Less(t, peak, requests*mebibytes/2)

	// So does a database that takes a query and never answers it.
	unlock := servers.Database.Lock(t, location, "credentials")
	assert.Equal(t, http.StatusServiceUnavailable, r.send(noise(t, 2, 1)))
	unlock()
	assert.Equal(t, http.StatusOK, r.send(noise(t, 2, 1)))
}
