//go:build unix

package gateway_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/gatewaytest"
	"github.com/benchcol/benchcol/internal/testkit/repotest"
)

// assertDelivered starts the gateway, and matches what the backend gets of each signal.
func assertDelivered(t *testing.T, g *gatewaytest.Gateway, pattern string) {
	g.Backend.Answer(http.StatusOK)
	g.Start()
	for _, signal := range signals {
		send(t, g, signal, signal)
	}
	gatewaytest.Await(t, "every signal", func() bool { return len(g.Backend.Accepted()) == len(signals) })
	for _, request := range g.Backend.Accepted() {
		assert.Regexp(t, pattern, request.Body, request.Signal)
		assert.Equal(t, strings.Contains(pattern, email), strings.Contains(request.Body, email), request.Signal)
	}
}

func TestEverySignalIsRedacted(t *testing.T) {
	assertDelivered(t, newGateway(t), `write to \[REDACTED:email\]`)
}

func TestContentCanBeWithheld(t *testing.T) {
	g := newGateway(t)
	g.Setenv("BENCHCOL_GATEWAY_CONTENT", "withhold")
	assertDelivered(t, g, `\[REDACTED:content\]`)
}

func TestHashesNeedAKey(t *testing.T) {
	g := newGateway(t)
	g.Setenv("BENCHCOL_GATEWAY_REPLACEMENT", "hash")
	assert.Contains(t, g.Exec(2, g.Args...).Stderr, "hash_key")
	g.Setenv("BENCHCOL_GATEWAY_HASH_KEY", strings.Repeat("12345678", 8)) // which YAML would take for a number
	assertDelivered(t, g, `write to \[REDACTED:email_[a-z]+\]`)
}

func TestAnAuditIsReadFromTheGatewaysMetricsAndStillRedactsTheStore(t *testing.T) {
	g := newGateway(t)
	g.Setenv("BENCHCOL_GATEWAY_AUDIT", "true")
	assertDelivered(t, g, "write to "+email)
	awaitMetric(t, g, `otelcol_processor_bench_redact_audit_findings\{key="note",kind="email".*\} 3`)
	send(t, g, "traces", "bench", benchRun...)
	assert.Contains(t, g.Benchcol(0, "export", "nightly").Stdout, "write to [REDACTED:email]")
}

func TestTheManualsOverlay(t *testing.T) {
	g := newGateway(t)
	g.Write("ours.yaml", repotest.Blocks(t, "docs/gateway.md", "yaml")[0])
	g.Args = append(g.Args, "--config", "ours.yaml")
	g.Setenv("BACKEND_API_KEY", "the-backends-key")
	assertDelivered(t, g, "write to "+email)
	assert.Equal(t, "the-backends-key", g.Backend.Accepted()[0].Header.Get("api-key"))
}

func TestTheManualNamesEveryVariableAndItsDefault(t *testing.T) {
	manual := repotest.Read(t, "docs/gateway.md")
	variables := regexp.MustCompile(`\$\{env:(BENCHCOL_\w+)(?::-([^}]*))?\}`).FindAllStringSubmatch(repotest.Read(t, "configs/gateway.yaml"), -1)
	require.NotEmpty(t, variables)
	for _, variable := range variables {
		row := regexp.MustCompile("(?m)^\\| `" + variable[1] + "` \\|([^|]*)").FindString(manual)
		assert.NotEmpty(t, row, variable[1])
		assert.Contains(t, row, variable[2], variable[1])
	}
}
