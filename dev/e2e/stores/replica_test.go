//go:build linux

package stores_test

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/testkit/porttest"
	"github.com/benchcol/benchcol/internal/testkit/storetest"
)

// hasty has short time limits, so that an outage reaches the senders soon.
const hasty = `
extensions: {bench_server: {lease: 2s}}
exporters: {bench_store: {timeout: 2s, retry_on_failure: {max_elapsed_time: 2s}}}
`

// replica is a `benchcol serve` that can be killed, and started again at its address.
type replica struct {
	t       *testing.T
	p       *projecttest.Project
	address string
	key     string
	args    []string
	cmd     *exec.Cmd
	log     strings.Builder
}

func newReplica(t *testing.T, p *projecttest.Project, location string, flags ...string) *replica {
	r := &replica{t: t, p: p, address: porttest.Address(t)}
	r.args = append([]string{"benchcol", "serve", "--listen", r.address, "--store", location}, flags...)
	t.Cleanup(func() {
		r.kill()
		if log := r.log.String(); !assert.NotContains(t, log, storetest.Password) || t.Failed() {
			t.Log(log[max(0, len(log)-4000):])
		}
	})
	return r
}

func newKey(p *projecttest.Project, location, scopes string) string {
	return strings.TrimSpace(p.Benchcol(0, "keys", "create", "test", "--scope", scopes, "--store", location).Stdout)
}

func (r *replica) start() {
	r.cmd = r.p.Command(r.args...)
	r.cmd.Stderr = &r.log
	require.NoError(r.t, r.cmd.Start())
}

func (r *replica) await() {
	require.Eventually(r.t, func() bool { return r.request("GET /readyz", "", nil, nil) == http.StatusOK }, patience, 20*time.Millisecond)
}

func (r *replica) kill() {
	_ = r.cmd.Process.Kill()
	_ = r.cmd.Wait() // it was killed
}

// request returns the status of the answer, or 0 if there was none. The JSON of
// a success goes into out, unless that is nil.
func (r *replica) request(route, contentType string, body []byte, out any) int {
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(r.t.Context(), method, "http://"+r.address+path, bytes.NewReader(body))
	require.NoError(r.t, err)
	request.Header = http.Header{"Content-Type": {contentType}, "Authorization": {"Bearer " + r.key}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	if out != nil && response.StatusCode == http.StatusOK {
		require.NoError(r.t, json.UnmarshalRead(response.Body, out))
	}
	return response.StatusCode
}

func (r *replica) send(spans []byte) int {
	return r.request("POST /v1/traces", "application/x-protobuf", spans, nil)
}

// call uses the API as a client should: again, for as long as it is told to retry.
func (r *replica) call(method, path string, in, out any) {
	body, err := json.Marshal(in)
	require.NoError(r.t, err)
	status := http.StatusServiceUnavailable
	for start := time.Now(); status == http.StatusServiceUnavailable && time.Since(start) < patience; {
		status = r.request(method+" "+api.Prefix+path, "application/json", body, out)
	}
	require.Equal(r.t, http.StatusOK, status, path)
}

func (r *replica) peakMebibytes() (peak int) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", r.cmd.Process.Pid))
	require.NoError(r.t, err)
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	_, err = fmt.Sscan(rest, &peak)
	require.NoError(r.t, err)
	return peak >> 10
}

func encode(t *testing.T, traces ptrace.Traces) []byte {
	t.Helper()
	request, err := (&ptrace.ProtoMarshaler{}).MarshalTraces(traces)
	require.NoError(t, err)
	return request
}

// exported returns the spans of a stored run, each with its resource and scope.
func exported(t *testing.T, p *projecttest.Project, runID, location string) (spans []ptrace.Traces) {
	t.Helper()
	output := p.Benchcol(0, "export", runID, "--json", "--store", location).Stdout
	traces, err := (&ptrace.JSONUnmarshaler{}).UnmarshalTraces([]byte(output))
	require.NoError(t, err)
	for _, resource := range traces.ResourceSpans().All() {
		for _, scope := range resource.ScopeSpans().All() {
			for _, span := range scope.Spans().All() {
				single := ptrace.NewTraces()
				resourceCopy := single.ResourceSpans().AppendEmpty()
				resource.Resource().CopyTo(resourceCopy.Resource())
				scopeCopy := resourceCopy.ScopeSpans().AppendEmpty()
				scope.Scope().CopyTo(scopeCopy.Scope())
				span.CopyTo(scopeCopy.Spans().AppendEmpty())
				spans = append(spans, single)
			}
		}
	}
	return spans
}
