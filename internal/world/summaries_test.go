package world

import (
	"bytes"
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/testkit/genaitest"
)

const handOff = "transfer_to_human_agents"

// summary is a right airline trial that ends in a hand-off to a person.
type summary struct {
	task      int
	args      string
	recording benchmark.Recording
}

func airlineSummaries(t *testing.T) (summaries []summary) {
	lines, err := os.ReadFile(genaitest.Corpus(t, "tau-airline/conversations.jsonl"))
	require.NoError(t, err)
	for line := range bytes.Lines(lines) {
		var trial struct {
			Task     int `json:"task_id"`
			Reward   float64
			Messages []struct {
				Content   string
				ToolCalls []struct {
					Function struct{ Name, Arguments string }
				} `json:"tool_calls"`
			}
		}
		require.NoError(t, json.Unmarshal(line, &trial))
		var said []benchmark.Message
		for _, message := range trial.Messages {
			if calls := message.ToolCalls; trial.Reward == 1 && len(calls) > 0 && calls[0].Function.Name == handOff {
				s := summary{trial.Task, calls[0].Function.Arguments, recordingOf(t, nil, []string{handOff + " " + calls[0].Function.Arguments + " -> 1"})}
				s.recording.Messages, err = benchmark.EncodeMessages(said)
				require.NoError(t, err)
				summaries = append(summaries, s)
			}
			said = append(said, benchmark.Message{Role: benchmark.RoleUser, Content: benchmark.Content{{Type: benchmark.PartText, Text: message.Content}}})
		}
	}
	return summaries
}

func TestRealParaphrasesMatch(t *testing.T) {
	matched, tried := map[string]int{}, map[string]int{}
	digit, verb := regexp.MustCompile(`\d`), regexp.MustCompile(` (is|was|has|needs|wants) `)
	summaries := airlineSummaries(t)
	for i, recorded := range summaries {
		w := worldOf(t, shopManifest, recorded.recording)
		try := func(kind, args string) {
			r, err := w.parseRequest(handOff, jsontext.Value(args))
			require.NoError(t, err)
			if tried[kind]++; w.find(r).call != nil {
				matched[kind]++
			}
		}
		for j, other := range summaries {
			if other.task != recorded.task {
				try("another task's", other.args)
			} else if i != j {
				try("paraphrase", other.args)
			}
		}
		if at := digit.FindStringIndex(recorded.args); at != nil {
			try("changed figure", recorded.args[:at[0]]+"7"+recorded.args[at[0]:])
		}
		if found := verb.FindString(recorded.args); found != "" {
			try("negated", strings.Replace(recorded.args, found, found+"not ", 1))
		}
	}
	for kind, count := range tried {
		t.Logf("%s: %d of %d match", kind, matched[kind], count)
		if kind == "paraphrase" {
			assert.GreaterOrEqual(t, 100*matched[kind], 95*count)
		} else {
			assert.LessOrEqual(t, 100*matched[kind], 5*count, kind)
		}
	}
	assert.Len(t, tried, 4)
}
