//go:build linux

package stores_test

import (
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/testkit/storetest"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

func TestOutagesUnderLoadLoseAndDoubleNothing(t *testing.T) {
	servers, p := storetest.New(t, storetest.PostgresS3), newShop(t)
	calm, location := store.DefaultPath(p.Root), servers.NewStore(t)
	var undisturbed counts
	p.Benchcol(1, "run", "--repeats", "60", "--json").JSON(&undisturbed)
	require.Equal(t, []int{60, 0}, []int{undisturbed.Failed, undisturbed.Unknown})
	spans := exported(t, p, undisturbed.RunID, calm)

	// They start together on an empty database.
	p.Write("hasty.yaml", hasty)
	replicas := []*replica{newReplica(t, p, location, "--config", "hasty.yaml"), newReplica(t, p, location, "--config", "hasty.yaml")}
	replicas[0].start()
	replicas[1].start()
	key := newKey(p, location, "runs:write")
	for _, r := range replicas {
		r.await()
		r.key = key
	}
	summary := openAgain(t, replicas[0], undisturbed.RunID, calm)

	outages := []func() (mend func()){
		func() func() { replicas[0].kill(); return func() { replicas[0].start(); replicas[0].await() } },
		func() func() { servers.Database.Crash(); return func() { servers.Database.Restart(t) } },
		func() func() { return servers.Objects.Pause(t) },
	}
	requests := shuffledRequests(t, spans)
	load := startLoad(t, replicas)
	for i, outage := range outages {
		share := requests[i*len(requests)/len(outages) : (i+1)*len(requests)/len(outages)]
		load.feed(share[:len(share)/2]) // the last of these are in flight when it strikes
		failures, mend := load.failures.Load(), outage()
		var feeding sync.WaitGroup
		feeding.Go(func() { load.feed(share[len(share)/2:]) })
		require.Eventually(t, func() bool { return load.failures.Load() >= failures+senders }, patience, 10*time.Millisecond)
		mend()
		feeding.Wait()
	}
	load.finish()
	t.Logf("%d spans in %d requests, after %d failed attempts", len(spans), len(requests), load.failures.Load())

	// The replica that starts to grade dies at it, since it cannot read a span.
	unlock := servers.Database.Lock(t, location, "facts")
	replicas[1].kill()
	replicas[0].call(http.MethodPost, "/runs/"+undisturbed.RunID+"/close", api.Closing{Status: store.RunCompleted}, nil)
	require.Eventually(t, func() bool { return servers.Database.Has(t, location, `tasks WHERE attempts > 0`) }, patience, 10*time.Millisecond)
	replicas[0].kill()
	unlock()
	replicas[1].start()
	replicas[1].await()
	var graded api.RunState
	for start := time.Now(); graded.State != store.HostedGraded && time.Since(start) < patience; time.Sleep(50 * time.Millisecond) {
		replicas[1].call(http.MethodGet, "/runs/"+undisturbed.RunID, nil, &graded)
	}
	assert.JSONEq(t, asJSON(t, summary), asJSON(t, graded.Summary))

	// Nothing of the replicas' may be needed to read what they acknowledged.
	replicas[1].kill()
	p.Benchcol(0, "store", "prune", "--older-than", "1h", "--store", location)
	assert.Equal(t, sortedEncodings(t, spans), sortedEncodings(t, exported(t, p, undisturbed.RunID, location)))

	var want, got map[string]any
	p.Benchcol(0, "report", undisturbed.RunID, "--json").JSON(&want)
	p.Setenv("BENCHCOL_STORE", location)
	p.Benchcol(0, "report", undisturbed.RunID, "--json").JSON(&got)
	got["durationMs"] = want["durationMs"] // from its opening to its close
	delete(want, "atTheTime")              // no result was reported
	assert.Equal(t, want, got)
}

// shuffledRequests scatters each case run over several requests.
func shuffledRequests(t *testing.T, spans []ptrace.Traces) (requests [][]byte) {
	for group := range slices.Chunk(rand.New(rand.NewPCG(1, 2)).Perm(len(spans)), 4) {
		request := ptrace.NewTraces()
		for _, i := range group {
			spans[i].ResourceSpans().At(0).CopyTo(request.ResourceSpans().AppendEmpty())
		}
		requests = append(requests, encode(t, request))
	}
	return requests
}

func sortedEncodings(t *testing.T, spans []ptrace.Traces) (encodings []string) {
	for _, span := range spans {
		encodings = append(encodings, string(encode(t, span)))
	}
	slices.Sort(encodings)
	return encodings
}

// openAgain opens a stored run on a server, as its job would have, and returns
// the summary that it is owed.
func openAgain(t *testing.T, server *replica, runID, location string) *grade.Summary {
	db, err := store.OpenExisting(t.Context(), location)
	require.NoError(t, err)
	defer db.Close()
	run, err := db.Run(t.Context(), runID)
	require.NoError(t, err)
	lockfile, err := benchmark.LoadLockfile(server.p.Root)
	require.NoError(t, err)
	grader, err := grade.Parse(nil)
	require.NoError(t, err)

	server.call(http.MethodPost, "/versions", lockfile, nil)
	server.call(http.MethodPost, "/runs", api.Opening{Run: gate.Run{
		ID: runID, Purpose: store.MainRun, Plan: run.Plan, Key: gate.Key{VersionID: run.VersionID, ChecksDigest: grader.Digest(), Grader: grade.Version},
	}}, nil)
	summary, err := grader.GradeRun(t.Context(), db, runID)
	require.NoError(t, err)
	return summary
}

func asJSON(t *testing.T, value any) string {
	encoded, err := json.Marshal(value)
	require.NoError(t, err)
	return string(encoded)
}

const senders = 8

// load sends each request to the replicas in turn until one acknowledges it,
// and then never again.
type load struct {
	requests chan []byte
	failures atomic.Int64
	sending  sync.WaitGroup
}

func startLoad(t *testing.T, replicas []*replica) *load {
	l := &load{requests: make(chan []byte)}
	for turn := range senders {
		l.sending.Go(func() {
			for request := range l.requests {
				for t.Context().Err() == nil {
					turn++
					status := replicas[turn%len(replicas)].send(request)
					if status == http.StatusOK || !assert.Contains(t, []int{0, http.StatusServiceUnavailable}, status, "a sender would not retry") {
						break
					}
					l.failures.Add(1)
					time.Sleep(20 * time.Millisecond)
				}
			}
		})
	}
	return l
}

func (l *load) feed(requests [][]byte) {
	for _, request := range requests {
		l.requests <- request
	}
}

func (l *load) finish() {
	close(l.requests)
	l.sending.Wait()
}
