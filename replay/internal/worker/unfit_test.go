package worker

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/privacy/policy"
)

func TestAReasonForCIGetsTheRulesAndAlwaysTheDetectors(t *testing.T) {
	config := policy.DefaultConfig()
	config.Content, config.Rules = policy.ContentPass, []policy.Rule{{Patterns: []string{"falcon"}}}
	own, err := policy.New(config)
	require.NoError(t, err)
	w := &Worker{log: &Log{Policy: own}}
	w.serveUnfit(httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/", strings.NewReader(`{"reason":"no falcon for ida@example.org"}`)))
	assert.Equal(t, "no [REDACTED:custom] for [REDACTED:email]", w.whyExited())
}
