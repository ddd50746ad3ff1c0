package record

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/testkit/genaitest"
)

// lostTurns are the captures that do not hold the user's message, and the setting that would keep it.
var lostTurns = map[string]string{
	"mastra/long-history":                    "maxArrayLength",
	"openllmetry-openai-legacy/long-history": "OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT",
	"vercel-ai-v6/truncated":                 "OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT",
}

func TestCapturesGiveTheirCallsInOrder(t *testing.T) {
	genaitest.Each(t, func(t *testing.T, folder genaitest.Folder, variant string, capture *genaitest.Capture) {
		result, recordings := newLibrary(t).record(synthetic, filesOf(t, capture)...)
		if setting, lost := lostTurns[folder.Name+"/"+variant]; lost {
			require.Len(t, result.Skipped, 1)
			assert.Contains(t, result.Skipped[0], setting)
			assert.Empty(t, recordings)
			return
		}
		require.Empty(t, result.Skipped)
		require.Len(t, recordings, 1)
		recording := recordings[0]
		messages, err := recording.DecodeMessages()
		require.NoError(t, err)
		require.Len(t, messages, capture.EarlierMessages+1)
		assert.Equal(t, capture.UserMessage, messages[capture.EarlierMessages].Content.Text())
		if capture.Visible.FinalAnswer {
			assert.Equal(t, capture.FinalAnswer, recording.Answer())
		}
		assert.False(t, recording.Unfinished)

		models, tools := stepsOf(recording, benchmark.StepModel), stepsOf(recording, benchmark.StepTool)
		require.Len(t, models, capture.ModelCalls)
		if capture.Visible.SystemPrompt {
			assert.Equal(t, capture.SystemPrompt, models[0].System)
		}
		require.Len(t, tools, len(capture.ToolCalls))
		for i, want := range capture.ToolCalls {
			got := tools[i]
			assert.Equal(t, want.Name, got.Tool)
			assert.JSONEq(t, string(want.Args), string(got.Args))
			assert.False(t, got.LossyArgs || got.LossyResult)
			switch {
			case want.Error == "":
				assert.JSONEq(t, string(want.Result), string(got.Result))
			case folder.Name == "openinference-openai-agents": // it hides the message
				assert.NotEmpty(t, got.Error)
			default: // without a tool span, a failure is only the result's text
				assert.Contains(t, got.Error+jsonvalue.Text(got.Result), want.Error)
			}
		}
		for i, model := range models {
			if variant == "base" {
				assert.Nil(t, model.Input, "model step %d was sent the transcript", i)
				assert.NotNil(t, model.Usage)
				assert.Equal(t, folder.ToolDefinitionsVisible, len(model.Tools) > 0)
			}
		}
	})
}

func TestCapturesLeaveNothingPersonal(t *testing.T) {
	address := regexp.MustCompile(`[\w.]+@example\.com`)
	genaitest.Each(t, func(t *testing.T, _ genaitest.Folder, _ string, capture *genaitest.Capture) {
		library := newLibrary(t)
		result, recordings := library.record(Options{}, filesOf(t, capture)...)
		stored := strings.Join(result.Skipped, "\n")
		for _, recording := range recordings {
			stored += string(recording.Bytes)
			for _, email := range address.FindAllString(string(recording.Bytes), -1) {
				assert.Equal(t, address.FindString(string(recording.Messages)), email)
				assert.Contains(t, recording.Redaction.Surrogates, email)
			}
			assert.NotContains(t, stored, "[REDACTED")
		}
		for _, value := range capture.PersonalStrings {
			assert.NotContains(t, stored, value)
		}
		for word := range strings.FieldsSeq(strings.ToLower(capture.PersonalStrings["name"])) {
			assert.NotContains(t, strings.ToLower(stored), word)
		}
		again, _ := library.record(Options{}, append(filesOf(t, capture), filesOf(t, capture)...)...)
		assert.Equal(t, result.Recordings, again.Recordings)
		assert.Zero(t, again.Added)
	})
}

func TestPublishedPythonTraces(t *testing.T) {
	for name, want := range map[string][]string{
		"google-adk":             {"calculator"},
		"kagent-adk-openllmetry": {"helm_list_releases"},
		// Each is an agent with tools of its own, which a replay does not reach.
		"openllmetry-openai-agents": {"ask_research_specialist", "ask_math_specialist"},
		"pydantic-ai":               {"get_weather"},
	} {
		t.Run(name, func(t *testing.T) {
			recording := recordOne(t, Options{}, filesOf(t, genaitest.Published(t, name))...)
			var tools []string
			for _, step := range stepsOf(recording, benchmark.StepTool) {
				tools = append(tools, step.Tool)
				assert.NotEmpty(t, step.Result)
			}
			assert.Equal(t, want, tools)
			assert.Len(t, stepsOf(recording, benchmark.StepModel), len(want)+1)
			assert.NotEmpty(t, recording.Answer())
		})
	}
}

func TestAirlineCustomersAreNotStored(t *testing.T) {
	conversations, err := os.ReadFile(genaitest.Corpus(t, "tau-airline/conversations.jsonl"))
	require.NoError(t, err)
	users, err := os.ReadFile(genaitest.Corpus(t, "tau-airline/db/users.json"))
	require.NoError(t, err)
	personal := regexp.MustCompile(`[\w.]+@[\w.]+\w|19\d\d-\d\d-\d\d|200\d-\d\d-\d\d`)
	known := map[string]bool{}
	for _, value := range personal.FindAllString(string(users)+string(conversations), -1) {
		known[value] = true
	}
	result, recordings := newLibrary(t).record(Options{}, string(conversations))
	assert.Empty(t, result.Skipped)
	assert.Empty(t, result.Notes, "no value was destroyed")
	require.NotEmpty(t, recordings)
	writtenOut := regexp.MustCompile(`\w+ \d\d?(st|nd|rd|th)?, 19\d\d|\d\d?/\d\d?/19\d\d`)
	for _, recording := range recordings {
		for _, value := range personal.FindAllString(string(recording.Bytes), -1) {
			assert.False(t, known[value], value)
		}
		assert.Empty(t, writtenOut.FindAllString(string(recording.Bytes), -1))
	}
}
