//go:build unix

package versions_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

func TestMissedReadsArePinnedAndTheWorldStaysFrozen(t *testing.T) {
	p, ids, turns := shop(t)
	const own = `{"casesVersion":1,   "fixtures": [ {"tool": "get_hours", "result": "9 to 5"}`
	p.Write(benchmark.AuthoredName, own+" ]}")
	p.Benchcol(0, "pin", "--case", ids[0])
	turns[ids[0]].Calls = append(turns[ids[0]].Calls, call("get_order", `{"id":2}`), call("get_stock", `{"sku":"T","request_id":"a"}`),
		call("find_user", `{"email":"nobody.recorded@gmail.com"}`))
	p.WriteScript(turns)
	require.Equal(t, 3, run(p, 0).Tiers["miss"])

	type read struct{ Tool, Reason, Remedy, From string }
	var listed struct{ Reads []read }
	p.Benchcol(0, "misses", "latest", "--json").JSON(&listed)
	assert.Equal(t, []read{
		{"find_user", "tool_not_recorded", "redacted", ""},
		{"get_order", "other_arguments", "copy", ids[1]},
		{"get_stock", "tool_not_recorded", "fill_in", ""},
	}, listed.Reads)

	pinned := p.Benchcol(0, "misses", "latest", "--pin").Stdout
	assert.Contains(t, pinned, "1 from other recordings, 1 to fill in")
	assert.Contains(t, pinned, "redaction damaged its arguments")
	assert.Contains(t, pinned, "holds redacted case text")
	assert.Contains(t, p.Benchcol(0, "misses", "latest", "--pin").Stdout, "Nothing was written")
	written, err := os.ReadFile(filepath.Join(p.Root, benchmark.AuthoredName))
	require.NoError(t, err)
	assert.Contains(t, string(written), own)
	assert.NotContains(t, string(written), "nobody.recorded")
	assert.Equal(t, map[string]int{"captured": 1, "authored": 1, "miss": 2}, run(p, 0).Tiers, "an unfilled fixture answers nothing")

	p.Edit(benchmark.AuthoredName, `"todo"`, `"result": 4, "todo"`)
	p.Benchcol(0, "pin", "--update")
	turns[ids[0]].Calls = append(turns[ids[0]].Calls[:2], call("get_stock", `{"sku":"T","request_id":"b"}`), call("get_stock", `{"sku":"T","depot":2}`))
	p.WriteScript(turns)
	result := run(p, 0)
	assert.Equal(t, map[string]int{"captured": 1, "authored": 2, "miss": 1}, result.Tiers, "a call with one more argument is another read")
	assert.True(t, result.Frozen)
	spans := p.Benchcol(0, "export", result.RunID).Stdout
	assert.Contains(t, spans, "bo.lund@example.com")
	assert.NotContains(t, spans, "REDACTED")
}

func TestALaterRuleKeepsItsValuesOutOfFixtures(t *testing.T) {
	p, ids, turns := shop(t)
	p.Write("more.jsonl", chat("Where is my lamp?", "get_order", `{"id":3}`, `{"depot":"osprey"}`))
	p.Benchcol(0, "record", "more.jsonl")
	turns[ids[0]].Calls = append(turns[ids[0]].Calls, call("get_order", `{"id":3}`), call("get_stock", `{"depot":"falcon"}`))
	p.WriteScript(turns)
	run(p, 0)
	assert.Regexp(t, `(?s)answer in rec_.*falcon`, p.Benchcol(0, "misses", "latest").Stdout)

	p.Write("rules.yaml", `processors: {bench_redact: {rules: [{keys: [depot]}]}}`)
	pinned := p.Benchcol(0, "misses", "latest", "--pin", "--collector-config", "rules.yaml").Stdout
	assert.Contains(t, pinned, "0 from other recordings, 1 to fill in")
	assert.Contains(t, pinned, "pin --update --collector-config rules.yaml")
	assert.NotRegexp(t, "falcon|osprey", pinned+p.Read(benchmark.AuthoredName))

	const warning = "the policy removes from spans, and are pinned as they are: 1,"
	assert.NotContains(t, p.Benchcol(0, "pin").Stderr, warning)
	assert.Contains(t, p.Benchcol(0, "pin", "--collector-config", "rules.yaml").Stderr, warning)
}
