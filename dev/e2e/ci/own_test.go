package ci

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/testkit/githubtest"
)

func TestFunctionsJudgesAndCostLimitsHaveASayInAJob(t *testing.T) {
	onEachBackend(t, func(t *testing.T, r *repo) {
		var objects atomic.Bool
		judge := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			pass := "true"
			if body, _ := io.ReadAll(request.Body); objects.Load() && bytes.Contains(body, []byte(orders[0])) {
				pass = "false"
			}
			_, _ = io.WriteString(w, `{"choices": [{"message": {"content": "{\"reason\": \"the teapot\", \"pass\": `+pass+`}"}}]}`)
		}))
		defer judge.Close()
		r.Setenv("BENCHCOL_MODEL_URL", judge.URL)
		r.Write("prompt.txt", "tokens:100")
		r.Write("rules.txt", "one")
		r.Write(benchmark.ChecksFileName, fmt.Sprintf(`{"checksVersion": 1, "judges": [{"use": "faithful", "model": "m", "blocking": true}], "checks": [
			{"name": "noted", "function": {"command": [%q, "rules.txt"]}}, {"name": "cost", "costLimit": {"tokens": 1.2}}]}`, projecttest.Build(t, "dev/e2e/ci/agent")))
		assert.Contains(t, r.ci(0, pushToMain).comment, "tokens were not compared, since there is no baseline")
		assert.True(t, r.ci(0, githubtest.PullRequest()).Cached)

		r.Write("rules.txt", "two")
		objects.Store(true)
		judged := r.ci(1, githubtest.PullRequest(), "--no-escalate")
		assert.Contains(t, judged.comment, "the judge said no")
		assert.Contains(t, judged.comment, "1.00 times the baseline's tokens on 4 cases")
		assert.Greater(t, judged.turns, len(orders), "the judge is asked about fresh repeats too")

		objects.Store(false)
		r.Write("prompt.txt", "tokens:100 tokens:50")
		assert.Contains(t, r.ci(1, githubtest.PullRequest()).comment, "1.50 times the baseline's tokens on 4 cases, over the limit of 1.2")
		r.Edit(benchmark.ChecksFileName, "1.2", "1.5")
		r.ci(0, githubtest.PullRequest())
	})
}
