// Package modelseam tests the tools that are held at the model's API, with agents on the providers' Go clients.
package modelseam

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/dev/internal/scripted"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

const conversation = `{"messages": [{"role": "system", "content": "You help a shop's customers."},
	{"role": "user", "content": "Hello."}, {"role": "assistant", "content": "Hello! How can I help?"},
	{"role": "user", "content": "Refund order A-1, please."},
	{"role": "assistant", "tool_calls": [{"id": "a", "type": "function", "function": {"name": "get_order", "arguments": "{\"id\":\"A-1\"}"}}]},
	{"role": "tool", "tool_call_id": "a", "content": "{\"id\":\"A-1\",\"cents\":1250}"},
	{"role": "assistant", "tool_calls": [
		{"id": "b", "type": "function", "function": {"name": "refund", "arguments": "{\"id\":\"A-1\",\"cents\":1250}"}},
		{"id": "c", "type": "function", "function": {"name": "add", "arguments": "{\"a\":1,\"b\":2}"}}]},
	{"role": "tool", "tool_call_id": "b", "content": "{\"status\":\"refunded\"}"}, {"role": "tool", "tool_call_id": "c", "content": "3"},
	{"role": "assistant", "content": "Order A-1 is refunded, within 3 days."}]}`

// clerk makes a hidden round, then a held call beside one that the agent runs. It answers only once it has been told of all three.
func clerk(r scripted.Request) scripted.Answer {
	order, _ := r.Result("get_order")
	refund, _ := r.Result("refund")
	sum, _ := r.Result("add")
	switch {
	case r.User() == "Hello.":
		return scripted.Say("Hello! How can I help?")
	case len(r.Results()) == 0:
		return scripted.Use("get_order", scripted.Args{"id": "A-1"})
	case len(r.Results()) == 1 && strings.Contains(order, "1250"):
		return scripted.Answer{Text: "One moment.", Calls: []scripted.Call{
			{Name: "refund", Args: scripted.Args{"id": "A-1", "cents": 1250}}, {Name: "add", Args: scripted.Args{"a": 1, "b": 2}},
		}}
	case len(r.Results()) == 3 && strings.Contains(refund, "refunded") && r.Messages[0].Text == "Hello.":
		return scripted.Say("Order A-1 is refunded, within %s days.", sum)
	}
	return scripted.Say("I have lost the thread.")
}

type shop struct {
	*projecttest.Project
	model *scripted.Model
}

func newShop(t *testing.T, script func(scripted.Request) scripted.Answer) shop {
	t.Parallel()
	s := shop{projecttest.New(t), scripted.Start(t, script)}
	s.Setenv("OPENAI_BASE_URL", s.model.URL)
	s.Setenv("ANTHROPIC_BASE_URL", s.model.Origin)
	s.Setenv("OPENAI_API_KEY", "the-jobs-key")
	s.Setenv("ANTHROPIC_API_KEY", "the-jobs-key")
	s.Write("prompt.txt", "You help a shop's customers.")
	s.Write("chat.json", conversation)
	s.useClient("-api", "chat", "-unwrapped", "ran.txt")
	s.Pin("chat.json")
	return s
}

func (s shop) useClient(flags ...string) {
	entry := s.Entry("dev/e2e/suites/clients", append([]string{"-tools", "get_order refund add"}, flags...)...)
	s.Write(benchmark.ManifestName, fmt.Sprintf(`{"manifestVersion": 1, "seam": "model", "entry": {"command": %s}, "tools": {"add": {"kind": "live"}}}`, entry))
	s.Write("ran.txt", "")
}

type report struct {
	Passed   int
	Failures []struct{ Detail string }
	Tiers    map[string]int
	Observed struct {
		ModelCalls, InputTokens, OutputTokens int
		PromptHashes, ToolHashes, ModelHashes []string
	}
}

func (s shop) run(status int) (r report) {
	s.Benchcol(status, "run", "--json", "--concurrency", "1").JSON(&r)
	return r
}

func TestOnlyALiveCallReachesTheAgent(t *testing.T) {
	s := newShop(t, clerk)
	s.model.Reason()
	for _, api := range []string{"chat", "responses", "chained", "resumed", "conversation", "messages", "threaded"} {
		for _, stream := range []string{"-stream=false", "-stream=true"} {
			s.useClient("-api", api, stream, "-think", "-unwrapped", "ran.txt")
			got, name := s.run(0), api+" "+stream
			assert.Equal(t, 2, got.Passed, name)
			assert.Equal(t, "add\n", s.Read("ran.txt"), name)
			assert.Empty(t, s.model.Refusals(), name)

			var billed scripted.Tokens
			for _, request := range s.model.Drain() {
				billed.In, billed.Out = billed.In+request.Billed.In, billed.Out+request.Billed.Out
				assert.Equal(t, "the-jobs-key", request.Key, name)
			}
			assert.Equal(t, 4, got.Observed.ModelCalls, name)
			assert.Equal(t, billed, scripted.Tokens{In: got.Observed.InputTokens, Out: got.Observed.OutputTokens}, name)
			for _, hashes := range [][]string{got.Observed.PromptHashes, got.Observed.ToolHashes, got.Observed.ModelHashes} {
				assert.Len(t, hashes, 1, name)
			}
		}
	}
}

func TestSuitesAndForksRunNoTool(t *testing.T) {
	s := newShop(t, clerk)
	s.Benchcol(0, "suite", "create", "all")
	for _, api := range []string{"chat", "responses", "chained", "conversation", "messages", "threaded"} {
		s.useClient("-api", api, "-stream", "-unwrapped", "ran.txt")
		assert.Contains(t, s.Benchcol(0, "suite", "run", "all").Stdout, "2 clean", api)
		assert.Empty(t, s.Read("ran.txt"), api)
	}
	assert.Empty(t, s.model.Drain())

	last := slices.MaxFunc(s.Recordings(), func(a, b *benchmark.Sealed) int { return a.Turn - b.Turn })
	assert.Contains(t, s.Benchcol(0, "fork", last.ID, "--at", "2").Stdout, "refunded, within 3 days")
	assert.Equal(t, "add\n", s.Read("ran.txt"))
	assert.Len(t, s.model.Drain(), 2)

	s.Write("prompt.txt", "You sell teapots.")
	assert.Contains(t, s.Benchcol(1, "suite", "run", "all").Stdout, "system")
}

func TestAWrappedLiveToolCountsOnce(t *testing.T) {
	s := newShop(t, clerk)
	s.useClient("-api", "chat")
	assert.Equal(t, map[string]int{"captured": 2, "live": 1}, s.run(0).Tiers)
}

func TestAToolThatIsNoLongerOfferedIsNotAnswered(t *testing.T) {
	s := newShop(t, clerk)
	s.useClient("-api", "chat", "-unwrapped", "ran.txt", "-tools", "get_order add")
	assert.Contains(t, fmt.Sprint(s.run(1).Failures), "refund")
	assert.Equal(t, "add\n", s.Read("ran.txt"))
}

func TestARefusalEndsTheTurn(t *testing.T) {
	s := newShop(t, clerk)
	s.Edit(benchmark.ManifestName, `"tools": {`, `"tools": {"refund": {"kind": "never_fakeable"}, `)
	assert.Equal(t, 2, s.run(0).Passed)
	assert.Len(t, s.model.Drain(), 3)
	assert.Empty(t, s.Read("ran.txt"))
}

func TestARetryMakesNoCallTwice(t *testing.T) {
	var failed bool
	s := newShop(t, func(r scripted.Request) scripted.Answer {
		if len(r.Results()) == 1 && !failed {
			failed = true
			return scripted.Fail(http.StatusTooManyRequests)
		}
		return clerk(r)
	})
	assert.Equal(t, map[string]int{"captured": 2, "live": 1}, s.run(0).Tiers)
	assert.True(t, failed)
}

func TestAnOutageProvesNothing(t *testing.T) {
	s := newShop(t, func(r scripted.Request) scripted.Answer {
		if len(r.Results()) == 1 {
			return scripted.Fail(http.StatusUnauthorized)
		}
		return clerk(r)
	})
	assert.Contains(t, s.Benchcol(2, "run").Stdout, "the model provider failed")
}

func TestHiddenRoundsHaveALimit(t *testing.T) {
	s := newShop(t, func(r scripted.Request) scripted.Answer {
		if r.User() == "Hello." {
			return clerk(r)
		}
		return scripted.Use("get_order", scripted.Args{"id": "A-1"})
	})
	assert.Contains(t, fmt.Sprint(s.run(1).Failures), "went on asking for tools after 26 rounds")
	assert.Len(t, slices.DeleteFunc(s.model.Drain(), func(r scripted.Request) bool { return r.User() == "Hello." }), 27)
}

func TestAFewCasesThatAllEndEarlyProveNothing(t *testing.T) {
	s := newShop(t, clerk)
	s.useClient("-api", "none of them")
	assert.Contains(t, s.Benchcol(2, "run").Stderr, "no case got far enough")
}

func TestACallOnTheSideDoesNotProveThatTheToolsAreHeld(t *testing.T) {
	s := newShop(t, func(r scripted.Request) scripted.Answer {
		switch {
		case r.User() == "Is this safe?":
			return scripted.Say("Yes.")
		case len(r.Tools) == 0 && r.User() != "Hello.":
			return scripted.Say("I cannot help.")
		}
		return clerk(r)
	})
	s.useClient("-api", "chat", "-unwrapped", "ran.txt", "-bypass", s.model.URL)
	assert.Contains(t, s.Benchcol(2, "run", "--repeats", "5").Stderr, "offered a tool or gave the answer")
	assert.Equal(t, "get_order\n", s.Read("ran.txt"))

	s.useClient("-api", "chat", "-tools", "")
	assert.Contains(t, fmt.Sprint(s.run(1).Failures), "refund", "an agent that has lost its tools is a regression")
}

func TestAJobMustNameItsProvider(t *testing.T) {
	s := newShop(t, clerk)
	for _, name := range []string{"OPENAI_BASE_URL", "ANTHROPIC_BASE_URL", "OPENAI_API_KEY", "ANTHROPIC_API_KEY"} {
		s.Setenv(name, "")
	}
	assert.Contains(t, s.Benchcol(2, "run").Stderr, "names no model provider")
	require.Empty(t, s.Read("ran.txt"))
}
