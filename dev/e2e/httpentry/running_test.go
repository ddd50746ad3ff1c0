//go:build unix

package httpentry_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/scripted"
)

const secret = "0123456789abcdef"

// serve starts the shop under these variables, and names it in the manifest.
func (s shop) serve(members, listen string, env []string, flags ...string) {
	command := append(append([]string{"env"}, env...), "shop", "-listen", "127.0.0.1:0")
	url := s.Background(append(command, flags...)...)
	s.manifest(members, `"url": "`+url+`/chat", "format": "openai", "listen": "`+listen+`"`)
}

func TestARunningServiceGetsNoCaseUntilItHasTheVariablesThatAreAskedFor(t *testing.T) {
	s, listen := newShop(t), freeAddress(t)
	s.serve(modelSeam, listen, nil)
	assert.Contains(t, s.Benchcol(2, "run").Stderr, "must share a secret")

	s.Setenv("BENCHCOL_TOKEN", secret)
	stderr := s.Benchcol(2, "run").Stderr
	assert.Contains(t, stderr, "sent benchcol no model request")
	assert.NotContains(t, stderr, secret)
	assert.NotContains(t, stderr, providerKey)

	s.serve(modelSeam, listen, []string{"OPENAI_BASE_URL=http://" + listen + "/another-long-secret/openai/v1"})
	assert.Contains(t, s.Benchcol(2, "run").Stderr, "another secret")
	assert.Zero(t, s.saw("asked: Please refund"))

	s.model.Drain()
	s.serve(modelSeam, listen, regexp.MustCompile(`\b[A-Z_]+=\S+`).FindAllString(strings.ReplaceAll(stderr, "$BENCHCOL_TOKEN", secret), -1), "-traced")
	s.Benchcol(0, "ci", "--kind", "full", "--trigger", "manual", "--concurrency", "3") // which opens the port for several runs
	for _, request := range s.model.Drain() {
		assert.Equal(t, providerKey, request.Key)
		assert.Contains(t, request.User(), "Please refund", "the greeting costs no model call")
	}
	s.model.Follow(func(scripted.Request) scripted.Answer { return scripted.Say("We give no refunds.") })
	assert.Equal(t, len(orders), s.run(1).Failed)
	assert.Zero(t, s.saw("refunded for real"))
}

func TestATurnThatTimesOutInARunningServiceSpoilsNoOtherCase(t *testing.T) {
	s, listen := newShop(t), freeAddress(t)
	s.Setenv("BENCHCOL_TOKEN", secret)
	s.serve("", listen, []string{
		"BENCHCOL_URL=http://" + listen, "OTEL_EXPORTER_OTLP_ENDPOINT=http://" + listen + "/" + secret, "OTEL_BSP_SCHEDULE_DELAY=20",
	}, "-wrapped", "-traced", "-fault", "dawdle")
	s.model.Follow(func(request scripted.Request) scripted.Answer {
		response, err := http.Post("http://"+listen+"/v1/jobs/current/calls", "application/json", strings.NewReader(`{"tool": "refundOrder"}`))
		if assert.NoError(t, err) {
			assert.Equal(t, http.StatusUnauthorized, response.StatusCode)
			assert.NoError(t, response.Body.Close())
		}
		return refunds(request)
	})

	r := s.run(1, "--case-timeout", "1500ms", "--repeats", "2")
	require.Equal(t, 4, r.Passed, r.printed)
	assert.Contains(t, r.printed, "timed out")
	assert.Zero(t, s.saw("refunded for real"))
}
