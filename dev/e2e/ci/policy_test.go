package ci

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/base/encrypt"
	"github.com/benchcol/benchcol/internal/privacy/policy"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/store/artifact"
	"github.com/benchcol/benchcol/internal/testkit/githubtest"
)

// keptBy gives the logs, spans and recordings in a job's artifact.
func (r *repo) keptBy(red job) (logs, spans, recordings string) {
	key, err := encrypt.KeyFromEnv()
	require.NoError(r.t, err)
	location, runID, err := artifact.Open(filepath.Join(r.Root, red.Artifact), r.t.TempDir(), key)
	require.NoError(r.t, err)
	require.NoError(r.t, filepath.WalkDir(filepath.Dir(location), func(path string, _ fs.DirEntry, err error) error {
		if err == nil && filepath.Ext(path) == ".log" {
			var text []byte
			text, err = os.ReadFile(path)
			logs += string(text)
		}
		return err
	}))
	db, err := store.OpenExisting(r.t.Context(), location)
	require.NoError(r.t, err)
	defer db.Close()
	for _, id := range r.cases {
		if recording, err := db.Recording(r.t.Context(), id); err == nil {
			recordings += string(recording.Bytes)
		}
	}
	return logs, r.Benchcol(0, "export", runID, "--store", location).Stdout, recordings
}

func TestThePolicyAppliesToLogsSpansAndTheArtifactAlike(t *testing.T) {
	t.Setenv("BENCHCOL_BUNDLE_KEY", bundleKey)
	for name, c := range map[string]struct {
		settings, gone, logged string
		hasRecording           bool
	}{
		"an audit":       {"{audit: true, surrogates: ignore}", "marguerite@", "write to [REDACTED:email]", true},
		"a pattern":      {"{rules: [{kind: item, patterns: [teapot]}]}", "teapot", "The [REDACTED:item] in order", false},
		"an idle rule":   {"{rules: [{keys: [role], allow: ['@example.org']}]}", "REDACTED", "write to marguerite@example.org", true},
		"masked":         {"{surrogates: mask, content: pass}", "marguerite@", "write to [REDACTED:surrogate]", true},
		"content denied": {"{content: withhold}", "teapot", "[REDACTED:content] (the policy has `content: withhold`)", false},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepo(t)
			r.Write(policy.FileName, "processors: {bench_redact: "+c.settings+"}")
			r.Write("prompt.txt", "skip:A-7003")
			red := r.ci(1, githubtest.PullRequest())

			logs, spans, recordings := r.keptBy(red)
			assert.Contains(t, logs, c.logged)
			assert.NotContains(t, logs+spans+r.Logs(), c.gone)
			assert.Equal(t, c.hasRecording, recordings != "")
			assert.Contains(t, r.Benchcol(0, "report", red.Artifact, "--case", r.cases["A-7003"]).Stdout, "refundOrder")
		})
	}
}

func TestAWithheldLogKeepsOnlyTheRunnersOwnWords(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.Write("../strict.yaml", "processors: {bench_redact/prod: {content: withhold}}")
	r.Write("prompt.txt", "throw")
	r.Benchcol(1, "run", "--collector-config", "../strict.yaml")
	assert.Contains(t, r.Logs(), "benchcol: the agent's turn ended with an error")
	assert.NotContains(t, r.Logs(), "teapot")
}

func TestABadPolicyStopsEachCommand(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.Benchcol(0, "run")
	r.Write(policy.FileName, "processors: {bench_redact: {rules: [{allow: ['10.0.0.0/33']}]}}")
	for _, command := range [][]string{{"run"}, {"pin", "--update"}, {"misses", "latest"}} {
		assert.Contains(t, r.Benchcol(2, command...).Stderr, policy.FileName+": processors::bench_redact: rules::0: allow::0: must")
	}
}
