//go:build unix

package versions_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/dev/internal/projecttest/script"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

func TestAnAuthoredCaseNeedsNoRecording(t *testing.T) {
	p := projecttest.New(t).WithRepeater(`{}`, "-keep")
	p.Write(benchmark.AuthoredName, `{"casesVersion": 1,
		"cases": [{"name": "gift card", "messages": [{"role": "user", "content": "Put 20 on my card"}],
			"calls": [{"tool": "add_credit", "args": {"amount": 20}, "result": {"balance": 25}}]}],
		"fixtures": [{"tool": "get_balance", "result": 5, "cases": ["gift card"]}]}`)
	var pinned struct{ Cases []string }
	p.Benchcol(0, "pin", "--json").JSON(&pinned)
	require.Len(t, pinned.Cases, 1)
	id := pinned.Cases[0]

	p.WriteScript(script.Script{id: {Answer: "Done", Calls: []script.Call{call("get_balance", `{}`), call("add_credit", `{"amount":20}`)}}})
	result := run(p, 0)
	assert.Equal(t, map[string]int{"authored": 2}, result.Tiers)
	assert.True(t, result.Frozen)
	assert.JSONEq(t, `{"balance": 25}`, string(p.Replies()[id][1].Result))

	p.WriteScript(script.Script{id: {Answer: "Done", Calls: []script.Call{call("add_credit", `{"amount":200}`)}}})
	run(p, 1)

	p.Edit(benchmark.AuthoredName, `"result": 5`, `"result": 6`)
	assert.Contains(t, p.Benchcol(2, "run").Stderr, "is not as it was pinned")
	assert.Contains(t, p.Benchcol(0, "pin", "--update").Stdout, "~ "+benchmark.AuthoredName)
	run(p, 1, "--case", id)
}

func TestAFixtureAnswersInTheCasesThatItNames(t *testing.T) {
	p, ids, turns := shop(t)
	p.Write(benchmark.AuthoredName, fmt.Sprintf(`{"casesVersion": 1, "fixtures": [{"tool": "get_stock", "result": 4, "cases": [%q]}]}`, ids[0]))
	p.Benchcol(2, "run")
	p.Benchcol(0, "pin")
	for _, turn := range turns {
		turn.Calls = append(turn.Calls, call("get_stock", `{}`))
	}
	p.WriteScript(turns)
	assert.Equal(t, map[string]int{"captured": 2, "authored": 1, "miss": 1}, run(p, 0).Tiers)
	assert.Equal(t, "authored", p.Replies()[ids[0]][1].Tier)
}

func TestARemoteReadIsOptInAndBringsItsSurrogates(t *testing.T) {
	p, ids, turns := shop(t)
	p.Benchcol(0, "pin", "--case", ids[0])
	turns[ids[0]].Calls = append(turns[ids[0]].Calls, call("get_order", `{"id":2}`), call("get_order", `{"id":3}`))
	p.WriteScript(turns)

	without := run(p, 0)
	assert.Equal(t, map[string]int{"captured": 1, "miss": 2}, without.Tiers)
	assert.True(t, without.Frozen)

	with := run(p, 0, "--remote")
	assert.Equal(t, map[string]int{"captured": 1, "remote": 1, "miss": 1}, with.Tiers)
	assert.False(t, with.Frozen)
	assert.Contains(t, string(p.Replies()[ids[0]][1].Result), "bo.lund@example.com")
	spans := p.Benchcol(0, "export", with.RunID).Stdout
	assert.Contains(t, spans, "bo.lund@example.com")
	assert.NotContains(t, spans, "REDACTED")
}

func TestAModelAnswersOnlyWhereNoRecordingDoes(t *testing.T) {
	var asked atomic.Int32
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked.Add(1)
		body, _ := io.ReadAll(r.Body)
		assert.NotContains(t, string(body), "example.com", "the model is shown no recorded value")
		fmt.Fprintf(w, `{"choices":[{"message":{"role":"assistant","content":%q}}]}`, `{"id":3,"email":"none"}`)
	}))
	defer model.Close()
	p, ids, turns := shop(t)
	turns[ids[0]].Calls = append(turns[ids[0]].Calls, call("get_order", `{"id":2}`), call("get_order", `{"id":3}`))
	p.WriteScript(turns)
	assert.Contains(t, p.Benchcol(2, "run", "--remote-model", "small").Stderr, "BENCHCOL_MODEL_URL")

	p.Setenv("BENCHCOL_MODEL_URL", model.URL)
	assert.Equal(t, 1, run(p, 0, "--remote").Tiers["miss"])
	assert.Zero(t, asked.Load())

	result := run(p, 0, "--remote-model", "small", "--repeats", "2")
	assert.Equal(t, map[string]int{"captured": 4, "remote": 4}, result.Tiers)
	assert.EqualValues(t, 1, asked.Load())
	assert.Contains(t, string(p.Replies()[ids[0]][2].Result), "none")

	model.Close()
	assert.Equal(t, 1, run(p, 0, "--remote-model", "small").Tiers["miss"])
	assert.Contains(t, p.Logs(), "no answer was generated for get_order")
}

func TestASilentModelEndsWithTheCaseAndIsNotTheAgentsFailure(t *testing.T) {
	model := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	}))
	defer model.Close()
	p, ids, turns := shop(t, "BENCHCOL_MODEL_URL", model.URL)
	turns[ids[0]].Calls = append(turns[ids[0]].Calls, call("get_order", `{"id":3}`))
	p.WriteScript(turns)

	// The repeats ask the same question, so one waits for the other.
	text := p.Benchcol(2, "run", "--case", ids[0], "--repeats", "2", "--remote-model", "small", "--case-timeout", "1s").Stdout
	assert.Contains(t, text, "(--remote-model) did not answer in time")
	assert.Contains(t, text, "0 failed, 2 unknown")
	assert.NotContains(t, p.Logs(), "deadline exceeded", "the wait did not run to its own limit")
}
