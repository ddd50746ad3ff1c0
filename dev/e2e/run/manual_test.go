//go:build unix

package run_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/testkit/repotest"
)

func TestTheCommandsForRunsInTheManualWork(t *testing.T) {
	t.Parallel()
	p := projecttest.New(t).Copy("dev/examples/support").WithRepeater("{}")
	p.Edit("otis-benchmark.json", `"manifestVersion"`, `"harness":["prompt.txt"],"manifestVersion"`)
	p.Pin("conversations.jsonl")
	recordings := p.Recordings()
	p.WriteScript(projecttest.FaithfulScript(recordings))
	var first struct{ RunID string }
	p.Benchcol(0, "run", "--json").JSON(&first)

	values := map[string]string{"ID": recordings[0].ID, "RUN": first.RunID}
	for _, page := range []string{"docs/running.md", "docs/observed.md"} {
		script := strings.Join(repotest.Blocks(t, page, "sh"), "")
		require.NotEmpty(t, script, page)
		p.Exec(0, "sh", "-ec", regexp.MustCompile(`\b(ID|RUN)\b`).ReplaceAllStringFunc(script, func(name string) string { return values[name] }))
	}
	require.Contains(t, p.Read("spans.jsonl"), first.RunID)
}
