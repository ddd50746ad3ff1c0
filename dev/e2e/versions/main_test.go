//go:build unix

// Package versions_test drives the real binary through pinning, resolving and
// running a version.
package versions_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/dev/internal/projecttest/script"
)

func TestScripts(t *testing.T) {
	bin := filepath.Dir(projecttest.Build(t, "cmd/benchcol"))
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: func(env *testscript.Env) error {
		env.Setenv("PATH", bin+string(filepath.ListSeparator)+env.Getenv("PATH"))
		env.Setenv("BENCHCOL_LINGER", "0")
		return nil
	}})
}

type report struct {
	RunID            string
	CaseRuns, Passed int
	Frozen           bool
	Tiers            map[string]int
	Retired          []string
}

func run(p *projecttest.Project, status int, args ...string) (r report) {
	p.Benchcol(status, append([]string{"run", "--json"}, args...)...).JSON(&r)
	return r
}

// chat is a line of chat JSONL, with one call whose result is the given text.
func chat(request, tool, args, result string) string {
	return fmt.Sprintf(`{"messages":[{"role":"user","content":%q},`+
		`{"role":"assistant","tool_calls":[{"id":"c","type":"function","function":{"name":%q,"arguments":%q}}]},`+
		`{"role":"tool","tool_call_id":"c","content":%q},{"role":"assistant","content":"Done."}]}`+"\n", request, tool, args, result)
}

// shop has two pinned cases, which its worker repeats faithfully.
func shop(t *testing.T, env ...string) (p *projecttest.Project, ids []string, turns script.Script) {
	p = projecttest.New(t).WithRepeater(`{}`, "-keep")
	for i := 0; i < len(env); i += 2 {
		p.Setenv(env[i], env[i+1])
	}
	p.Write("chats.jsonl",
		chat("Where is my teapot?", "get_order", `{"id":1}`, `{"id":1,"email":"ana.ruiz@example.com"}`)+
			chat("Where is my kettle?", "get_order", `{"id":2}`, `{"id":2,"email":"bo.lund@example.com"}`))
	p.Pin("chats.jsonl")
	for _, recording := range p.Recordings() {
		ids = append(ids, recording.ID)
	}
	turns = projecttest.FaithfulScript(p.Recordings())
	p.WriteScript(turns)
	return p, ids, turns
}

func call(tool, args string) script.Call {
	return script.Call{Tool: tool, Args: json.RawMessage(args)}
}
