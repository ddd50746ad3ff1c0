package seams

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/replay/seam"
)

// The prompt names the process, so it can match only if the value is replayed.
func TestValuesFromProductionSpansAreReplayed(t *testing.T) {
	for language, c := range map[string]struct {
		seam, entry string
		production  []string
		edit        func(p *projecttest.Project)
	}{
		"typescript": {"node", "bench.ts:runTurn", []string{"node", "--import", "tsx", "src/main.ts"}, func(p *projecttest.Project) {
			p.Write("bench.ts", `import { reply } from "./src/agent/chat"; export const runTurn = (input) => reply(input.messages);`)
			p.Edit("src/agent/chat.ts", "import ", `import { recordedValue } from "../../benchcol-seam"; import `)
			p.Edit("src/agent/chat.ts", `"utf8")`, `"utf8") + "Desk " + (await recordedValue("desk", () => process.pid))`)
		}},
		"python": {"python", "bench:run_turn", []string{"python", "-B", "main.py"}, func(p *projecttest.Project) {
			p.Write("bench.py", "import benchcol_seam, chat\ndef run_turn(input): return chat.reply(benchcol_seam.to_openai(input['messages']))")
			p.Edit("chat.py", "import tools", "import benchcol_seam, os, tools")
			p.Edit("chat.py", "read_text()", `read_text() + f"Desk {benchcol_seam.recorded_value('desk', os.getpid)}"`)
		}},
	} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			p := projecttest.New(t).WithToolchains().WithModel().Copy("dev/e2e/seams/testdata/walk/" + language)
			p.Benchcol(0, "init", "--seam", c.seam)
			c.edit(p)
			pinProduction(t, p, func() { p.Exec(0, append(c.production, "Hello", "Anyone there?")...) })
			p.Benchcol(0, "suite", "create", "all", "--entry", c.entry)
			assertReplaysClean(t, p, 2)
		})
	}
}

func TestGoSeamEmitsValuesInProduction(t *testing.T) {
	emitted := map[string]map[string]string{}
	seam.EmitSpan = func(_ context.Context, name string, attributes map[string]string) { emitted[name] = attributes }
	defer func() { seam.EmitSpan = nil }()

	dice, err := seam.Value(t.Context(), "dice", func() []int { return []int{4, 2} })
	require.NoError(t, err)
	assert.Equal(t, []int{4, 2}, dice)
	assert.Equal(t, map[string]map[string]string{benchspan.ValueSpan: {benchspan.ValueName: "dice", benchspan.ValueJSON: "[4,2]"}}, emitted)
}
