package seams

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

const conformanceTools = `{
	"lookupOrder": {"kind": "read", "entities": [{"type": "order", "idArg": "id"}]},
	"updateOrder": {"kind": "write", "entities": [{"type": "order", "idArg": "id"}]},
	"chargeCard": {"kind": "never_fakeable"},
	"searchDocs": {"kind": "retrieval", "index": {"snapshot": "s"}},
	"searchWeb": {"kind": "retrieval"},
	"computeReport": {"kind": "live"}
}`

// scenario is a script for the agent in testdata/conformance, and what every
// seam must make of it.
type scenario struct {
	script   string
	recorded []benchmark.Step
	// elsewhere is a recording that is not pinned, and fixtures is a JSON list.
	elsewhere []benchmark.Step
	fixtures  string
	// endState and store add those to the manifest.
	endState, store bool
	linger          string
	flags           []string

	status int
	seen   string // a JSON list
	ran    string // the real functions that ran, which are none unless live
	tiers  map[string]int
	// late are the repeats that fail for a write after their turn.
	late []int
}

func do(what, tool, args string) string {
	return fmt.Sprintf(`{"do":%q,"tool":%q,"args":%s}`, what, tool, args)
}

func script(steps ...string) string { return "[" + strings.Join(steps, ",") + "]" }

var (
	lookup  = answered("lookupOrder", `{"id":"A"}`, `{"id":"A","status":"open"}`)
	update  = answered("updateOrder", `{"id":"A","status":"held"}`, `{"ok":true}`)
	charge  = answered("chargeCard", `{"cents":5}`, `{"ok":true}`)
	think   = benchmark.Step{Kind: benchmark.StepModel} // without one between them, calls were parallel
	doLook  = do("call", "lookupOrder", `{"id":"A"}`)
	doWrite = do("call", "updateOrder", `{"id":"A","status":"held"}`)
)

var scenarios = map[string]scenario{
	"the recording's tiers": {
		script: script(doLook, doWrite, doLook, do("call", "listNotes", `{"page":1,"requestId":"2"}`), do("call", "searchWeb", `{"q":"x"}`),
			do("call", "lookupOrder", `{"id":"B"}`), do("call", "getNothing", `{}`)),
		recorded: []benchmark.Step{
			lookup, answered("listNotes", `{"page":1,"requestId":"1"}`, `["né ✓"]`), answered("searchWeb", `{"q":"x"}`, `"text"`), think, update,
			answered("getNothing", `{}`, `null`),
		},
		seen:  `[{"id":"A","status":"open"}, {"ok":true}, {"id":"A","status":"held"}, ["né ✓"], "text", "miss", null]`,
		tiers: map[string]int{"captured": 4, "ledger": 1, "approximate": 1, "miss": 1},
	},
	"the tiers beyond the recording": {
		script:    script(do("call", "listNotes", `{}`), do("call", "searchWeb", `{"q":"x"}`)),
		fixtures:  `[{"tool": "listNotes", "result": ["by hand"]}]`,
		elsewhere: []benchmark.Step{answered("searchWeb", `{"q":"x"}`, `"found"`)},
		flags:     []string{"--remote"},
		seen:      `[["by hand"], "found"]`,
		tiers:     map[string]int{"authored": 1, "remote": 1},
	},
	"live tools": {
		script: script(do("call", "computeReport", `{}`), do("call", "searchDocs", `{"q":"x"}`)),
		seen:   `[{"live":"computeReport"}, {"live":"searchDocs"}]`,
		ran:    "computeReport searchDocs",
		tiers:  map[string]int{"live": 2},
	},
	"a refusal aborts the turn": {
		script:   script(`{"do":"signal"}`, do("call", "chargeCard", `{"cents":5}`), `{"do":"signal"}`, `{"do":"honour"}`, doLook),
		recorded: []benchmark.Step{charge},
		seen:     `[false, "refused", true]`,
		tiers:    map[string]int{"refused": 1},
	},
	"a refusal that is thrown is not the agent's error": {
		script:   script(do("raise", "chargeCard", `{"cents":5}`)),
		recorded: []benchmark.Step{charge},
		seen:     `[]`,
		tiers:    map[string]int{"refused": 1},
	},
	"the agent's error after a refusal is its own": {
		script:   script(do("call", "chargeCard", `{"cents":5}`), `{"do":"fail"}`),
		recorded: []benchmark.Step{charge},
		status:   1,
		seen:     `["refused"]`,
		tiers:    map[string]int{"refused": 1},
	},
	"parallel calls, a refusal among them": {
		script: script(`{"do":"parallel","steps":` + script(do("call", "chargeCard", `{"cents":5}`), do("call", "lookupOrder", `{"id":"B"}`),
			doLook, do("call", "computeReport", `{}`)) + `}`),
		recorded: []benchmark.Step{lookup, answered("lookupOrder", `{"id":"B"}`, `{"id":"B"}`), charge},
		seen:     `[["refused", {"id":"B"}, {"id":"A","status":"open"}, {"live":"computeReport"}]]`,
		ran:      "computeReport",
		tiers:    map[string]int{"captured": 2, "refused": 1, "live": 1},
	},
	"streaming tools": {
		script:   script(do("stream", "lookupOrder", `{"id":"A"}`), do("stream", "computeReport", `{}`), do("stream", "listNotes", `{}`)),
		recorded: []benchmark.Step{lookup},
		seen:     `[[{"id":"A","status":"open"}], ["working", {"live":"computeReport"}], "miss"]`,
		ran:      "computeReport",
		tiers:    map[string]int{"captured": 1, "live": 1, "miss": 1},
	},
	"throwing tools": {
		script:   script(doLook, doLook, do("call", "computeReport", `{"fail":true}`), do("stream", "computeReport", `{"fail":true}`)),
		recorded: []benchmark.Step{{Kind: benchmark.StepTool, Tool: "lookupOrder", Args: lookup.Args, Error: "busy"}, lookup},
		status:   1, // for the live tool
		seen:     `["error: busy", {"id":"A","status":"open"}, "error: the real function failed", "error: the real function failed"]`,
		ran:      "computeReport computeReport",
		tiers:    map[string]int{"captured": 2, "live": 2},
	},
	"recorded values": {
		script:   script(do("value", "now", `{}`), do("value", "dice", `{}`)),
		recorded: []benchmark.Step{{Kind: benchmark.StepValue, Name: "now", Value: []byte(`"noon"`)}},
		seen:     `["noon", "fresh"]`,
	},
	"a call after its job ended is not the next job's": {
		script: script(`{"do":"release"}`, do("leave", "computeReport", `{}`)),
		flags:  []string{"--repeats", "2", "--concurrency", "1"},
		seen:   `[null, "left", "not run", "left"]`,
	},
	"a live tool may fail as it did in the recording": {
		script:   script(do("call", "computeReport", `{"fail":true}`)),
		recorded: []benchmark.Step{{Kind: benchmark.StepTool, Tool: "computeReport", Args: []byte(`{"fail":true}`), Error: "no"}},
		seen:     `["error: the real function failed"]`,
		ran:      "computeReport",
		tiers:    map[string]int{"live": 1},
	},
	"a write during the next turn fails the case that left it": {
		script: script(`{"do":"release"}`, do("leave", "updateOrder", `{"id":"A"}`)),
		flags:  []string{"--repeats", "2", "--concurrency", "1"},
		status: 1,
		seen:   `[null, "left", "not run", "left"]`,
		late:   []int{0},
	},
	"a write after the last turn fails it": {
		script: script(do("delay", "updateOrder", `{"id":"A"}`)),
		linger: "1m", // the agent exits once it has called
		status: 1,
		seen:   `["left", "not run"]`,
		late:   []int{0},
	},
	"resets reach the agent's own process": {
		script: script(`{"do":"remember"}`),
		store:  true,
		flags:  []string{"--repeats", "2"},
		seen:   `["reset memory rec_ 0", 1, "reset memory rec_ 1", 1]`,
	},
	"the end state is read": {
		script:   script(doWrite),
		recorded: []benchmark.Step{update},
		endState: true,
		seen:     `[{"ok":true}, [{"type":"order","id":"A","written":true}]]`,
		tiers:    map[string]int{"captured": 1},
	},
	"an end state that differs fails the case": {
		script:   script(do("call", "updateOrder", `{"id":"A","status":"closed"}`)),
		recorded: []benchmark.Step{answered("updateOrder", `{"id":"A","status":"closed"}`, `{"ok":true}`)},
		endState: true,
		status:   1,
		seen:     `[{"ok":true}, [{"type":"order","id":"A","written":true}]]`,
		tiers:    map[string]int{"captured": 1},
	},
	"an end-state read that hangs leaves the ledger": {
		script:   script(do("call", "lookupOrder", `{"id":"slow"}`)),
		recorded: []benchmark.Step{answered("lookupOrder", `{"id":"slow"}`, `1`)},
		endState: true,
		seen:     `[1, [{"type":"order","id":"slow","written":false}]]`,
		tiers:    map[string]int{"captured": 1},
	},
	"a turn that hangs times out, and its worker is replaced": {
		script: script(`{"do":"remember"}`, `{"do":"hang"}`),
		flags:  []string{"--case-timeout", "0.03", "--repeats", "2", "--concurrency", "1"},
		status: 1,
		seen:   `[1, 1]`,
	},
}

// functions are one seam's entries in the manifest.
type functions struct{ entry, endState, reset string }

func conform(t *testing.T, f functions, newProject func(*testing.T) *projecttest.Project) {
	for name, s := range scenarios {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			manifest := `{"manifestVersion": 1, "entry": ` + f.entry + `, "tools": ` + conformanceTools
			if s.endState {
				manifest += `, "endStateTimeoutMs": 2000, "endState": ` + f.endState
			}
			if s.store {
				manifest += `, "stores": [{"name": "memory", "reset": ` + f.reset + `}]`
			}
			p.Write(benchmark.ManifestName, manifest+"}")
			if s.fixtures != "" {
				p.Write(benchmark.AuthoredName, `{"casesVersion": 1, "fixtures": `+s.fixtures+`}`)
			}
			pin(t, p, s.script, s.recorded...)
			if s.elsewhere != nil {
				record(t, p, "Another conversation", s.elsewhere...)
			}

			if s.linger != "" {
				p.Setenv("BENCHCOL_LINGER", s.linger)
			}

			report := run(p, s.status, s.flags...)
			var late []int
			for _, failed := range report.Failures {
				if strings.Contains(failed.Detail, "updateOrder after the turn") {
					late = append(late, failed.Repeat)
				}
			}
			assert.Equal(t, s.late, late)
			assert.JSONEq(t, s.seen, script(strings.Split(strings.TrimSpace(p.Read("seen.log")), "\n")...))
			assert.Equal(t, s.ran, strings.Join(strings.Fields(p.Read("ran.log")), " "))
			assert.Equal(t, fmt.Sprint(s.tiers), fmt.Sprint(report.Tiers))
		})
	}
}

func TestGoSeamConforms(t *testing.T) {
	agent := projecttest.Build(t, "dev/e2e/seams/testdata/conformance/goagent")
	conform(t, functions{fmt.Sprintf(`{"command": [%q]}`, agent), `{}`, `{}`}, func(t *testing.T) *projecttest.Project {
		return projecttest.New(t)
	})
}
