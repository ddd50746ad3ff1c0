package presidio_test

import (
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
)

// Only Presidio knows a wallet. Its first digit is escaped in the tool's result.
const chat = `{"messages":[{"role":"user","content":"😀 The tent that I bought in Paris is torn."},` +
	`{"role":"assistant","tool_calls":[{"id":"c","function":{"name":"find_loan","arguments":"{\"query\":\"quenneville\"}"}}]},` +
	`{"role":"tool","tool_call_id":"c","content":"{\"note\":\"I asked Bj\\u00f6rn Quenneville to mend it, and paid to \\u00316Yeky6GMjeNkAiNcBY7ZhrLoMSgg1BoyZ today.\",\"loan_id\":\"HAT136\"}"},` +
	`{"role":"assistant","content":"It is mended."}]}`

func stored(p *projecttest.Project) string {
	return string(p.Recordings()[0].Bytes)
}

func TestRecordAlsoReplacesWhatPresidioFinds(t *testing.T) {
	const personal = `(?i)quenneville|6Yeky6GM`
	url, p := analyzerURL(t), projecttest.New(t)
	p.Write("chat.jsonl", chat)
	p.Benchcol(0, "record", "--presidio", url, "chat.jsonl")
	recording := stored(p)
	assert.NotRegexp(t, personal, recording)
	for _, staying := range []string{"😀 The tent that I bought in Paris is torn.", "I asked ", " to mend it, and paid to ", " today.", "loan_id", "HAT136"} {
		assert.Contains(t, recording, staying)
	}
	assert.Contains(t, p.Benchcol(0, "recordings", "protect", "--presidio", url).Stdout, "Changed 0 of 1 recording")

	p = projecttest.New(t)
	p.Write("chat.jsonl", chat)
	p.Benchcol(0, "record", "chat.jsonl")
	require.Regexp(t, personal, stored(p), "the built-in detectors find them all, so this tests nothing")
	p.Benchcol(0, "recordings", "protect", "--presidio", url)
	assert.NotRegexp(t, personal, stored(p))
}

func TestNothingIsRecordedWhileTheAnalyzerIsDown(t *testing.T) {
	down, p := httptest.NewServer(nil), projecttest.New(t)
	down.Close()
	p.Write("chat.jsonl", chat)
	assert.Contains(t, p.Benchcol(2, "record", "--presidio", down.URL, "chat.jsonl").Stderr, "ask Presidio at "+down.URL)
	assert.Contains(t, p.Benchcol(0, "recordings", "list").Stdout, "No recordings")
}
