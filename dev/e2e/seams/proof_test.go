package seams

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// turn is a case for testdata/plainworker: the name that it notes, and what it then does.
type turn struct {
	message string
	steps   []benchmark.Step
}

// times makes count cases that differ only in a word which the worker passes over.
func times(count int, message string, steps ...benchmark.Step) (turns []turn) {
	for i := range count {
		turns = append(turns, turn{fmt.Sprintf("%s %d", message, i), steps})
	}
	return turns
}

func join(groups ...[]turn) (all []turn) {
	for _, group := range groups {
		all = append(all, group...)
	}
	return all
}

func says(parts ...benchmark.Part) benchmark.Step {
	return benchmark.Step{Kind: benchmark.StepModel, Model: "m", Response: &benchmark.Message{Role: benchmark.RoleAssistant, Content: parts}}
}

var (
	hold       = answered("updateOrder", `{"id":"A"}`, `{"ok":true}`)
	asksToHold = says(benchmark.Part{Type: benchmark.PartToolCall, ToolName: "updateOrder", Input: hold.Args})
	asksToLook = says(benchmark.Part{Type: benchmark.PartToolCall, ToolName: "lookupOrder", Input: lookup.Args})
	saysProse  = says(benchmark.Part{Type: benchmark.PartText, Text: "Action: updateOrder"})
)

const (
	noSeam  = "no tool call reached benchcol"
	noModel = "must take its base URL from OPENAI_BASE_URL, ANTHROPIC_BASE_URL or GOOGLE_GEMINI_BASE_URL"
	early   = "no case got far enough to show that its tools are held"
)

type proofScenario struct {
	turns     []turn
	declare   string
	modelSeam bool

	status int
	// ran matches the names of the turns that began, in order.
	ran, says string
}

var proofScenarios = map[string]proofScenario{
	"no sign stops after one case, which only reads": {
		turns:  join(times(5, "write", hold), times(1, "read", lookup), times(3, "chat")),
		status: 2, ran: "read", says: noSeam,
	},
	"no sign stops after one write, if no case only reads": {
		turns:  times(5, "write", hold),
		status: 2, ran: "write", says: `wrap the tools, in a process that benchcol starts, or set "seam": "model"`,
	},
	"a declaration of nothing is none": {
		turns: times(3, "read", lookup), declare: `{"tools": []}`,
		status: 2, ran: "read", says: noSeam,
	},
	"a call is proof": {
		turns: join(times(5, "write call:updateOrder", hold), times(1, "read call:lookupOrder", lookup)),
		ran:   "read( write){5}",
	},
	"recordings without calls need none": {turns: times(3, "chat"), ran: "chat chat chat"},
	"nor do live tools": {
		turns: times(2, "live", answered("computeReport", `{}`, `1`)), ran: "live live",
	},
	"an agent that declares and calls nothing has regressed": {
		turns: times(5, "write", hold), declare: `{"holdsAll": true}`,
		status: 1, ran: "write( write){4}",
	},
	"so has one whose model asked for nothing": {
		turns:  times(6, "write span", hold),
		status: 1, ran: "write( write){5}",
	},
	"which proves nothing of the next case": {
		turns:  join(times(1, "read span", lookup), times(5, "write span:updateOrder span", hold)),
		status: 2, ran: "read write", says: noSeam,
	},
	"a crash leaves the proof to the next case": {
		turns:  join(times(1, "read crash", lookup), times(3, "write call:updateOrder", hold)),
		status: 1, ran: "read write write write",
	},
	"crashes are not blamed on the seam": {
		turns:  times(6, "read crash", lookup),
		status: 2, ran: "read read read read", says: early + `: in case \w+, the worker exited in the middle of its job`,
	},
	"only one case with a write may end early": {
		turns:  times(5, "write throw", hold),
		status: 2, ran: "write", says: early + `: in case \w+, the agent's turn ended with an error`,
	},
	"a write that is left out of the declaration is named": {
		turns: times(3, "write span", hold), declare: `{"tools": ["lookupOrder"]}`,
		status: 1, ran: "write write write", says: `^warning: case \w+ records the write "updateOrder", which is not among the wrapped tools.*\n(.*failed.*\n)?$`,
	},
	"and runs once if the model asks for it": {
		turns:   join(times(1, "read call:lookupOrder", lookup), times(6, "write span:updateOrder span", hold)),
		declare: `{"tools": ["lookupOrder"]}`,
		status:  2, ran: "(read )?write( read)?", says: `the model asked for "updateOrder", which is not wrapped`,
	},
	"under the model seam, neither a declaration nor a call is proof": {
		turns: times(5, "read call:lookupOrder", lookup), declare: `{"holdsAll": true}`, modelSeam: true,
		status: 2, ran: "read", says: noModel,
	},
	"under the model seam, a request is": {
		turns: join(times(1, "read request call:lookupOrder", asksToLook, lookup), times(3, "write", asksToHold, hold)), modelSeam: true,
		status: 1, ran: "read write write write",
	},
	"under the model seam, one in a case without calls is none for the others": {
		turns: join(times(1, "chat request"), times(3, "write", asksToHold, hold)), modelSeam: true,
		status: 2, ran: "chat write", says: noModel,
	},
	"under the model seam, a later case may get past": {
		turns: join(times(1, "chat request"), times(1, "write span", asksToHold, hold)), modelSeam: true,
		status: 2, ran: "chat write", says: noModel,
	},
	"under the model seam, a write that no answer asked for does not run": {
		turns: join(times(1, "chat request"), times(3, "write request", saysProse, hold)), modelSeam: true,
		status: 2, ran: "chat", says: `records a call to "updateOrder" that no answer of the model asks for`,
	},
	"under the model seam, it does once it is wrapped": {
		turns: times(1, "write request call:updateOrder", saysProse, hold), declare: `{"tools": ["update_order"]}`, modelSeam: true,
		ran: "write",
	},
	"under the model seam, it does if an answer was not recorded": {
		turns: times(1, "write request call:updateOrder", think, hold), modelSeam: true,
		ran: "write",
	},
}

func (s proofScenario) project(t *testing.T) *projecttest.Project {
	p := projecttest.New(t)
	manifest := fmt.Sprintf(`{"manifestVersion": 1, "entry": {"command": [%q]}, "tools": %s`,
		projecttest.Build(t, "dev/e2e/seams/testdata/plainworker"), conformanceTools)
	if s.modelSeam {
		p.WithModel()
		manifest += `, "seam": "model"`
	}
	p.Write(benchmark.ManifestName, manifest+`, "harness": ["otis-benchmark.json"]}`)
	p.Setenv("DECLARE", s.declare)
	for _, turn := range s.turns {
		record(t, p, turn.message, turn.steps...)
	}
	p.Benchcol(0, "pin")
	return p
}

func turnsOf(p *projecttest.Project) string {
	return strings.Join(strings.Fields(p.Read("turns.log")), " ")
}

func TestProofBeforeSpending(t *testing.T) {
	for name, s := range proofScenarios {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := s.project(t)
			stderr := p.Benchcol(s.status, "run").Stderr
			assert.Regexp(t, "^"+s.ran+"$", turnsOf(p))
			assert.Regexp(t, s.says, stderr)
			if strings.HasPrefix(s.says, early) {
				assert.NotContains(t, stderr, "wrap")
			}
		})
	}
}

func TestAJobWithoutProofRunsOneCaseAndProvesNothing(t *testing.T) {
	t.Parallel()
	p := proofScenario{turns: join(times(8, "write", hold), times(1, "read", lookup))}.project(t)
	// Only the first shard runs the isolation probe.
	for _, c := range []struct{ flags, ran string }{{"", "read"}, {"--shard 2/2", "read \\w+"}} {
		stderr := p.Benchcol(2, append([]string{"ci", "--kind", "full", "--trigger", "push"}, strings.Fields(c.flags)...)...).Stderr
		assert.Contains(t, stderr, noSeam)
		assert.Regexp(t, "^"+c.ran+"$", turnsOf(p))
		if c.flags == "" {
			assert.Contains(t, p.Read(".otis-bench/comment.md"), noSeam)
		}
	}
}
