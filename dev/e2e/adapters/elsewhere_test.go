package adapters

import (
	"encoding/json"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// The swarm has state for each case run, pauses, hand-offs and a sub-agent.
func TestLangGraphInAProcessThatTakesNoJobs(t *testing.T) {
	forEachGraphLanguage(t, func(t *testing.T, l graphLanguage) {
		a, shop := l.newApp(t), "shop"+l.extension
		a.Edit(shop, l.importState[0], l.importState[1])
		a.Write(shop, regexp.MustCompile(`(new )?Database\w+\(\)`).ReplaceAllString(a.Read(shop), l.wrapState+"($0)"))
		a.produce(l.program, "main"+l.extension, swarmConversations(l.editKey))
		a.adopt("--seam", l.seam)

		var manifest map[string]json.RawMessage
		require.NoError(t, json.Unmarshal([]byte(a.Read(benchmark.ManifestName)), &manifest))
		a.Setenv("ENTRY", string(manifest["entry"]))
		manifest["entry"] = json.RawMessage(`{"module": "./elsewhere` + l.extension + `", "export": "run_turn"}`)
		text, err := json.Marshal(manifest)
		require.NoError(t, err)
		a.Write(benchmark.ManifestName, string(text))
		a.Copy("dev/e2e/adapters/testdata/elsewhere")

		a.Benchcol(0, "pin")
		assert.Equal(t, swarmTurns, a.run(0).Passed)
	})
}
