package seams

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// serveShop starts a command that prints a URL, and puts that in $SHOP_URL.
func serveShop(p *projecttest.Project, command ...string) (url string) {
	url = p.Background(command...)
	p.Setenv("SHOP_URL", url)
	return url
}

func httpMCPProject(t *testing.T, way, tools string) (p *projecttest.Project, agent, url string) {
	p, agent = mcpProject(t, tools)
	p.Setenv("WAY", way)
	if way == "variable" {
		p.Edit(benchmark.ManifestName, `"tools"`, `"mcpServers": [{"urlVariable": "SHOP_URL"}], "tools"`)
	}
	return p, agent, serveShop(p, agent, "http")
}

// The listener is told to pass calls through, which must count for nothing in a run.
func TestOnlyLiveToolsReachAnMCPServerOnHTTP(t *testing.T) {
	for _, way := range []string{"variable", "bridge", "listener"} {
		t.Run(way, func(t *testing.T) {
			p, _, _ := httpMCPProject(t, way, conformanceTools)
			assertOnlyLiveToolsRun(t, p)
		})
	}
}

func TestEachWorkersMCPCallsGoToItsOwnCase(t *testing.T) {
	const cases = 6
	p, _, _ := httpMCPProject(t, "variable", `{}`)
	p.Edit(benchmark.ManifestName, `"SHOP_URL"`, `"SHOP_URL", "prefix": "shop_"`)
	for n := range cases {
		args := fmt.Sprintf(`{"id":"order-%d"}`, n)
		record(t, p, script(do("call", "updateOrder", args)), answered("shop_updateOrder", args, `{"ok":true}`))
	}
	p.Benchcol(0, "pin")

	report := run(p, 0, "--concurrency", "3")
	assert.Equal(t, cases, report.Passed)
	assert.Equal(t, map[string]int{"captured": cases}, report.Tiers)
	assert.Empty(t, p.Read("ran.log"))
}

func TestARunningServiceReachesItsMCPServerThroughTheRunner(t *testing.T) {
	const token = "0123456789abcdef"
	p, agent, _ := httpMCPProject(t, "variable", `{}`)
	free := httptest.NewServer(nil)
	free.Close()
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		turn := p.Command("BENCHCOL_TOKEN=", "SHOP_URL="+free.URL+"/"+token+"/servers/SHOP_URL/mcp", agent, script(doLook))
		assert.NoError(t, turn.Run())
		fmt.Fprint(w, "done")
	}))
	defer service.Close()
	p.Setenv("BENCHCOL_TOKEN", token)
	p.Write(benchmark.ManifestName, fmt.Sprintf(`{"manifestVersion": 1, "mcpServers": [{"urlVariable": "SHOP_URL"}],
		"entry": {"http": {"url": %q, "listen": %q, "format": "template", "body": {"text": "${MESSAGE}"}}}}`, service.URL, free.Listener.Addr()))
	pin(t, p, "Look it up.", answered("lookupOrder", `{"id":"A"}`, `{"id":"A"}`))

	assert.Equal(t, map[string]int{"captured": 1}, run(p, 0).Tiers)
	assert.Empty(t, p.Read("ran.log"))
}

func TestAnAgentThatCallsNothingFailsOnlyIfItsMCPServerAnswered(t *testing.T) {
	down := httptest.NewServer(nil)
	down.Close()
	for _, way := range []string{"variable", "bridge", "listener"} {
		t.Run(way, func(t *testing.T) {
			p, _, _ := httpMCPProject(t, way, `{}`)
			p.Setenv("QUIET", "yes")
			pin(t, p, script(doWrite), update)
			assert.Len(t, run(p, 1).Failures, 1)

			p.Setenv("SHOP_URL", down.URL)
			assert.Contains(t, p.Benchcol(2, "run").Stderr, "no tool call reached benchcol")
			assert.Contains(t, p.Logs(), "cannot be reached")
		})
	}
}

func TestARunStopsIfItsMCPServerHasNoURL(t *testing.T) {
	p, _, _ := httpMCPProject(t, "variable", `{}`)
	pin(t, p, script(doLook), answered("lookupOrder", `{"id":"A"}`, `{"id":"A"}`))
	p.Setenv("SHOP_URL", "")
	assert.Contains(t, p.Benchcol(2, "run").Stderr, "mcpServers.0: set SHOP_URL")
}

func TestOutsideARunOnlyAListenerMustBeToldToPassCalls(t *testing.T) {
	p, agent, url := httpMCPProject(t, "bridge", `{}`)
	p.Exec(0, agent, script(doLook))
	assert.Equal(t, "lookupOrder\n", p.Read("ran.log"))

	p.Setenv("WAY", "variable")
	serveShop(p, "benchcol", "mcp", "--listen", "127.0.0.1:0", "--url", url)
	p.Exec(0, agent, script(doWrite))
	assert.Equal(t, "lookupOrder\n", p.Read("ran.log"))

	serveShop(p, "benchcol", "mcp", "--listen", "127.0.0.1:0", "--pass-through", "--url", url)
	p.Exec(0, agent, script(doWrite))
	assert.Equal(t, "lookupOrder\nupdateOrder\n", p.Read("ran.log"))
}

func TestMCPFlagsThatDoNotFitAreRefused(t *testing.T) {
	p := projecttest.New(t)
	url := projecttest.NewBackend(t).URL
	for args, cause := range map[string]string{
		"":                                 "either a server's command or its URL",
		"--url " + url + " -- true":        "either a server's command or its URL",
		url + " --prefix a":                "flags before the URL",
		"--header A:b -- true":             "for a server with a URL",
		"--pass-through " + url:            "needs --listen",
		"--listen :0 " + url:               "must be a loopback address",
		"--header A:${NO_SUCH_ONE} " + url: "${NO_SUCH_ONE}, which is not set",
	} {
		assert.Contains(t, p.Benchcol(2, append([]string{"mcp"}, strings.Fields(args)...)...).Stderr, cause)
	}
}
