//go:build unix

// Package formats_test opens what earlier releases stored. Each folder of
// testdata is a project as one release left it, and never changes.
package formats_test

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/testkit/repotest"
)

var freeze = flag.String("freeze", "", "write today's formats to a new `folder` of testdata")

// reading is a command, and the JSON that the release printed for it.
type reading struct {
	Args   []string `json:"args"`
	Output any      `json:"output"`
}

func newProject(t *testing.T) *projecttest.Project {
	p := projecttest.New(t).WithProgram("dev/examples/support")
	p.Setenv("BENCHCOL_STORE", "bench.db")
	p.Setenv("BENCHCOL_BUNDLE_KEY", "the key of the test data")
	return p
}

// skipRefunds puts an agent with a regression in the example's place.
func skipRefunds(p *projecttest.Project) {
	p.WithModel().Edit("otis-benchmark.json", `["support"]`, p.Looper("-drop", "refundOrder"))
}

func eachRelease(t *testing.T, test func(t *testing.T, p *projecttest.Project)) {
	t.Parallel()
	releases, err := os.ReadDir("testdata")
	require.NoError(t, err)
	require.NotEmpty(t, releases)
	for _, release := range releases {
		t.Run(release.Name(), func(t *testing.T) {
			p := newProject(t)
			require.NoError(t, os.CopyFS(p.Root, os.DirFS(filepath.Join("testdata", release.Name()))))
			test(t, p)
		})
	}
}

func TestAStoreReadsAsItDid(t *testing.T) {
	eachRelease(t, func(t *testing.T, p *projecttest.Project) {
		var readings []reading
		require.NoError(t, json.Unmarshal([]byte(p.Read("readings.json")), &readings))
		require.NotEmpty(t, readings)
		for _, then := range readings {
			var now any
			p.Benchcol(0, then.Args...).JSON(&now)
			assert.Equal(t, then.Output, withoutAdditions(now, then.Output), "benchcol %v", then.Args)
		}
	})
}

// withoutAdditions drops the members that a later release has added.
func withoutAdditions(now, then any) any {
	switch now := now.(type) {
	case map[string]any:
		before, _ := then.(map[string]any)
		for name := range now {
			if name == "checksChanged" { // it is true of any baseline that an earlier grader graded
				now[name] = before[name]
			} else if _, existed := before[name]; existed {
				now[name] = withoutAdditions(now[name], before[name])
			} else {
				delete(now, name)
			}
		}
	case []any:
		before, _ := then.([]any)
		for i := range min(len(now), len(before)) {
			now[i] = withoutAdditions(now[i], before[i])
		}
	}
	return now
}

func TestAStoresRecordingsAreSearchedAndErased(t *testing.T) {
	eachRelease(t, func(t *testing.T, p *projecttest.Project) {
		search := p.Serve("benchcol view") + "recordings?q=cracked+bowls"
		_, page := projecttest.Get(t, search, "")
		assert.Contains(t, page, "Two of my bowls arrived cracked")

		p.Benchcol(0, "recordings", "erase", "cracked")
		_, page = projecttest.Get(t, search, "")
		assert.Contains(t, page, "No turn matches")
		assert.NotContains(t, p.Read("bench.db"), "cracked")
	})
}

func TestRecordingAgainAddsNothing(t *testing.T) {
	eachRelease(t, func(t *testing.T, p *projecttest.Project) {
		before := p.Benchcol(0, "recordings", "list", "--json").Stdout
		p.Benchcol(0, "record", "conversations.jsonl")
		assert.JSONEq(t, before, p.Benchcol(0, "recordings", "list", "--json").Stdout)
	})
}

func TestALockfileBundleAndBaselineStillGate(t *testing.T) {
	eachRelease(t, func(t *testing.T, p *projecttest.Project) {
		require.NoError(t, os.Remove(filepath.Join(p.Root, "bench.db")))
		p.Write("prompt.txt", p.Read("prompt.txt")+"\n")
		job := p.Benchcol(0, "ci", "--kind", "full", "--repeats", "1", "--trigger", "pull_request", "--baseline", "baseline.json")
		assert.NotContains(t, job.Stderr, "warning")
		assert.Contains(t, p.Read(".otis-bench/comment.md"), "inconclusive", "there is a delta from the baseline")

		skipRefunds(p)
		p.Benchcol(1, "ci", "--kind", "smoke", "--trigger", "pull_request", "--baseline", "baseline.json")
	})
}

func TestAJobsArtifactStillOpens(t *testing.T) {
	eachRelease(t, func(t *testing.T, p *projecttest.Project) {
		require.NoError(t, os.Remove(filepath.Join(p.Root, "bench.db")))
		var opened struct {
			Gate struct {
				Verdict string
				Failed  []string
			}
		}
		p.Benchcol(0, "report", "run.age", "--json").JSON(&opened)
		require.Equal(t, "failed", opened.Gate.Verdict)
		assert.Regexp(t, `- refundOrder +not called`, p.Benchcol(0, "report", "run.age", "--case", opened.Gate.Failed[0]).Stdout)
	})
}

func TestAGateKeepsItsDiffsAndItsDefinition(t *testing.T) {
	eachRelease(t, func(t *testing.T, p *projecttest.Project) {
		var listed struct {
			Suites []struct {
				Name     string
				LastGate struct{ ID string }
			}
		}
		p.Benchcol(0, "suite", "list", "--json").JSON(&listed)
		require.NotEmpty(t, listed.Suites)
		for _, stored := range listed.Suites {
			shown := p.Benchcol(0, "suite", "show", stored.LastGate.ID).Stdout
			if stored.Name == "skipped-refunds" {
				assert.Contains(t, shown, `[-{"amountCents":5400,`)
			}
			p.Benchcol(0, "suite", "create", stored.Name, "--replace", "--intended", "model")
			assert.Contains(t, p.Benchcol(0, "suite", "show", stored.LastGate.ID).Stdout, "has been replaced since")
		}
	})
}

// Run it with -freeze NAME when a format gets a new version.
func TestFreeze(t *testing.T) {
	if *freeze == "" {
		t.Skip("only with -freeze")
	}
	p := newProject(t).Copy("dev/examples/support")
	p.Edit("otis-benchmark.json", `"go", "run", "."`, `"support"`)
	p.Edit("otis-benchmark.json", `"*.go", `, ``)
	p.Write("otis-benchmark.checks.json", `{"checksVersion": 1, "checks": [{"name": "frugal", "budget": {"toolCalls": 6}}]}`+"\n")
	var recorded struct{ Recordings []string }
	p.Benchcol(0, "record", "conversations.jsonl", "--json").JSON(&recorded)
	p.Benchcol(0, "pin")
	p.Benchcol(0, "ci", "--kind", "full", "--trigger", "push", "--repeats", "1", "--baseline", "baseline.json")
	var green, red struct {
		RunID    string
		Failures []struct{ CaseID string }
	}
	p.Benchcol(0, "run", "--json").JSON(&green)
	manifest := p.Read("otis-benchmark.json")
	skipRefunds(p)
	p.Benchcol(1, "run", "--json", "--baseline", green.RunID).JSON(&red)
	var job struct{ RunID string }
	p.Benchcol(1, "ci", "--kind", "smoke", "--trigger", "pull_request", "--repeats", "1", "--baseline", "baseline.json", "--out", ".", "--json").JSON(&job)
	p.Benchcol(0, "suite", "create", "skipped-refunds")
	p.Benchcol(1, "suite", "run", "skipped-refunds")
	p.Write("otis-benchmark.json", manifest)
	p.Benchcol(0, "suite", "create", "nightly", "--max-divergence", "1")
	p.Benchcol(0, "suite", "run", "nightly")
	p.Benchcol(0, "keys", "create", "laptop")

	var agents struct{ Recordings []string }
	p.Benchcol(0, "record", "--workflow", "agents", "--json", repotest.Path("internal/cases/record/testdata/agents/openai-agents-js-shop.jsonl.gz")).JSON(&agents)

	readings := []reading{
		{Args: []string{"recordings", "list"}},
		{Args: []string{"recordings", "show", recorded.Recordings[0]}},
		{Args: []string{"report", green.RunID}},
		{Args: []string{"report", red.RunID}},
		{Args: []string{"report", red.RunID, "--case", red.Failures[0].CaseID}},
		{Args: []string{"report", job.RunID}},
		{Args: []string{"suite", "show", "nightly"}},
		{Args: []string{"keys", "list"}},
	}
	for _, id := range agents.Recordings {
		readings = append(readings, reading{Args: []string{"recordings", "show", id}})
	}
	for i := range readings {
		readings[i].Args = append(readings[i].Args, "--json")
		p.Benchcol(0, readings[i].Args...).JSON(&readings[i].Output)
	}
	encoded, err := json.MarshalIndent(readings, "", " ")
	require.NoError(t, err)
	p.Write("readings.json", string(encoded)+"\n")

	folder := filepath.Join("testdata", *freeze)
	require.NoError(t, os.Mkdir(folder, 0o755))
	for _, name := range []string{
		"bench.db", "baseline.json", "run.age", "readings.json", "conversations.jsonl", "prompt.txt",
		"otis-benchmark.json", "otis-benchmark.checks.json", "otis-benchmark.lock.json", "otis-benchmark.bundle.age",
	} {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(p.Read(name)), 0o644))
	}
}
