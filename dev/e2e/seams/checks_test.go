package seams

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/testkit/repotest"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

const nodeChecks = `import { writeFileSync } from "node:fs";
import { tracedTool } from "./benchcol-seam.mjs";
export const shown = async (input) => (writeFileSync("input.json", JSON.stringify(input)), true);
export const explains = () => ({ pass: false, reason: "it wrote to ada.byron@example.org" });
export const denies = () => false;
export const truthy = () => "yes";
export const silent = () => {};
export const throws = () => { throw new Error("broken"); };
export const exits = () => process.exit(3);
export const hangs = () => new Promise(() => setInterval(() => {}, 1000));
export const acts = () => tracedTool("computeReport", async () => (writeFileSync("ran.txt", "ran"), true))({});
`

const pythonChecks = `import json, os, pathlib, time
from benchcol_seam import tool
async def shown(given): return pathlib.Path("input.json").write_text(json.dumps(given)) > 0
def explains(given): return {"pass": False, "reason": "it wrote to ada.byron@example.org"}
def denies(given): return False
def truthy(given): return 1
def silent(given): pass
def throws(given): raise ValueError("broken")
def exits(given): os._exit(3)
def hangs(given): time.sleep(600)
@tool
def computeReport(): return pathlib.Path("ran.txt").write_text("ran") > 0
def acts(given): return computeReport()
`

const checkInput = `{"check": "shown", "case": {"id": %q, "repeat": 0},
	"recording": {"messages": [{"role": "user", "content": "Hold order A"}], "context": {}, "answer": "done",
		"calls": [{"tool": "updateOrder", "args": {"id": "A", "status": "held"}, "result": {"ok": true}}]},
	"run": {"answer": "done", "endState": [{"type": "order", "id": "A", "fields": {"status": "held"}}],
		"calls": [{"tool": "updateOrder", "args": {"id": "A", "status": "held"}, "tier": "captured", "result": {"ok": true}}]}}`

func TestChecksAreFunctionsInEitherHost(t *testing.T) {
	const thrown, malformed = "unknown: the function ended with an error", "unknown: the function must return true, false or"
	outcomes := [][2]string{
		{"explains", "failed: the function returned false: it wrote to .REDACTED:email"}, {"denies", "failed"},
		{"truthy", malformed}, {"silent", malformed}, {"throws", thrown}, {"acts", thrown + ".*a check job cannot call the agent's tools"},
		{"exits", "unknown: the worker exited"}, {"hangs", "unknown: the check job timed out"}, {"shown", "passed"},
	}
	for language, file := range map[string][3]string{
		"node": {"checks.mjs", nodeChecks, "replay/seam/node"}, "python": {"checks.py", pythonChecks, "replay/seam/python"},
	} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			p := projecttest.New(t).WithToolchains().WithRepeater(conformanceTools)
			p.Exec(0, "cp", "-r", repotest.Path(file[2])+"/.", ".")
			p.Write(file[0], file[1])
			pin(t, p, "Hold order A", answered("updateOrder", `{"id":"A","status":"held"}`, `"{\"ok\": true}"`))
			id := p.Recordings()[0].ID
			p.WriteScript(projecttest.FaithfulScript(p.Recordings()))
			var checks []benchmark.UserCheck
			for _, outcome := range outcomes {
				checks = append(checks, benchmark.UserCheck{Name: outcome[0], Blocking: new(false), Function: &benchmark.Function{Module: file[0], Export: outcome[0]}})
			}
			encoded, _ := json.Marshal(benchmark.ChecksFile{ChecksVersion: 1, Checks: checks})
			p.Write(benchmark.ChecksFileName, string(encoded))
			assert.Contains(t, p.Benchcol(0, "run", "--case-timeout", "3s").Stdout, "Checks that are not blocking, and did not pass")

			var shown struct {
				Actual []struct{ Opinions []grade.Opinion }
			}
			p.Benchcol(0, "report", "latest", "--case", id, "--json").JSON(&shown)
			for i, outcome := range outcomes {
				said := shown.Actual[0].Opinions[i]
				assert.Regexp(t, "^"+outcome[1], fmt.Sprintf("%s: %s: %s", said.Verdict, said.Detail, said.Reason), outcome[0])
			}
			assert.JSONEq(t, fmt.Sprintf(checkInput, id), p.Read("input.json"))
			assert.Empty(t, p.Read("ran.txt"))

			p.Edit(benchmark.ChecksFileName, `"export":"shown"`, `"export":"absent"`)
			assertOneError(t, p, `function "absent"`)
		})
	}
}
