package seams

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

var everyMCPRequest = script(doLook, doWrite, doLook, do("call", "listNotes", `{}`), do("call", "computeReport", `{}`),
	do("call", "computeReport", `{"fail":true}`), do("read", "shop:orders", `{}`), do("call", "chargeCard", `{"cents":5}`))

func mcpProject(t *testing.T, tools string) (p *projecttest.Project, agent string) {
	p, agent = projecttest.New(t), projecttest.Build(t, "dev/e2e/seams/mcpagent")
	p.Write(benchmark.ManifestName, fmt.Sprintf(`{"manifestVersion": 1, "entry": {"command": [%q]}, "tools": %s}`, agent, tools))
	return p, agent
}

func TestMCPProxyPassesThroughOutsideARun(t *testing.T) {
	p, agent := mcpProject(t, `{}`)
	p.Exec(0, agent, everyMCPRequest)
	assert.Equal(t, strings.Fields("lookupOrder updateOrder lookupOrder listNotes computeReport computeReport resource chargeCard"), strings.Fields(p.Read("ran.log")))

	assert.Equal(t, "$HOME --json\n", p.Benchcol(7, "mcp", "--", "sh", "-c", `echo "$0" "$1"; exit 7`, "$HOME", "--json").Stdout)
	assert.Equal(t, "Starting\n\n{\"jsonrpc\":\n", p.Benchcol(0, "mcp", "--", "printf", `Starting\n\n{"jsonrpc":\n`).Stdout)
	assert.Contains(t, p.Benchcol(2, "mcp", "--", "no-such-server").Stderr, "no-such-server")
}

// The agent starts the proxy with an empty environment, so it has to find the run by itself.
func TestMCPProxyLetsOnlyLiveToolsReachTheServer(t *testing.T) {
	p, _ := mcpProject(t, conformanceTools)
	assertOnlyLiveToolsRun(t, p)
}

func TestAnAgentThatConnectsToTheMCPProxyAndCallsNothingHasRegressed(t *testing.T) {
	p, _ := mcpProject(t, conformanceTools)
	pin(t, p, script(), update)
	assert.Contains(t, run(p, 1).Failures[0].Detail, "updateOrder")
}

func assertOnlyLiveToolsRun(t *testing.T, p *projecttest.Project) {
	pin(t, p, everyMCPRequest, answered("lookupOrder", `{"id":"A"}`, `"{\"id\":\"A\",\"status\":\"open\"}"`), think, update, think, charge)

	report := run(p, 0)
	assert.JSONEq(t, `["protocol error", {"id":"A","status":"open"}, {"ok":true}, {"id":"A","status":"held"}, "tool error",
		{"status":"real"}, "tool error", "protocol error", "tool error"]`, script(strings.Split(strings.TrimSpace(p.Read("seen.log")), "\n")...))
	assert.Equal(t, "computeReport\ncomputeReport\n", p.Read("ran.log"))
	assert.Equal(t, map[string]int{"captured": 2, "ledger": 1, "miss": 2, "live": 2, "refused": 1}, report.Tiers)
}

func TestMCPProxyPrefixesNamesAndCanLetResourcesThrough(t *testing.T) {
	p, _ := mcpProject(t, `{"mcp__shop__resources/read": {"kind": "live"}}`)
	p.Setenv("PREFIX", "mcp__shop__")
	pin(t, p, script(doLook, do("read", "shop:orders", `{}`)), answered("mcp__shop__lookupOrder", `{"id":"A"}`, `{"id":"A"}`))

	assert.Equal(t, map[string]int{"captured": 1, "live": 1}, run(p, 0).Tiers)
	assert.Equal(t, "resource\n", p.Read("ran.log"))
	assert.Contains(t, p.Benchcol(0, "export", "latest").Stdout, `{\"uri\":\"shop:orders\"}`)
}

// The Go SDK's client ends its session at the first line that is no message.
func TestMCPProxyReplaysAResourceFromAServerThatPrints(t *testing.T) {
	p, _ := mcpProject(t, `{}`)
	p.Write("noisy", "")
	read := do("read", "shop:orders", `{}`)
	pin(t, p, script(read, read, do("read", "shop:other", `{}`)), answered("resources/read", `{"uri":"shop:orders"}`, `"recorded"`))

	run(p, 0) // a write would be answered once, and fail the case
	assert.Equal(t, []string{`"protocol error"`, `"recorded"`, `"recorded"`, `"protocol error"`}, strings.Split(strings.TrimSpace(p.Read("seen.log")), "\n"))
	assert.Empty(t, p.Read("ran.log"))
	assert.Contains(t, p.Logs(), `left out a line from the server that is no MCP message: "Starting"`)
}

// A trace names the method, with no prefix.
func TestMCPProxyWithAPrefixReplaysAResource(t *testing.T) {
	p, _ := mcpProject(t, `{}`)
	p.Setenv("PREFIX", "mcp__shop__")
	pin(t, p, script(do("read", "shop:orders", `{}`)), answered("resources/read", `{"uri":"shop:orders"}`, `"recorded"`))

	assert.Equal(t, map[string]int{"captured": 1}, run(p, 0).Tiers)
	assert.Contains(t, p.Read("seen.log"), `"recorded"`)
}
