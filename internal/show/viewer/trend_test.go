package viewer

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/gate"
)

func TestAnOutageIsNoFullPassRate(t *testing.T) {
	f := newFixture(t)
	require.NoError(t, f.db.StartRun(t.Context(), store.Run{ID: "outage", VersionID: "ver_1", Plan: of(numbered(18).Cases...)}))
	f.spans("outage", of(numbered(2).Cases...), right)
	require.NoError(t, f.db.EndRun(t.Context(), "outage", store.RunCompleted))

	assert.Regexp(t, "Pass rate 11.1% 2 of 18 case runs, 16 not proved .* 11.1% 16 not proved", f.text("/"))
	assert.Contains(t, f.text("/runs/outage"), "11.1%")
	few := figures{Tokens: mean{10, 2}}
	few.CaseRuns, few.Unknown = 18, 16
	assert.False(t, measures[1].of(few).Known(), "two case runs stand for no job")
}

func TestARunOfChosenCasesIsListedAndNotPlotted(t *testing.T) {
	f := newFixture(t)
	f.run("all", numbered(4), right, right, right, wrong)
	f.run("rerun", numbered(1), wrong)
	assert.Contains(t, f.html("/"), "Pass rate over 1 job, ending at 75%")
	assert.Contains(t, f.text("/"), "rerun")

	require.NoError(t, f.db.StartRun(t.Context(), store.Run{ID: "fewer pinned", VersionID: "ver_2", Plan: of(numbered(2).Cases...)}))
	f.spans("fewer pinned", of(numbered(2).Cases...), right)
	assert.Contains(t, f.html("/"), "Pass rate over 2 jobs, ending at 100%")
}

func TestAJobsShardsAreOnePoint(t *testing.T) {
	f := newFixture(t)
	checks, err := f.checks()
	require.NoError(t, err)
	keep := func(result gate.Result) {
		require.NoError(t, result.Decide(t.Context(), gate.Evidence{Related: f.db.Related, Summarize: checks.Of(f.db)}, nil))
		require.NoError(t, result.Keep(t.Context(), f.db))
	}
	cases := numbered(4).Cases
	f.runAs(store.Run{ID: "first", Purpose: store.MainRun, Plan: of(cases[:3]...)}, right)
	f.runAs(store.Run{ID: "second", Purpose: store.MainRun, Plan: of(cases[3:]...)}, wrong)
	keep(gate.Result{MainRuns: []string{"first"}, Shard: gate.Shard{Index: 1, Count: 2}})
	keep(gate.Result{MainRuns: []string{"second"}, Shard: gate.Shard{Index: 2, Count: 2}})
	assert.NotContains(t, f.html("/"), "Pass rate over", "the job has no result before its merge")

	keep(gate.Result{MainRuns: []string{"first", "second"}})
	assert.Contains(t, f.html("/"), "Pass rate over 1 job, ending at 75%")
}
