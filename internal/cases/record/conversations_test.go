package record

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// modelSpan is a trace of one model call, at a second that is also its id.
func modelSpan(second int, request []string, answer string, attributes ...string) string {
	attributes = append(attributes, "gen_ai.operation.name", "chat",
		"gen_ai.input.messages", "["+strings.Join(request, ",")+"]", "gen_ai.output.messages", "["+answer+"]")
	var pairs []string
	for pair := range slices.Chunk(attributes, 2) {
		pairs = append(pairs, `{"key":"`+pair[0]+`","value":{"stringValue":`+encoded(pair[1])+`}}`)
	}
	return fmt.Sprintf(`{"resourceSpans":[{"scopeSpans":[{"spans":[{"traceId":"%032x","spanId":"%016[1]x","startTimeUnixNano":"%[1]d000000000",`+
		`"attributes":[%s]}]}]}]}`+"\n", second, strings.Join(pairs, ","))
}

func textsOf(recording *benchmark.Sealed) (texts []string) {
	for _, message := range must(recording.DecodeMessages()) {
		texts = append(texts, message.Content.Text())
	}
	return texts
}

func TestAConversationSplitOverTraces(t *testing.T) {
	said := []string{user("Hi"), assistant("Hello"), user("Order 7?"), asks("c", "get_order", `{"id":7}`), answers("c", "sent"), assistant("Sent.")}
	result, recordings := newLibrary(t).record(Options{},
		modelSpan(1, said[:1], said[1]), modelSpan(4, said[:5], said[5]),
		modelSpan(3, said[:3], said[3]), modelSpan(2, []string{user("Open today?")}, assistant("Yes")))
	assert.Equal(t, 2, result.Conversations)
	require.Len(t, recordings, 3)
	second := recordings[1]
	assert.Equal(t, recordings[0].Conversation, second.Conversation)
	assert.NotEqual(t, recordings[2].Conversation, second.Conversation)
	assert.Equal(t, 2, second.Turn)
	assert.Equal(t, "Sent.", second.Answer())
	assert.JSONEq(t, `"sent"`, string(stepsOf(second, benchmark.StepTool)[0].Result))
}

func TestASessionSuppliesTheHistoryThatTheProviderKeeps(t *testing.T) {
	for attribute, options := range map[string]Options{"session.id": {}, "app.thread": {Session: "app.thread"}} {
		_, recordings := newLibrary(t).record(options,
			modelSpan(1, []string{user("Hi")}, assistant("Hello"), attribute, "a"),
			modelSpan(2, []string{user("Hey")}, assistant("Hello"), attribute, "b"),
			modelSpan(3, []string{user("Bye")}, assistant("Goodbye"), attribute, "a"))
		assert.Equal(t, []string{"Hi", "Hello", "Bye"}, textsOf(recordings[2]), attribute)
	}
}

func TestAHeadlessRunNeedsItsTrigger(t *testing.T) {
	run := modelSpan(1, []string{system("Sort the ticket.")}, assistant("Billing"), "job.input", `{"from":"ida.lovell@mail.example"}`)
	result, _ := newLibrary(t).record(Options{}, run)
	require.Len(t, result.Skipped, 1)
	assert.Contains(t, result.Skipped[0], "--trigger")

	recording := recordOne(t, Options{Trigger: "job.input"}, run)
	assert.Regexp(t, `^\{"from":"[\w.]+@example.com"\}$`, string(recording.Trigger))
	assert.Equal(t, []string{string(recording.Trigger)}, textsOf(recording))
}

func TestOnlyWhatEverySystemPromptSharesIsKept(t *testing.T) {
	conversation := func(customer string) string {
		return chat(system("Our desk is help@acme.example. This is "+customer+"."), user("Is it help@acme.example?"), assistant("Yes, "+customer))
	}
	_, recordings := newLibrary(t).record(Options{}, conversation("ida@mail.example")+conversation("bo@mail.example"))
	for _, recording := range recordings {
		assert.Equal(t, []string{"Is it help@acme.example?"}, textsOf(recording))
		assert.NotContains(t, string(recording.Bytes), "mail.example")
	}
	for _, alone := range []string{conversation("ida@mail.example"), strings.Repeat(conversation("ida@mail.example"), 2)} {
		result, recordings := newLibrary(t).record(Options{}, alone)
		assert.NotContains(t, string(recordings[0].Bytes), "mail.example")
		assert.Contains(t, result.Notes[0], "--keep")
	}
}

func TestASecretIsDestroyedAndItsCallMarked(t *testing.T) {
	const password = "hunter-Tr0ub4dor"
	recording := recordOne(t, Options{}, chat(user("Try "+password), asks("c", "log_in", `{"password":"`+password+`"}`), answers("c", "ok"), assistant("Done")))
	assert.NotContains(t, string(recording.Bytes), password)
	assert.True(t, stepsOf(recording, benchmark.StepTool)[0].LossyArgs)
	assert.Empty(t, recording.Redaction.Surrogates)
}

func TestACallThatTwoTracesReportIsRecordedOnce(t *testing.T) {
	call := modelSpan(1, []string{user("Hi")}, assistant("Hello"), "gen_ai.response.id", "resp_1")
	root := `{"resourceSpans":[{"scopeSpans":[{"spans":[{"traceId":"00000000000000000000000000000001","spanId":"00000000000000aa"}]}]}]}`
	echo := strings.NewReplacer(`"spans"`, `"scope":{"name":"client"},"spans"`, "0000001\",\"s", "0000002\",\"s").Replace(call)
	assert.Len(t, recordOne(t, Options{}, echo, root, call).Steps, 1)
}
