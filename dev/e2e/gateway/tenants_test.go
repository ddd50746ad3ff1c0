//go:build unix

package gateway_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/gatewaytest"
)

func TestEachRequestKeepsItsTenantAcrossARestart(t *testing.T) {
	g := newGateway(t)
	g.Setenv("BENCHCOL_GATEWAY_FORWARD_HEADERS", "[X-Scope-OrgID, x-project]")
	g.Set("exporters.otlp_http/backend.headers={X-Scope-OrgID: fallback, Authorization: Bearer the-backends-key}")
	g.Start()
	tenants := map[string]string{}
	for i, tenant := range []string{"north", "south", "", "north", "", "south"} {
		headers, want := []string{"x-other", "not-listed"}, "fallback/"
		if tenant != "" {
			headers, want = append(headers, "x-scope-orgid", tenant, "x-project", tenant+"-shop"), tenant+"/"+tenant+"-shop"
		}
		for _, signal := range signals {
			tenants[send(t, g, signal, fmt.Sprint(signal, i), headers...)] = want
		}
		require.NoError(t, export(t, g, item("traces", fmt.Sprint("grpc", i), 0), headers...))
		tenants[fmt.Sprint("grpc", i)] = want
	}
	g.Kill()
	for _, secret := range []string{gatewaytest.Token, "the-backends-key", "not-listed"} {
		assert.False(t, strings.Contains(queueFiles(t, g), secret), secret)
	}

	g.Backend.Answer(http.StatusOK)
	g.Start()
	for id, want := range tenants {
		awaitDelivery(t, g, id)
		header := requestsWith(g, id)[0].Header
		assert.Equal(t, want, strings.Join(header.Values("X-Scope-OrgID"), ",")+"/"+header.Get("X-Project"), id)
		assert.Equal(t, []string{"Bearer the-backends-key"}, header.Values("Authorization"))
		assert.Empty(t, header.Get("X-Other"))
	}
}

func TestNoHeaderIsForwardedUnlessItIsNamed(t *testing.T) {
	g := newGateway(t)
	g.Backend.Answer(http.StatusOK)
	g.Start()
	awaitDelivery(t, g, send(t, g, "traces", "one", "X-Scope-OrgID", "north"))
	assert.NotRegexp(t, "north|"+gatewaytest.Token, fmt.Sprint(g.Backend.Accepted()))
}

func TestSettingsThatWouldLeakOrMixStopTheStart(t *testing.T) {
	g := newGateway(t)
	g.Setenv("BENCHCOL_GATEWAY_FORWARD_HEADERS", "[authorization]")
	assert.Contains(t, g.Exec(2, g.Args...).Stderr, "authorization is meant for the gateway")

	g.Setenv("BENCHCOL_GATEWAY_FORWARD_HEADERS", "X-Scope-OrgID")
	g.Set("exporters.otlp_http/backend.sending_queue.batch={sizer: items, flush_timeout: 300ms}")
	assert.Contains(t, g.Exec(2, g.Args...).Stderr, "batch would mix tenants")

	g.Set("exporters.otlp_http/backend.sending_queue.batch.partition.metadata_keys=[x-scope-orgid]")
	g.Backend.Answer(http.StatusOK)
	g.Start()
	ids := []string{"north1", "south1", "north2", "south2"}
	for _, id := range ids {
		send(t, g, "traces", id, "X-Scope-OrgID", id[:5])
	}
	awaitDelivery(t, g, ids...)
	for _, id := range ids {
		assert.Equal(t, id[:5], requestsWith(g, id)[0].Header.Get("X-Scope-OrgID"))
	}
}
