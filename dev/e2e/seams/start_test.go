package seams

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// assertOneError runs with several workers, which must not each repeat the cause.
func assertOneError(t *testing.T, p *projecttest.Project, want string) {
	t.Helper()
	output := p.Benchcol(2, "run", "--repeats", "4")
	assert.Equal(t, 1, strings.Count(output.Stdout+output.Stderr, want), output.Stderr)
}

func TestWhatAHostLacksIsNamed(t *testing.T) {
	for want, functions := range map[string]string{
		"./agent.mjs needs Node.js, and there is no node on PATH": `"entry": {"module": "./agent.mjs"}`,
		"./agent.py needs Python, and there is no .venv":          `"entry": {"module": "./agent.py"}`,
		"has lost its interpreter":                                `"entry": {"module": "./moved/agent.py"}`,
		"entry.module: there is no file ./agent.ts":               `"entry": {"module": "./agent.ts"}`,
		"endState.module: there is no file ./state.mjs":           `"entry": {"module": "./agent.mjs"}, "endState": {"module": "./state.mjs"}`,
		`endState needs "export"`:                                 `"entry": {"module": "./agent.mjs"}, "endState": {}`,
		"./agent.rb is not JavaScript, TypeScript or Python":      `"entry": {"module": "./agent.rb"}`,
		`entry.nodeArgs belongs in an entry that has "module"`:    `"entry": {"command": ["node"], "nodeArgs": []}`,
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			p := projecttest.New(t)
			for _, name := range []string{"agent.mjs", "agent.py", "agent.rb", "moved/agent.py", "moved/.venv/pyvenv.cfg"} {
				p.Write(name, "")
			}
			pin(t, p, "Hello")
			p.Write(benchmark.ManifestName, `{"manifestVersion": 1, `+functions+`}`)
			p.Setenv("PATH", filepath.Dir(projecttest.Build(t, "cmd/benchcol")))
			assertOneError(t, p, want)
		})
	}
}
