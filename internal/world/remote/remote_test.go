package remote

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

func recorded(t *testing.T, context string, id int, result string) *benchmark.Sealed {
	recording, err := benchmark.OpenRecording(fmt.Appendf(nil, `{"recordingVersion": 1, "messages": [], "context": %s,
		"steps": [{"kind": "tool", "tool": "get_order", "args": {"id": %d}, "result": %s}], "redaction": {"surrogates": ["Ana"]}}`,
		context, id, result))
	require.NoError(t, err)
	return recording
}

func TestAReadIsSharedWithinItsTenant(t *testing.T) {
	corpus := NewCorpus(&benchmark.Manifest{}, nil)
	require.NoError(t, corpus.Add(recorded(t, `{"tenant": "a", "recordedAt": "2026-01-01T10:00:00Z"}`, 1, `"for Ana"`)))
	require.NoError(t, corpus.Add(recorded(t, `{"tenant": "a"}`, 2, `"Error: busy"`)))

	answer, err := corpus.Answer(t.Context(), recorded(t, `{"recordedAt": "2026-02-02T10:00:00Z", "tenant": "a"}`, 9, `0`), "get_order", `{"id":1}`)
	require.NoError(t, err)
	assert.Equal(t, `"for Ana"`, string(answer.Result))
	assert.Equal(t, []string{"Ana"}, answer.Surrogates)

	for context, args := range map[string]string{`{"tenant": "b"}`: `{"id":1}`, `{"tenant": "a"}`: `{"id":2}`} {
		answer, err = corpus.Answer(t.Context(), recorded(t, context, 9, `0`), "get_order", args)
		require.NoError(t, err)
		assert.Nil(t, answer.Result)
	}
}

func TestAGeneratedAnswerHasTheToolsShape(t *testing.T) {
	var prompts, replies []string
	corpus := NewCorpus(&benchmark.Manifest{}, func(_ context.Context, _, prompt string) (string, error) {
		prompts = append(prompts, prompt)
		return replies[(len(prompts)-1)%len(replies)], nil
	})
	asker := recorded(t, `{}`, 1, `"{\"id\": 1, \"owner\": \"Ana\", \"items\": [{\"n\": 2}]}"`)
	require.NoError(t, corpus.Add(asker))
	require.NoError(t, corpus.Add(recorded(t, `{}`, 2, `"{\"id\": 2, \"items\": []}"`)))

	replies = []string{"Here you go!", "```json\n{\"id\": 7, \"items\": []}\n```"}
	for range 2 {
		answer, err := corpus.Answer(t.Context(), asker, "get_order", `{"id":7}`)
		require.NoError(t, err)
		assert.Equal(t, `"{\"id\":7,\"items\":[]}"`, string(answer.Result), "inside a string, as the tool has it")
	}
	require.Len(t, prompts, 2, "one retry, and the answer is kept")
	assert.Contains(t, prompts[0], `"required":["id","items"]`)
	assert.NotContains(t, prompts[0], "Ana")

	for _, unfit := range []string{`{"id": 8}`, `{"id": "8", "items": []}`, `{"id": 8, "items": [{"n": 1, "x": 1}]}`, `{"id": 8, "items": {}}`, `[]`} {
		replies = []string{unfit}
		answer, err := corpus.Answer(t.Context(), asker, "get_order", `{"id":8}`)
		assert.ErrorContains(t, err, "did not have the tool's shape", unfit)
		assert.Nil(t, answer.Result)
	}

	prompts = nil
	answer, err := corpus.Answer(t.Context(), asker, "get_weather", `{}`)
	require.NoError(t, err)
	assert.Nil(t, answer.Result)
	assert.Empty(t, prompts, "a tool that was never recorded has no shape")
}
