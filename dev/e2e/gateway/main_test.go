//go:build unix

// Package gateway_test holds the shipped gateway to docs/gateway.md, through the binary.
package gateway_test

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/pmetric"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/collector/pdata/ptrace/ptraceotlp"

	"github.com/benchcol/benchcol/dev/internal/gatewaytest"
	"github.com/benchcol/benchcol/dev/internal/projecttest"
)

const (
	email    = "ida.love@example.org"
	queueDir = ".benchcol-queue"
)

var signals = []string{"traces", "logs", "metrics"}

// newGateway retries at once, so that no test waits.
func newGateway(t *testing.T) *gatewaytest.Gateway {
	t.Parallel()
	g := gatewaytest.New(t)
	g.Set("exporters.otlp_http/backend.retry_on_failure={initial_interval: 20ms, max_interval: 50ms}")
	return g
}

// item is a request with one span, record or data point, which holds an id,
// an e-mail address and so many bytes more.
func item(signal, id string, padding int) []byte {
	fill := func(attrs pcommon.Map) {
		attrs.PutStr("item", "<"+id+">")
		attrs.PutStr("note", "write to "+email)
		attrs.PutStr("padding", strings.Repeat("so ", padding/3))
	}
	var body []byte
	switch signal {
	case "traces":
		traces := ptrace.NewTraces()
		span := traces.ResourceSpans().AppendEmpty().ScopeSpans().AppendEmpty().Spans().AppendEmpty()
		fill(span.Attributes())
		body, _ = (&ptrace.ProtoMarshaler{}).MarshalTraces(traces)
	case "logs":
		logs := plog.NewLogs()
		fill(logs.ResourceLogs().AppendEmpty().ScopeLogs().AppendEmpty().LogRecords().AppendEmpty().Attributes())
		body, _ = (&plog.ProtoMarshaler{}).MarshalLogs(logs)
	case "metrics":
		metrics := pmetric.NewMetrics()
		metric := metrics.ResourceMetrics().AppendEmpty().ScopeMetrics().AppendEmpty().Metrics().AppendEmpty()
		fill(metric.SetEmptyGauge().DataPoints().AppendEmpty().Attributes())
		body, _ = (&pmetric.ProtoMarshaler{}).MarshalMetrics(metrics)
	}
	return body
}

// send requires that an item is acknowledged, and returns its id.
func send(t *testing.T, g *gatewaytest.Gateway, signal, id string, headers ...string) string {
	t.Helper()
	require.Equal(t, http.StatusOK, g.Post(signal, item(signal, id, 0), headers...), id)
	return id
}

func export(t *testing.T, g *gatewaytest.Gateway, body []byte, headers ...string) error {
	request := ptraceotlp.NewExportRequest()
	require.NoError(t, request.UnmarshalProto(body))
	ctx, connection := g.Dial(headers...)
	_, err := ptraceotlp.NewGRPCClient(connection).Export(ctx, request)
	return err
}

func requestsWith(g *gatewaytest.Gateway, id string) []gatewaytest.Request {
	return slices.DeleteFunc(g.Backend.Accepted(), func(r gatewaytest.Request) bool { return !strings.Contains(r.Body, "<"+id+">") })
}

func awaitDelivery(t *testing.T, g *gatewaytest.Gateway, ids ...string) {
	t.Helper()
	for _, id := range ids {
		gatewaytest.Await(t, id, func() bool { return len(requestsWith(g, id)) > 0 })
	}
}

func awaitAttempts(t *testing.T, g *gatewaytest.Gateway, more int) {
	t.Helper()
	enough := g.Backend.Attempts.Load() + int64(more)
	gatewaytest.Await(t, "attempts", func() bool { return g.Backend.Attempts.Load() >= enough })
}

func queueFiles(t *testing.T, g *gatewaytest.Gateway) (all string) {
	files, err := os.ReadDir(filepath.Join(g.Root, queueDir))
	require.NoError(t, err)
	for _, file := range files {
		all += g.Read(filepath.Join(queueDir, file.Name()))
	}
	return all
}

func ownMetrics(t *testing.T, g *gatewaytest.Gateway) string {
	_, text := projecttest.Get(t, "http://"+g.Metrics+"/metrics", "")
	return text
}

func awaitMetric(t *testing.T, g *gatewaytest.Gateway, line string) {
	t.Helper()
	pattern := regexp.MustCompile("(?m)^" + line + "$")
	gatewaytest.Await(t, line, func() bool { return pattern.MatchString(ownMetrics(t, g)) })
}
