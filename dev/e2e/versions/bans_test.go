//go:build unix

package versions_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

func TestABanMustNameARealTool(t *testing.T) {
	p, ids, turns := shop(t)
	p.Write("more.jsonl", chat("Cancel my teapot", "cancel_order", `{"id":1}`, `{"ok":true}`))
	p.Pin("more.jsonl")
	ban := func(tool string) {
		p.Write(benchmark.ChecksFileName, fmt.Sprintf(`{"checksVersion": 1, "checks": [{"name": "never", "cases": [%q], "toolNotUsed": %q}]}`, ids[0], tool))
	}

	ban("cancelOrdr")
	assert.Contains(t, p.Benchcol(2, "run").Stderr, `check "never" can never fail: no tool is named "cancelOrdr", and the nearest is "cancel_order"`)
	assert.NoDirExists(t, p.Root+"/.otis-bench/runs", "no case was paid for")

	ban("cancel_order")
	run(p, 0, "--case", ids[0])

	ban("get_stock")
	assert.Contains(t, p.Benchcol(2, "run", "--case", ids[0]).Stdout, `no tool is named "get_stock"`)
	turns[ids[1]].Calls = append(turns[ids[1]].Calls, call("get_stock", `{}`))
	p.WriteScript(turns)
	run(p, 0, "--case", ids[0], "--case", ids[1])

	p.WithRepeater(`{"wipe_all": {"kind": "never_fakeable"}}`)
	ban("wipe_all")
	run(p, 0, "--case", ids[0])
}
