package server_test

import (
	"bytes"
	"compress/gzip"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/confmap"
	"go.opentelemetry.io/collector/pdata/ptrace/ptraceotlp"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/api/auth"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/server/serveconfig"
	"github.com/benchcol/benchcol/internal/testkit/authtest"
	"github.com/benchcol/benchcol/internal/testkit/porttest"
	"github.com/benchcol/benchcol/internal/testkit/servertest"
)

func TestSpansAreRedactedAndStored(t *testing.T) {
	s := servertest.Start(t, serveconfig.Settings{GRPCListen: porttest.Address(t)})
	traces := spansOf("run_1")
	traces.ResourceSpans().At(0).ScopeSpans().At(0).Spans().At(0).SetName("mail to ada.lovelace@fastmail.com")
	require.Equal(t, codes.OK, exportGRPC(t, s, s.Key(t, auth.SpansWrite).Secret, ptraceotlp.NewExportRequestFromTraces(traces)))

	stored, err := s.DB.Telemetry(t.Context(), benchspan.CaseRun{RunID: "run_1", CaseID: "rec_1"})
	require.NoError(t, err)
	assert.Equal(t, "mail to [REDACTED:email]", stored.Traces.ResourceSpans().At(0).ScopeSpans().At(0).Spans().At(0).Name())
}

func exportGRPC(t *testing.T, s *servertest.Server, secret string, request ptraceotlp.ExportRequest) codes.Code {
	t.Helper()
	connection, err := grpc.NewClient(s.Settings.GRPCListen, grpc.WithTransportCredentials(insecure.NewCredentials()))
	require.NoError(t, err)
	defer connection.Close()
	_, err = ptraceotlp.NewGRPCClient(connection).Export(metadata.AppendToOutgoingContext(t.Context(), "authorization", "Bearer "+secret), request)
	return status.Code(err)
}

func TestOversizedAndOverCompressedBodiesAreRefused(t *testing.T) {
	s := servertest.Start(t, servertest.Linked(authtest.NewIssuer(t)))
	key := s.Key(t, auth.Admin).Secret

	// Both formats join members into one stream, so a bomb is cheap to make.
	blanks := bytes.Repeat([]byte(" "), 16<<20)
	var gzipped bytes.Buffer
	zipper := gzip.NewWriter(&gzipped)
	_, err := zipper.Write(blanks)
	require.NoError(t, err)
	require.NoError(t, zipper.Close())
	encoder, err := zstd.NewWriter(nil)
	require.NoError(t, err)
	bombs := map[string][]byte{"gzip": bytes.Repeat(gzipped.Bytes(), 8), "zstd": bytes.Repeat(encoder.EncodeAll(blanks, nil), 64)}

	for _, route := range []string{"POST /v1/traces", "POST /v1/logs", "POST " + api.Prefix + "/versions", "POST " + api.ExchangePath} {
		for encoding, bomb := range bombs {
			got := send(t, s, route, key, bomb, "Content-Encoding", encoding)
			assert.Equal(t, http.StatusRequestEntityTooLarge, got.status, "%s %s: %s", route, encoding, got.body)
			assert.Contains(t, got.body, "over the limit")
		}
		// With Expect, the body is sent only if the server starts to read it.
		got := send(t, s, route, key, make([]byte, api.MaxBodyBytes+1), "Expect", "100-continue")
		assert.Equal(t, http.StatusRequestEntityTooLarge, got.status, route)
	}
}

func TestASenderIsToldToRetryAtTheLimitOfRequests(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, serveconfig.Settings{Configs: []string{servertest.Config(t, "extensions: {bench_server: {max_in_flight: 1}}")}})
	key := s.Key(t, auth.SpansWrite).Secret
	finish := startSlowRequest(t, s, key)

	got := send(t, s, "POST /v1/traces", key, spansJSON(t, "run_2"))
	assert.Equal(t, http.StatusServiceUnavailable, got.status)
	assert.NotEmpty(t, got.header.Get("Retry-After"))
	assert.Equal(t, http.StatusOK, finish())
	assert.Equal(t, http.StatusOK, send(t, s, "POST /v1/traces", key, spansJSON(t, "run_2")).status)
}

// startSlowRequest returns once the server is reading a span of run_1, and gives
// the function that sends the rest.
func startSlowRequest(t *testing.T, s *servertest.Server, key string) (finish func() int) {
	t.Helper()
	body, feed := io.Pipe()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, s.URL+"/v1/traces", body)
	require.NoError(t, err)
	request.Header = http.Header{"Authorization": {"Bearer " + key}, "Content-Type": {"application/json"}, "Expect": {"100-continue"}}
	answered := make(chan int, 1)
	go func() {
		defer close(answered)
		if response, err := (&http.Transport{ExpectContinueTimeout: time.Minute, DisableKeepAlives: true}).RoundTrip(request); err == nil {
			response.Body.Close()
			answered <- response.StatusCode
		}
	}()
	_, err = feed.Write([]byte(" "))
	require.NoError(t, err)
	return func() int {
		_, err := feed.Write(spansJSON(t, "run_1"))
		require.NoError(t, errors.Join(err, feed.Close()))
		return <-answered
	}
}

func TestAStopFinishesTheRequestsInFlight(t *testing.T) {
	s := servertest.Start(t, serveconfig.Settings{})
	finish := startSlowRequest(t, s, s.Key(t, auth.SpansWrite).Secret)
	go s.Stop()
	require.Eventually(t, func() bool {
		connection, err := net.Dial("tcp", s.Settings.Listen)
		return err != nil || connection.Close() != nil
	}, time.Minute, 10*time.Millisecond)

	assert.Equal(t, http.StatusOK, finish())
	caseRuns, err := s.DB.CaseRuns(t.Context(), "run_1")
	require.NoError(t, err)
	assert.Len(t, caseRuns, 1)
}

func TestWithoutAuthItAnswersOnlyThisMachine(t *testing.T) {
	s := servertest.Start(t, serveconfig.Settings{NoAuth: true})
	assert.Equal(t, http.StatusOK, send(t, s, "POST /v1/traces", "", spansJSON(t, "run_1")).status)
	assert.Equal(t, http.StatusForbidden, send(t, s, "GET "+api.Prefix+"/recordings", "", nil, "Host", "rebound.example.com").status)
	assert.Equal(t, http.StatusForbidden, send(t, s, "POST /v1/traces", "", spansJSON(t, "run_1"), "Sec-Fetch-Site", "cross-site").status)
}

func TestMetricsCountRefusalsAndSpans(t *testing.T) {
	s := servertest.Start(t, serveconfig.Settings{MetricsListen: porttest.Address(t)})
	send(t, s, "POST /v1/traces", "", spansJSON(t, "run_1"))
	send(t, s, "POST /v1/traces", s.Key(t, auth.SpansWrite).Secret, spansJSON(t, "run_1", "run_1"))

	metrics := send(t, &servertest.Server{URL: "http://" + s.Settings.MetricsListen}, "GET /metrics", "", nil).body
	assert.Contains(t, metrics, `otelcol_extension_bench_server_refused_requests{status="401"} 1`)
	assert.Regexp(t, `otelcol_exporter_bench_store_stored_items\S* 2\n`, metrics)
}

func resolve(t *testing.T, settings serveconfig.Settings) (*confmap.Conf, error) {
	t.Helper()
	resolverSettings, err := settings.Resolver(servertest.Providers())
	require.NoError(t, err)
	resolver, err := confmap.NewResolver(resolverSettings)
	require.NoError(t, err)
	return resolver.Resolve(t.Context())
}

func TestSpansAndRunsMustShareAStore(t *testing.T) {
	_, err := resolve(t, serveconfig.Settings{Configs: []string{servertest.Config(t, "exporters: {bench_store: {store: other.db}}")}})
	assert.ErrorContains(t, err, "differ: set both")
}

func TestAPasswordIsNotExpanded(t *testing.T) {
	const location = "postgres://db.example.com/bench?password=a$$b${no:such}"
	t.Setenv("BENCHCOL_STORE", location)
	conf, err := resolve(t, serveconfig.Settings{Store: location})
	require.NoError(t, err)
	assert.Equal(t, location, conf.Get("exporters::bench_store::store"))
}

func TestTLS(t *testing.T) {
	settings := serveconfig.Settings{TLSCert: filepath.Join(t.TempDir(), "cert.pem"), TLSKey: filepath.Join(t.TempDir(), "key.pem")}
	trusting := servertest.WriteCertificate(t, settings.TLSCert, settings.TLSKey)
	s := servertest.Start(t, settings)
	s.URL = "https://" + s.Settings.Listen

	response, err := trusting.Get(s.URL + "/readyz")
	require.NoError(t, err)
	defer response.Body.Close()
	assert.Equal(t, http.StatusOK, response.StatusCode)

	_, err = newClient(t, s, nil).Recording(t.Context(), "rec_1")
	assert.ErrorAs(t, err, new(*tls.CertificateVerificationError))
}
