package seams

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/store"
)

// guest is one language's agent in testdata/guests.
type guest struct {
	project func(*testing.T) *projecttest.Project
	program []string
	entries map[string]string
}

func (g guest) test(t *testing.T) {
	start, err := json.Marshal(append(g.program, "serve"))
	require.NoError(t, err)
	g.entries["service"] = fmt.Sprintf(`{"http": {"start": %s, "url": "http://127.0.0.1:${PORT}/", "format": "template", "body": {"text": "${MESSAGE}"}}}`, start)
	for name, entry := range g.entries {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g.testReplay(t, entry, name == "service" || name == "child")
		})
	}
	t.Run("without a case", func(t *testing.T) {
		t.Parallel()
		g.testAlone(t)
	})
}

func (g guest) testReplay(t *testing.T, entry string, alsoIdle bool) {
	p := g.project(t)
	p.Write(benchmark.ManifestName, `{"manifestVersion": 1, "entry": `+entry+`, "tools": `+conformanceTools+`}`)
	write := answered("updateOrder", `{"id":"A","cents":5}`, `{"ok":true}`)
	write.CallID = "w"
	pin(t, p, "Charge A", lookup, think, benchmark.Step{Kind: benchmark.StepPause, CallID: "w"}, benchmark.Step{Kind: benchmark.StepDecision}, write,
		answered("computeReport", `{}`, `1`), benchmark.Step{Kind: benchmark.StepValue, Name: "now", Value: []byte(`"noon"`)})

	report := run(p, 0, "--repeats", "2", "--concurrency", "1", "--case-timeout", "1")
	assert.Equal(t, map[string]int{"captured": 4, "live": 2}, report.Tiers)
	const seen = `[{"id":"A","status":"open"}, true, {"ok":true}, {"live":"computeReport"}, "noon"]`
	assert.JSONEq(t, script(seen, seen), seenBy(p))
	assert.Equal(t, "computeReport\ncomputeReport\n", p.Read("ran.log"))
	assert.Contains(t, storedResults(t, p, report.RunID), `{"live":"computeReport"}`)

	if alsoIdle { // only its declaration shows the seam
		p.Setenv("IDLE", "1")
		assert.Empty(t, run(p, 1).Tiers)
	}
}

func (g guest) testAlone(t *testing.T) {
	p := g.project(t)
	// An earlier benchcol has no other route for a process that takes no jobs.
	earlier := http.NewServeMux()
	earlier.HandleFunc("POST /v1/jobs/current/", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"tier": "captured", "result": 1, "value": "2", "decision": {"approved": true}}`)
	})
	idle := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusConflict) })
	hangsUp := http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	for _, handler := range []http.Handler{earlier, idle, hangsUp} {
		runner := httptest.NewServer(handler)
		t.Cleanup(runner.Close)
		p.Setenv("BENCHCOL_URL", runner.URL)
		p.Exec(0, append(g.program, "once")...)
	}
	const refused = `["not run", "not run", "not run", "not run", "not run"]`
	assert.JSONEq(t, script(`[1, true, 1, 1, "2"]`, refused, refused), seenBy(p))
	assert.Empty(t, p.Read("ran.log"))
}

// storedResults are the tools' results in the first repeat of a run of one case, without spaces.
func storedResults(t *testing.T, p *projecttest.Project, runID string) (results []string) {
	caseRun := benchspan.CaseRun{RunID: runID, CaseID: p.Recordings()[0].ID}
	db, err := store.OpenExisting(t.Context(), store.DefaultPath(p.Root))
	require.NoError(t, err)
	defer db.Close()
	telemetry, err := db.Telemetry(t.Context(), caseRun)
	require.NoError(t, err)
	for _, resource := range telemetry.Traces.ResourceSpans().All() {
		for _, scope := range resource.ScopeSpans().All() {
			for _, span := range scope.Spans().All() {
				if result, ok := span.Attributes().Get(benchspan.Result); ok {
					results = append(results, strings.ReplaceAll(result.Str(), " ", ""))
				}
			}
		}
	}
	return results
}

func seenBy(p *projecttest.Project) string {
	return script(strings.Split(strings.TrimSpace(p.Read("seen.log")), "\n")...)
}

func withSeam(language string) func(*testing.T) *projecttest.Project {
	return func(t *testing.T) *projecttest.Project {
		p := projecttest.New(t).WithToolchains().Copy("dev/e2e/seams/testdata/guests/" + language)
		p.Benchcol(0, "init", "--seam", language)
		return p
	}
}

func TestNodeToolsWorkWhereNoJobIsTaken(t *testing.T) {
	guest{withSeam("node"), []string{"node", "guest.mjs"}, map[string]string{
		"child":  `{"module": "./guest.mjs", "export": "child"}`,
		"thread": `{"module": "./guest.mjs", "export": "thread"}`,
	}}.test(t)
}

func TestPythonToolsWorkWhereNoJobIsTaken(t *testing.T) {
	guest{withSeam("python"), []string{"python3", "guest.py"}, map[string]string{
		"fork":  `{"module": "./guest.py", "export": "fork"}`,
		"child": `{"module": "./guest.py", "export": "spawn"}`,
	}}.test(t)
}

func TestGoToolsWorkWhereNoJobIsTaken(t *testing.T) {
	agent := projecttest.Build(t, "dev/e2e/seams/testdata/guests/goagent")
	guest{func(t *testing.T) *projecttest.Project { return projecttest.New(t) }, []string{agent}, map[string]string{
		"child": fmt.Sprintf(`{"command": [%q, "child"]}`, agent),
	}}.test(t)
}
