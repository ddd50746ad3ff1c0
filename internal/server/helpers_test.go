package server_test

import (
	"bytes"
	"crypto/rand"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/testkit/authtest"
	"github.com/benchcol/benchcol/internal/testkit/servertest"
)

type reply struct {
	status int
	header http.Header
	body   string
}

// send makes one request. A route is a method and a path, and headers come in pairs.
func send(t *testing.T, s *servertest.Server, route, secret string, body []byte, headers ...string) reply {
	t.Helper()
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(t.Context(), method, s.URL+path, bytes.NewReader(body))
	require.NoError(t, err)
	request.Close = true
	request.Header.Set("Content-Type", "application/json")
	if secret != "" {
		request.Header.Set("Authorization", "Bearer "+secret)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return reply{response.StatusCode, response.Header, string(text)}
}

func (r reply) decode(t *testing.T, into any) {
	t.Helper()
	require.Equal(t, http.StatusOK, r.status, r.body)
	require.NoError(t, json.Unmarshal([]byte(r.body), into))
}

func encode(t *testing.T, value any) []byte {
	t.Helper()
	encoded, err := json.Marshal(value)
	require.NoError(t, err)
	return encoded
}

func exchange(t *testing.T, s *servertest.Server, identityToken string) reply {
	t.Helper()
	return send(t, s, "POST "+api.ExchangePath, "", encode(t, api.Identity{Token: identityToken}))
}

func runToken(t *testing.T, s *servertest.Server, issuer *authtest.Issuer, claims authtest.Claims) string {
	t.Helper()
	var token api.RunToken
	exchange(t, s, issuer.Token(claims)).decode(t, &token)
	return token.Token
}

func newClient(t *testing.T, s *servertest.Server, env map[string]string) *api.Client {
	t.Helper()
	client, err := api.NewClient(s.URL, func(name string) string { return env[name] })
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, client.Close()) })
	return client
}

const caseText = "Where is the parcel with the blue kettle?"

// pinOne stores a recording, and returns it with the version that holds it alone.
func pinOne(t *testing.T, s *servertest.Server) (*benchmark.Sealed, *benchmark.Lockfile) {
	t.Helper()
	recording, err := benchmark.Seal(benchmark.Recording{
		Conversation: "conv_1",
		Messages:     encode(t, []benchmark.Message{{Role: "user", Content: benchmark.Content{{Type: benchmark.PartText, Text: caseText}}}}),
	})
	require.NoError(t, err)
	_, err = s.DB.AddRecordings(t.Context(), []*benchmark.Sealed{recording})
	require.NoError(t, err)
	lockfile, err := benchmark.NewLockfile([]benchmark.Case{
		{ID: recording.ID, Hash: recording.Hash, Conversation: "conv_1", Stratum: "default", Role: benchmark.Blocking, Weight: 1},
	}, "")
	require.NoError(t, err)
	require.NoError(t, s.DB.AddVersion(t.Context(), lockfile))
	return recording, lockfile
}

func stamp(attrs pcommon.Map, runID string) {
	if runID != "" {
		attrs.PutStr(benchspan.RunID, runID)
		attrs.PutStr(benchspan.CaseID, "rec_1")
	}
}

// spansOf gives one new span for each run. An empty id leaves its span unstamped.
func spansOf(runIDs ...string) ptrace.Traces {
	traces := ptrace.NewTraces()
	spans := traces.ResourceSpans().AppendEmpty().ScopeSpans().AppendEmpty().Spans()
	for _, runID := range runIDs {
		span := spans.AppendEmpty()
		span.SetTraceID(pcommon.TraceID([]byte(rand.Text())))
		span.SetSpanID(pcommon.SpanID([]byte(rand.Text())))
		stamp(span.Attributes(), runID)
	}
	return traces
}

func spansJSON(t *testing.T, runIDs ...string) []byte {
	t.Helper()
	body, err := (&ptrace.JSONMarshaler{}).MarshalTraces(spansOf(runIDs...))
	require.NoError(t, err)
	return body
}

func logsJSON(t *testing.T, runID string) []byte {
	t.Helper()
	logs := plog.NewLogs()
	stamp(logs.ResourceLogs().AppendEmpty().ScopeLogs().AppendEmpty().LogRecords().AppendEmpty().Attributes(), runID)
	body, err := (&plog.JSONMarshaler{}).MarshalLogs(logs)
	require.NoError(t, err)
	return body
}
