//go:build unix

package seams

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/dev/internal/scripted"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

func TestTheAISDKsChatRouteBothWays(t *testing.T) {
	t.Parallel()
	p := projecttest.New(t).WithToolchains().Copy("dev/e2e/seams/testdata/chatroute")
	model := scripted.Start(t, func(request scripted.Request) scripted.Answer {
		if _, isKnown := request.Result("getOrder"); isKnown {
			return scripted.Say("Your parcel is late.")
		}
		answer := scripted.Use("getOrder", scripted.Args{"id": "B-2"})
		answer.Text = "Let me look."
		return answer
	})
	p.Setenv("OPENAI_BASE_URL", model.URL)
	p.Setenv("OPENAI_API_KEY", "none")
	p.Write(benchmark.ManifestName, `{"manifestVersion": 1, "seam": "model", "tools": {"getOrder": {"kind": "live"}},
		"entry": {"http": {"start": ["node", "server.mts"], "url": "http://127.0.0.1:${PORT}/api/chat", "format": "ai-sdk"}}}`)
	p.Write("answer.mjs", `export default ({ run }) => { console.log("the answer:", JSON.stringify(run.answer)); return true; };`)
	p.Write(benchmark.ChecksFileName, `{"checksVersion": 1, "checks": [{"name": "shown", "function": {"module": "answer.mjs"}}]}`)
	p.Write(benchmark.AuthoredName, `{"casesVersion": 1, "cases": [{"name": "again", "answer": "Your parcel is late.", "messages": [
		{"role": "user", "content": [{"type": "text", "text": "Refund this"}, {"type": "image", "image": "data:image/png;base64,iVBORw0KGgo="}]},
		{"role": "assistant", "content": [{"type": "tool-call", "toolCallId": "c1", "toolName": "getOrder", "input": {"id": "A-1"}},
			{"type": "tool-call", "toolCallId": "c2", "toolName": "refundOrder", "input": {"id": "A-1"}},
			{"type": "tool-call", "toolCallId": "c3", "toolName": "refundOrder", "input": {"id": "A-2"}}]},
		{"role": "tool", "content": [{"type": "tool-result", "toolCallId": "c1", "toolName": "getOrder", "output": {"type": "json", "value": {"paid": 5}}},
			{"type": "tool-result", "toolCallId": "c2", "toolName": "refundOrder", "output": {"type": "error-text", "value": "Too old"}}]},
		{"role": "assistant", "content": "I cannot."},
		{"role": "user", "content": "And where is B-2?"}]}]}`)
	p.Benchcol(0, "pin")

	run(p, 0)
	requests := model.Drain()
	require.Len(t, requests, 2)
	var history []string
	for _, message := range requests[0].Messages {
		history = append(history, fmt.Sprint(message.Role, " ", message.Name, message.Text, message.Images))
	}
	assert.Equal(t, []string{
		"user Refund this[data:image/png;base64,iVBORw0KGgo=]", "call getOrder[]", "call refundOrder[]",
		`tool getOrder{"paid":5}[]`, `tool refundOrder{"error":"Too old"}[]`, "assistant I cannot.[]", "user And where is B-2?[]",
	}, history)
	assert.Equal(t, "getOrder\n", p.Read("ran.log"), "only this turn's live call ran")
	assert.Contains(t, p.Logs(), `the answer: "Your parcel is late."`)

	p.Setenv("STREAM", "text")
	run(p, 0)
	assert.Contains(t, p.Logs(), `the answer: "Let me look.Your parcel is late."`)

	p.Setenv("STREAM", "parts")
	model.Follow(func(scripted.Request) scripted.Answer { return scripted.Fail(400) })
	assert.Contains(t, p.Benchcol(1, "run").Stdout, "the service reported an error")
}
