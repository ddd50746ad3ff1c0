package viewer

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

const mergeConflict = "{\n<<<<<<< HEAD\n  \"a\": 1\n=======\n  \"a\": 2\n>>>>>>> main\n}\n"

func (f *fixture) writeFile(name, text string) {
	require.NoError(f.t, os.WriteFile(filepath.Join(f.Project.Root, name), []byte(text), 0o644))
}

func (f *fixture) setBaseline(versionID, runID string) {
	kept, err := f.keeper(f.t.Context(), nil)
	require.NoError(f.t, err)
	require.NoError(f.t, kept.Update(f.t.Context(), versionID, func(state *gate.State) {
		state.Baseline = &gate.Baseline{Key: gate.Key{VersionID: versionID}, Stage: gate.Stage{Run: &grade.Summary{RunID: runID}}}
	}))
}

func TestANewVersionLeavesTheDefaultBranchsBaselineOnShow(t *testing.T) {
	f := newFixture(t)
	f.Project = nil
	ids := map[string]string{}
	for _, name := range []string{"old", "main", "branch"} {
		lockfile, err := benchmark.NewLockfile([]benchmark.Case{f.record(name)}, "")
		require.NoError(t, err)
		require.NoError(t, f.db.AddVersion(t.Context(), lockfile))
		if ids[name] = lockfile.Benchmark.VersionID; name != "branch" {
			f.run("run_"+name, numbered(1), right)
			f.setBaseline(ids[name], "run_"+name)
		}
	}
	assert.Regexp(t, "Id "+ids["branch"]+" .* Run run_main .* Version "+ids["main"]+" .* A job on "+ids["branch"]+" has no baseline", f.text("/settings"))
	old := f.text("/settings?version=" + ids["old"])
	assert.Regexp(t, "Id "+ids["old"]+" .* Run run_old ", old)
	assert.NotContains(t, old, "another version")
}

func TestAMergeConflictIsNamedAndHidesNothingElse(t *testing.T) {
	f := newFixture(t)
	f.writeFile(benchmark.LockfileName, mergeConflict)
	assert.Contains(t, f.text("/"), benchmark.LockfileName+": line 2: the file has a merge conflict")
	f.setBaseline("ver_1", "pruned")
	assert.Regexp(t, "line 2: the file has a merge conflict.* Run pruned, which is not in this store", f.text("/settings"))

	f.run("decided", numbered(1), wrong)
	f.keepVerdict("decided")
	f.run("undecided", numbered(1), right)
	f.writeFile(benchmark.ChecksFileName, mergeConflict)
	assert.Regexp(t, benchmark.ChecksFileName+": line 2: the file has a merge conflict.* unreadable .*undecided failed 1 blocking case failed", f.text("/"))
}

func TestAChannelLinksOnlyToARecordingThatIsThere(t *testing.T) {
	f := newFixture(t)
	f.openChannel("listNotes")
	assert.Contains(t, f.text("/settings"), "case rec_1")
	assert.NotContains(t, f.html("/settings"), "/recordings/rec_1")
}

func TestTheFrontPageFollowsAProjectToItsFirstRun(t *testing.T) {
	f := newFixture(t)
	assert.Regexp(t, "benchcol record .* benchcol init .* benchcol pin .* does not hold runs for real.* benchcol run", f.text("/"))
	f.record("one")
	f.writeFile(benchmark.ManifestName, `{"manifestVersion": 1, "entry": ["./agent"]}`)
	assert.Regexp(t, "This store has 1 recording The project has a manifest .* Choose the turns", f.text("/"))
	assert.NotContains(t, f.text("/"), "benchcol record")
}

func TestEveryPageNamesTheStore(t *testing.T) {
	f := newFixture(t)
	f.Project.Store = filepath.Join(f.Project.Root, "team.db")
	assert.Contains(t, f.text("/suites"), "Settings team.db")
	f.Project.Artifact = "downloads/run.age"
	for _, path := range []string{"/", "/suites", "/settings"} {
		assert.Contains(t, f.text(path), "These pages show downloads/run.age")
	}
}
