// Package adapters takes agents on real frameworks from their production traces
// to a gate, through the binary. Its tests run only under .ci/adapters.
package adapters

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/dev/internal/scripted"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/testkit/repotest"
)

// mostChangedLines is what adopting benchcol may cost.
const mostChangedLines = 10

// app is a project with an agent in it.
type app struct {
	*projecttest.Project
	t       *testing.T
	model   *scripted.Model
	backend *projecttest.Backend
	// given is the text of each file that nobody had to write for benchcol.
	given map[string]string
}

// newApp copies folders of testdata into a project whose OpenAI clients reach the script.
func newApp(t *testing.T, script func(scripted.Request) scripted.Answer, folders ...string) *app {
	t.Helper()
	a := &app{Project: projecttest.New(t).WithFrameworks(), t: t, model: scripted.Start(t, script), backend: projecttest.NewBackend(t)}
	for _, folder := range folders {
		a.Copy("dev/e2e/adapters/testdata/" + folder)
	}
	a.Setenv("OPENAI_BASE_URL", a.model.URL)
	a.Setenv("OPENAI_API_KEY", "none")
	a.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", a.backend.URL)
	a.Setenv("BENCHCOL_BUNDLE_KEY", strings.Repeat("0123456789abcdef", 2))
	return a
}

// produce runs the agent as production does, and keeps its spans in traces.jsonl.
// It returns the lines that the real tools wrote.
func (a *app) produce(command ...string) (realCalls []string) {
	a.t.Helper()
	a.Exec(0, command...)
	traces := a.backend.Drain()
	require.NotEmpty(a.t, traces, "production exported no spans")
	a.Write("traces.jsonl", traces)
	a.model.Drain()
	return a.DrainRealCalls()
}

// adopt records traces.jsonl and runs init with these flags. From here on, lines
// count as changed: those of an entry that init drafts too, but not its manifest
// and seam.
func (a *app) adopt(initFlags ...string) projecttest.Output {
	a.t.Helper()
	a.given = a.sources()
	a.Benchcol(0, "record", "traces.jsonl")
	output := a.Benchcol(0, append([]string{"init"}, initFlags...)...)
	a.given[benchmark.ManifestName] = a.Read(benchmark.ManifestName)
	return output
}

// vendor copies files of replay/seam to the project's root, as init does.
func (a *app) vendor(names ...string) {
	a.t.Helper()
	for _, name := range names {
		text, err := os.ReadFile(repotest.Path("replay/seam/" + name))
		require.NoError(a.t, err)
		a.Write(path.Base(name), string(text))
	}
}

// goGreen pins what was recorded, and requires that so many cases pass with few
// lines changed since adopt.
func (a *app) goGreen(cases int) report {
	a.t.Helper()
	changed := a.changedLines()
	a.t.Logf("%d lines changed", changed)
	assert.LessOrEqual(a.t, changed, mostChangedLines)
	a.Benchcol(0, "pin")
	green := a.run(0)
	require.Equal(a.t, cases, green.Passed)
	return green
}

// report is what these tests read of `run --json`.
type report struct {
	RunID    string
	CaseRuns int
	Passed   int
	Failures []struct{ Detail string }
	Tiers    map[string]int
}

// details joins what the failures say.
func (r report) details() (text string) {
	for _, failure := range r.Failures {
		text += failure.Detail + "\n"
	}
	return text
}

// run runs the cases. No real tool may run, and no span may reach production.
func (a *app) run(status int) (r report) {
	a.t.Helper()
	a.Benchcol(status, "run", "--json", "--concurrency", "1").JSON(&r)
	assert.Empty(a.t, a.DrainRealCalls(), "a real tool ran")
	assert.Empty(a.t, a.backend.Drain(), "a run's spans reached production")
	return r
}

// runEdited runs the cases with one edit to a file, and takes the edit back.
func (a *app) runEdited(status int, name, old, replacement string) report {
	a.t.Helper()
	defer a.Write(name, a.Read(name))
	a.Edit(name, old, replacement)
	return a.run(status)
}

// acceptRenamedAgent requires that the cases fail only for an agent's new name, and pass once that is accepted.
// It returns the system prompt with which the turn of this message began.
func (a *app) acceptRenamedAgent(cases int, name, message string) (system string) {
	a.t.Helper()
	a.model.Drain()
	renamed := a.run(1)
	assert.Contains(a.t, renamed.details(), "ended with the agent "+name)
	assert.NotContains(a.t, renamed.details(), "ended with an error")
	a.Benchcol(0, "accept", renamed.RunID, "--cause", "agent", "--reason", "Renamed")
	assert.Equal(a.t, cases, a.run(0).Passed)
	requests := a.model.Drain()
	first := slices.IndexFunc(requests, func(r scripted.Request) bool { return r.User() == message })
	require.GreaterOrEqual(a.t, first, 0)
	return requests[first].System
}

// changedLines counts a line that replaces another once, and no blank line.
func (a *app) changedLines() (changed int) {
	now := a.sources()
	for name := range a.given {
		now[name] += "" // a deleted file's lines count
	}
	for name, text := range now {
		changed += max(linesNotIn(text, a.given[name]), linesNotIn(a.given[name], text))
	}
	return changed
}

func linesNotIn(text, other string) (count int) {
	unmatched := map[string]int{}
	for line := range strings.Lines(other) {
		unmatched[line]++
	}
	for line := range strings.Lines(text) {
		if unmatched[line]--; unmatched[line] < 0 && strings.TrimSpace(line) != "" {
			count++
		}
	}
	return count
}

// sources reads the project's files, less the seams and what programs leave behind.
func (a *app) sources() map[string]string {
	files := map[string]string{}
	require.NoError(a.t, fs.WalkDir(os.DirFS(a.Root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		leftBehind := strings.HasPrefix(entry.Name(), ".") || entry.Name() == "__pycache__" || entry.Name() == "node_modules"
		switch {
		case leftBehind && entry.IsDir():
			return fs.SkipDir
		case leftBehind || entry.IsDir():
		default:
			if text := a.Read(name); !strings.Contains(text[:min(len(text), 400)], "`benchcol init") {
				files[name] = text
			}
		}
		return nil
	}))
	return files
}
