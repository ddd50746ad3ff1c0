package services

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/dev/internal/scripted"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// report is what these tests read of `run --json`.
type report struct {
	RunID    string
	Passed   int
	Failures []struct{ Detail string }
	Tools    map[string]struct{ Calls, Executed int }
	Observed observed
}

type observed struct{ ModelCalls, InputTokens, OutputTokens int }

// gate takes a service from nothing to a red gate in five commands: capture, init, pin,
// run and, once its prompt is broken, run again. Nothing else is edited, not even the
// manifest that init drafts. It returns the green run's report.
func (s *shop) gate(format benchmark.Format) report {
	s.t.Helper()
	before := s.sources()
	s.capture()
	s.billed()
	s.Benchcol(0, "init")
	manifest := s.Read(benchmark.ManifestName)
	s.t.Log(manifest)
	require.Equal(s.t, "model", gjson.Get(manifest, "seam").Str)
	assert.EqualValues(s.t, format, gjson.Get(manifest, "entry.http.format").Str)
	s.Benchcol(0, "pin")

	green := s.run(0)
	assert.Equal(s.t, len(questions), green.Passed)
	assert.Equal(s.t, 3, green.Tools["get_order"].Calls)
	assert.Equal(s.t, 1, green.Tools["refund_order"].Calls)

	after := s.sources()
	for _, added := range []string{benchmark.ManifestName, benchmark.LockfileName, ".gitignore"} {
		delete(after, added)
	}
	assert.Equal(s.t, before, after)

	s.Edit("prompt.txt", soundRule, brokenRule)
	red := s.run(1)
	assert.Equal(s.t, 1, red.Passed, "the turn with no refund")
	require.Len(s.t, red.Failures, 1)
	assert.Contains(s.t, red.Failures[0].Detail, "refund_order")
	return green
}

// sources reads the files at the project's root.
func (s *shop) sources() map[string]string {
	entries, err := os.ReadDir(s.Root)
	require.NoError(s.t, err)
	files := map[string]string{}
	for _, entry := range entries {
		if !entry.IsDir() {
			files[entry.Name()] = s.Read(entry.Name())
		}
	}
	return files
}

// run runs the cases. No real tool may run, and the report must count what the provider billed.
func (s *shop) run(status int) (r report) {
	s.t.Helper()
	s.Benchcol(status, "run", "--json", "--concurrency", "1").JSON(&r)
	assert.Empty(s.t, s.DrainRealCalls(), "a real tool ran")
	assert.Equal(s.t, s.billed(), r.Observed)
	return r
}

// billed adds up the model calls since it was last called. Each request must have had the
// job's key, and the conversation so far exactly once.
func (s *shop) billed() (bill observed) {
	s.t.Helper()
	for _, request := range s.model.Drain() {
		assert.Equal(s.t, jobKey, request.Key)
		if request.API == scripted.Embeddings {
			continue
		}
		bill = observed{bill.ModelCalls + 1, bill.InputTokens + request.Billed.In, bill.OutputTokens + request.Billed.Out}
		var asked []string
		for _, message := range request.Messages {
			if message.Role == "user" {
				asked = append(asked, message.Text)
			}
		}
		assert.Equal(s.t, questions[:slices.Index(questions, request.User())+1], asked)
	}
	return bill
}

func TestChatCompletions(t *testing.T) { newShop(t, onChat).gate(benchmark.FormatOpenAI) }
func TestResponses(t *testing.T)       { newShop(t, onResponses).gate(benchmark.FormatTemplate) }
func TestAnthropic(t *testing.T)       { newShop(t, onAnthropic).gate(benchmark.FormatTemplate) }
func TestGemini(t *testing.T)          { newShop(t, onGemini).gate(benchmark.FormatTemplate) }
func TestAISDK(t *testing.T)           { newShop(t, onAISDK).gate(benchmark.FormatAISDK) }
func TestLangGraph(t *testing.T)       { newShop(t, onLangGraph).gate(benchmark.FormatTemplate) }

// The refund's amount comes from a round that the agent never saw, before the hand-off.
func TestAgentsSDK(t *testing.T) {
	green := newShop(t, onAgentsSDK).gate(benchmark.FormatTemplate)
	assert.Equal(t, 1, green.Tools[handOff].Executed)
}

func TestJava(t *testing.T) {
	s := newShop(t, inJava)
	s.Setenv("CLASSPATH", filepath.Join(os.Getenv("BENCHCOL_TEST_JARS"), "*")+":.")
	s.Exec(0, "javac", "-J-XX:TieredStopAtLevel=1", "Shop.java")
	s.gate(benchmark.FormatOpenAI)
}

// The runner's spans and the agent's show the same calls.
func TestAgentWithSpansOfItsOwn(t *testing.T) {
	s := newShop(t, onAISDK)
	s.add("node/tracing.ts")
	s.start = []string{"node", "--import", "./tracing.ts", "on-ai-sdk.ts"}
	s.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", projecttest.NewBackend(t).URL)
	green := s.gate(benchmark.FormatAISDK)
	assert.Contains(t, s.Benchcol(0, "export", green.RunID).Stdout, "gen_ai.usage.input_tokens", "the agent's spans arrived")
}

// The provider fails once after each write, which the agent's client never saw.
func TestProviderFailsInAHiddenRound(t *testing.T) {
	s := newShop(t, onChat)
	statuses, asked := []int{http.StatusTooManyRequests, http.StatusInternalServerError}, 0
	s.model.Follow(func(r scripted.Request) scripted.Answer {
		if _, isRefunded := r.Result("refund_order"); isRefunded {
			if asked++; asked%2 == 1 {
				return scripted.Fail(statuses[asked/2%2])
			}
		}
		return clerk(r)
	})
	s.gate(benchmark.FormatOpenAI)
}
