//go:build unix

package seams

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
)

func TestAnEntryThatInitCouldNotCompleteStopsARunAndSaysWhy(t *testing.T) {
	t.Parallel()
	for want, source := range map[string][2]string{
		"export agent from src/bot.ts":    {"src/bot.ts", `import { Agent } from "@openai/agents"; const agent = new Agent({});`},
		"make run_turn call your agent":   {"chat.py", "import openai"},
		"call seam.Serve with your agent": {"go.mod", "module example.com/agent\n\ngo 1.21\n"},
	} {
		p := projecttest.New(t).WithToolchains()
		p.Write(source[0], source[1])
		var result struct {
			Entry      string
			EntryReady bool
			Written    []string
		}
		p.Benchcol(0, "init", "--json").JSON(&result)
		assert.False(t, result.EntryReady)
		assert.Contains(t, result.Written, result.Entry)
		pin(t, p, "Where is A?", answered("lookupOrder", `{"id":"A"}`, `"here"`))
		said := p.Benchcol(2, "run", "--concurrency", "1").Stderr
		if source[0] == "go.mod" {
			said = p.Logs() // a program's output goes to its log, which the run names
		}
		assert.Contains(t, said, "Fill in this entry: "+want)
	}
}
