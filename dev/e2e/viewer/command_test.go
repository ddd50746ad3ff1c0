//go:build unix

package viewer_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/api/auth"
	"github.com/benchcol/benchcol/internal/server/serveconfig"
	"github.com/benchcol/benchcol/internal/testkit/repotest"
	"github.com/benchcol/benchcol/internal/testkit/servertest"
)

func TestViewRefusesWhatItCannotDo(t *testing.T) {
	t.Parallel()
	p := projecttest.New(t)
	assert.Contains(t, p.Benchcol(2, "view", "--listen", "0.0.0.0:0").Stderr, "must be on loopback")
	assert.Contains(t, p.Benchcol(2, "view", "--listen", "4380").Stderr, "a host and a port")
	assert.Contains(t, p.Benchcol(2, "view", "--listen", ":0", "--store", "typo.db").Stderr, "typo.db")
	assert.Contains(t, p.Benchcol(2, "view", "--listen", ":0", "--root", "typo").Stderr, "not a folder")

	url := p.Serve("benchcol view --json")
	_, page := projecttest.Get(t, url, "")
	assert.Contains(t, page, "No runs yet")
	assert.Contains(t, p.Benchcol(2, "view", "--listen", strings.Trim(url, "htp:/")).Stderr, "--listen names another")
	assert.Contains(t, p.Benchcol(2, "view", "--listen", ":0", "run_none").Stderr, "run_none: not found")
}

func TestTheManualsCommandsServeTheirPages(t *testing.T) {
	t.Parallel()
	p := newShop(t)
	p.Benchcol(0, "run")
	blocks := repotest.Blocks(t, "docs/viewer.md", "sh")
	require.NotEmpty(t, blocks)
	for line := range strings.Lines(blocks[0]) {
		command, _, _ := strings.Cut(strings.TrimSpace(line), "#")
		status, page := projecttest.Get(t, p.Serve(command), "")
		assert.Equal(t, http.StatusOK, status, command)
		assert.Contains(t, page, "No blocking case failed", command)
	}
}

func TestAJobsArtifactOpensOnItsRun(t *testing.T) {
	t.Parallel()
	p := newShop(t)
	p.Setenv("BENCHCOL_BUNDLE_KEY", "a secret that only the tests of the viewer use")
	lowerTheRefundLimit(p)
	p.Benchcol(1, "ci", "--kind", "full", "--trigger", "pull_request", "--repeats", "1")
	p.Exec(0, "sh", "-c", "mv .otis-bench/run.age . && rm -r .otis-bench")

	url := p.Serve("benchcol view run.age")
	_, page := projecttest.Get(t, url, "")
	assert.Contains(t, page, "1 blocking case failed")
	_, page = projecttest.Get(t, url+regexp.MustCompile(`/cases/\w+`).FindString(page), "")
	assert.Regexp(t, `(?s)bowls arrived cracked.*id="decided"`, page)
	_, page = projecttest.Get(t, regexp.MustCompile(`/runs/.*`).ReplaceAllString(url, "/recordings?q=bowls"), "")
	assert.Regexp(t, `(?s)nothing is pinned from here.*class="turn".*B-2057`, page)
}

func TestTheTeamServerShowsAJobBehindItsKeys(t *testing.T) {
	t.Parallel()
	p, server := newShop(t), servertest.Start(t, serveconfig.Settings{})
	p.Setenv("OTIS_APP_URL", server.URL)
	p.Setenv("OTIS_BENCH_KEY", server.Key(t, auth.Admin).Secret)
	p.Benchcol(0, "record", "--workflow", "refunds", "refunds.jsonl")
	p.Benchcol(0, "pin")
	p.Benchcol(0, "ci", "--kind", "full", "--trigger", "push", "--repeats", "1", "--poll", "0.05")
	lowerTheRefundLimit(p)
	var job struct{ RunID, BaselineRunID string }
	p.Benchcol(1, "ci", "--kind", "full", "--trigger", "pull_request", "--repeats", "1", "--poll", "0.05", "--json").JSON(&job)

	status, _ := projecttest.Get(t, server.URL+"/runs/"+job.RunID, "")
	assert.Equal(t, http.StatusUnauthorized, status)
	key := server.Key(t, auth.CasesRead).Secret
	_, page := projecttest.Get(t, server.URL+"/runs/"+job.RunID, key)
	assert.Regexp(t, `(?s)1 blocking case failed.*run afresh.*since <a href="/runs/`+job.BaselineRunID, page)
	_, page = projecttest.Get(t, server.URL+regexp.MustCompile(`/runs/\w+/cases/\w+`).FindString(page), key)
	assert.Regexp(t, `(?s)id="decided".*refundOrder.*createTicket`, page)
	_, page = projecttest.Get(t, server.URL+"/settings", key)
	assert.Contains(t, page, job.BaselineRunID)
}
