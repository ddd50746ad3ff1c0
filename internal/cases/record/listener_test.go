package record

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// exchange is a model call. Each of a list lasts a second and follows the one before, unless it is beside that.
type exchange struct {
	request, response string
	isBeside          bool
	// deliveredTo is the message of the user whom the answer reached.
	deliveredTo string
	reply       string
}

func (e exchange) beside() exchange { e.isBeside = true; return e }

func (e exchange) delivered(said string) exchange { e.deliveredTo = said; return e }

func heardFrom(t *testing.T, exchanges ...exchange) (Result, []*benchmark.Sealed) {
	t.Helper()
	options := synthetic
	options.Listen = func(l *Listener) error {
		start := time.Unix(1_800_000_000, 0)
		for _, e := range exchanges {
			if start = start.Add(time.Millisecond); !e.isBeside {
				start = start.Add(time.Second)
			}
			if call := l.Exchange(e.request, e.response, start, start.Add(900*time.Millisecond)); e.deliveredTo != "" {
				l.Delivered(call, e.deliveredTo, e.reply)
			}
		}
		return nil
	}
	result, recordings := newLibrary(t).record(options)
	assert.Empty(t, result.Incomplete)
	return result, recordings
}

// agent makes calls of Chat Completions. A tool is its name, and perhaps a colon and its description.
func agent(prompt string, tools ...string) func(messages ...string) exchange {
	var offered []string
	for _, tool := range tools {
		name, description, _ := strings.Cut(tool, ":")
		offered = append(offered, `{"type":"function","function":{"name":"`+name+`","description":"`+description+`","parameters":{"type":"object"}}}`)
	}
	return func(messages ...string) exchange {
		last := len(messages) - 1
		return exchange{
			request:  `{"model":"m","tools":[` + strings.Join(offered, ",") + `],"messages":[` + strings.Join(append([]string{system(prompt)}, messages[:last]...), ",") + `]}`,
			response: `{"choices":[{"message":` + messages[last] + `}]}`,
		}
	}
}

var (
	shop      = agent("You look after orders.", "get_order", "refund", "ask_stock")
	guardrail = agent("Decide whether this is homework.")

	whereIs7 = []string{user("Where is order 7?"), asks("a", "get_order", `{"id":7}`), answers("a", "sent"), assistant("It was sent.")}
	refund7  = append(slices.Clip(whereIs7), user("Refund it."), asks("b", "refund", `{"id":7}`), answers("b", "done"), assistant("It is refunded."))
)

const (
	whereIs7Story = `Where is order 7? | get_order{"id":7} = sent | It was sent.`
	refund7Story  = `Refund it. | refund{"id":7} = done | It is refunded.`
)

func TestTheRecordedAnswerIsWhatTheServiceReplied(t *testing.T) {
	first := shop(whereIs7...).delivered("Where is order 7?")
	first.reply = "It was sent. The sale ends on March 3."
	_, recordings := heardFrom(t, shop(whereIs7[:2]...), first, shop(refund7[:6]...), shop(refund7...).delivered("Refund it."))
	require.Len(t, recordings, 2)
	assert.ElementsMatch(t, []string{first.reply, "It is refunded."}, []string{recordings[0].Answer(), recordings[1].Answer()})
}

func TestHeardCallsGiveEachTurnOnce(t *testing.T) {
	parallel := `{"role":"assistant","tool_calls":[{"id":"x","function":{"name":"get_order","arguments":"{\"id\":1}"}},{"id":"y","function":{"name":"get_order","arguments":"{\"id\":2}"}}]}`
	other := []string{whereIs7[0], asks("o", "get_order", `{"id":7}`), answers("o", "not yours"), assistant("That is not yours.")}
	lost, safe := asks("lost", "get_order", `{"id":7}`), assistant(`{"homework":false}`)
	title, polish := agent("Generate a short title for this conversation."), agent("Put it kindly.")
	for name, c := range map[string]struct {
		calls         []exchange
		want          []string
		conversations int
	}{
		"two customers at once, with the same words": {
			[]exchange{shop(refund7[:2]...), shop(other[:2]...).beside(), shop(refund7[:4]...), shop(refund7[:6]...), shop(other...).beside(), shop(refund7...)},
			[]string{whereIs7Story, `Where is order 7? | get_order{"id":7} = not yours | That is not yours.`, refund7Story}, 2,
		},
		"parallel calls": {
			[]exchange{shop(user("Both?"), parallel), shop(user("Both?"), parallel, answers("y", "lost"), answers("x", "sent"), assistant("One came."))},
			[]string{`Both? | get_order{"id":1} = sent | get_order{"id":2} = lost | One came.`}, 1,
		},
		"a retry of each call": {
			[]exchange{shop(whereIs7[0], lost), shop(whereIs7[:2]...), shop(append(whereIs7[:3:3], assistant("Never seen."))...), shop(whereIs7...), shop(refund7[:6]...), shop(refund7...)},
			[]string{whereIs7Story, refund7Story}, 1,
		},
		"a retry that only the reply shows": {
			[]exchange{shop(user("Hi"), assistant("Never seen.")), shop(user("Hi"), assistant("Hello.")).delivered("Hi")}, []string{"Hi | Hello."}, 1,
		},
		"a guardrail that is sent the history, before a turn and beside one": {
			[]exchange{
				guardrail(refund7[0], safe), shop(refund7[:2]...), shop(refund7[:4]...),
				guardrail(append(refund7[:5:5], safe)...), shop(refund7[:6]...).beside(), shop(refund7...),
				guardrail(user("What is 2+2?"), assistant(`{"homework":true}`)),
			},
			[]string{whereIs7Story, refund7Story}, 1,
		},
		"a title and a check of the answer": {
			[]exchange{
				shop(refund7[:2]...), shop(refund7[:4]...), title(user("Where is order 7?"), assistant("An order's place")),
				guardrail(user("It was sent."), assistant("This is no homework at all.")), shop(refund7[:6]...), shop(refund7...), guardrail(user("It is refunded."), safe),
			},
			[]string{whereIs7Story, refund7Story}, 1,
		},
		"a last stage": {
			[]exchange{shop(whereIs7[:2]...), shop(whereIs7...), polish(user("It was sent."), assistant("Good news: it is on its way."))},
			[]string{`Where is order 7? | get_order{"id":7} = sent | Good news: it is on its way.`}, 1,
		},
		"a call that the reply shows to be on the side": {
			[]exchange{shop(whereIs7[:2]...), shop(whereIs7...).delivered("Where is order 7?"), polish(user("It was sent."), assistant("The customer seems calm."))},
			[]string{whereIs7Story}, 1,
		},
		"an agent with no tools, after one with some": {
			[]exchange{shop(whereIs7[:2]...), shop(whereIs7...), polish(append(whereIs7[:4:4], user("Thanks"), assistant("You are welcome."))...)},
			[]string{whereIs7Story, "Thanks | You are welcome."}, 1,
		},
		"a message that the service wraps": {
			[]exchange{shop(user("The customer says: Hi there"), assistant("Hello.")).delivered("Hi there")}, []string{"Hi there | Hello."}, 1,
		},
	} {
		t.Run(name, func(t *testing.T) {
			result, recordings := heardFrom(t, c.calls...)
			assert.Equal(t, c.want, stories(recordings))
			assert.Equal(t, c.conversations, result.Conversations)
		})
	}
}

func TestHeardHandOffs(t *testing.T) {
	for name, tool := range map[string]string{"its own name": "transfer_to_orders", "another name": "escalate"} {
		triage := agent("You pass customers on.", tool+":Handoff to the Orders agent to handle the request.")
		said := slices.Concat(whereIs7[:1], []string{asks("h", tool, "{}"), answers("h", `{"assistant":"Orders"}`)}, whereIs7[1:])
		_, recordings := heardFrom(t, triage(said[:2]...), shop(said[:4]...), shop(said...))
		require.Equal(t, []string{whereIs7Story}, stories(recordings), name)
		assert.Equal(t, "Orders", stepsOf(recordings[0], benchmark.StepHandOff)[0].To, name)
	}

	// ADK tells the next agent of the hand-off in the user's role.
	retold := slices.Concat(whereIs7[:1], []string{user("For context: [triage] called tool `transfer_to_agent`")}, whereIs7[1:])
	_, recordings := heardFrom(t, agent("You pass customers on.", "transfer_to_agent")(whereIs7[0], asks("h", "transfer_to_agent", `{"agent_name":"orders"}`)),
		shop(retold[:3]...), shop(retold...))
	require.Equal(t, []string{whereIs7Story}, stories(recordings))
	assert.Equal(t, "orders", stepsOf(recordings[0], benchmark.StepHandOff)[0].To)
}

func TestHeardSubAgentsAreInsideTheirTools(t *testing.T) {
	outer := []string{user("Any lamps?"), asks("s", "ask_stock", `{"input":"Count the lamps"}`), answers("s", "We have 3."), assistant("Yes, three.")}
	stock := []string{user("Count the lamps"), asks("c", "ask_clerk", `{"input":"Look on shelf B"}`), answers("c", `{"said":"3 there"}`), assistant("We have 3.")}
	keeper := agent("You know the stock.", "ask_clerk")
	_, recordings := heardFrom(t, shop(outer[:2]...), keeper(stock[:2]...), shop(whereIs7[:2]...).beside(),
		agent("You look at shelves.")(user("Look on shelf B"), assistant("3 there")), shop(whereIs7...).beside(), keeper(stock...), shop(outer...))
	require.Equal(t, []string{`Any lamps? | ask_stock{"input":"Count the lamps"} = We have 3. | Yes, three.`, whereIs7Story}, stories(recordings))
	sub := stepsOf(recordings[0], benchmark.StepTool)[0].SubAgent
	require.NotNil(t, sub)
	require.Len(t, sub.Steps, 3)
	assert.Equal(t, "We have 3.", sub.Answer())
	require.NotNil(t, sub.Steps[1].SubAgent)
	assert.Equal(t, "3 there", sub.Steps[1].SubAgent.Answer())
}

func TestAHeardAnswerThroughATool(t *testing.T) {
	forced := func(tool string) exchange {
		e := agent("You sort tickets.", tool)(user("It broke."), asks("v", tool, `{"topic":"repair"}`))
		e.request = `{"tool_choice":{"type":"function","function":{"name":"` + tool + `"}},` + e.request[1:]
		return e
	}
	demanded := agent("You sort tickets.", "get_order", "Outcome")(user("It broke."), asks("v", "Outcome", `{"topic":"repair"}`))
	demanded.request = `{"tool_choice":"required",` + demanded.request[1:]
	for _, e := range []exchange{forced("extract"), demanded, agent("You sort tickets.", "get_order", "final_result")(user("It broke."), asks("v", "final_result", `{"topic":"repair"}`))} {
		_, recordings := heardFrom(t, e)
		assert.Equal(t, []string{`It broke. | {"topic":"repair"}`}, stories(recordings))
	}
	_, recordings := heardFrom(t, agent("You decide.", "RefundDecision")(user("It broke."), asks("u", "RefundDecision", `{"ok":true}`),
		answers("u", "Returning structured response: ok=True"), user("And this?"), asks("v", "RefundDecision", `{"ok":false}`)))
	assert.Equal(t, []string{`And this? | {"ok":false}`}, stories(recordings))

	options := synthetic
	options.Listen = func(l *Listener) error {
		e := forced("create_ticket")
		l.Exchange(e.request, e.response, time.Now(), time.Now())
		return nil
	}
	result, _ := newLibrary(t).record(options)
	assert.Len(t, result.Incomplete, 1, "a write is no answer, though it was forced")
}

func TestHeardCallsThatTheProviderHoldsAPartOf(t *testing.T) {
	const (
		call   = `{"type":"function_call","id":"fc_1","call_id":"a","name":"get_order","arguments":"{\"id\":7}"}`
		result = `{"type":"function_call_output","call_id":"a","output":"sent"}`
		told   = `{"type":"message","id":"msg_1","role":"assistant","content":[{"type":"output_text","text":"It was sent."}]}`
		bye    = `{"type":"message","id":"msg_2","role":"assistant","content":[{"type":"output_text","text":"Goodbye."}]}`
	)
	responses := func(id, previous, output string, input ...string) exchange {
		return exchange{
			request:  `{"model":"m","instructions":"You look after orders.","previous_response_id":` + previous + `,"input":[` + strings.Join(input, ",") + `]}`,
			response: `{"id":"` + id + `","output":[` + output + `]}`,
		}
	}
	reference := func(id string) string { return `{"type":"item_reference","id":"` + id + `"}` }
	first := responses("r1", "null", call, whereIs7[0])
	for name, calls := range map[string][]exchange{
		"previous_response_id": {first, responses("lost", `"r1"`, bye, result), responses("r2", `"r1"`, told, result), responses("r3", `"r2"`, bye, user("Bye"))},
		"item_reference": {
			first, responses("r2", "null", told, whereIs7[0], reference("fc_1"), result),
			responses("r3", "null", bye, whereIs7[0], reference("fc_1"), result, reference("msg_1"), user("Bye")),
		},
	} {
		_, recordings := heardFrom(t, calls...)
		require.Equal(t, []string{whereIs7Story, "Bye | Goodbye."}, stories(recordings), name)
		assert.Equal(t, []string{"Where is order 7?", "", "", "It was sent.", "Bye"}, textsOf(recordings[1]), name)
	}
}

func TestHeardCallsWithoutIDs(t *testing.T) {
	customer := func(order int, outcome, answer string) (calls []exchange) {
		said := []string{
			`{"role":"user","parts":[{"text":"Refund my order."}]}`,
			`{"role":"model","parts":[{"functionCall":{"name":"my_order","args":{}}}]}`,
			fmt.Sprintf(`{"role":"user","parts":[{"functionResponse":{"name":"my_order","response":{"id":%d}}}]}`, order),
			fmt.Sprintf(`{"role":"model","parts":[{"functionCall":{"name":"refund","args":{"id":%d}}}]}`, order),
			`{"role":"user","parts":[{"functionResponse":{"name":"refund","response":` + outcome + `}}]}`,
			`{"role":"model","parts":[{"text":"` + answer + `"}]}`,
		}
		for at := 1; at < len(said); at += 2 {
			calls = append(calls, exchange{request: `{"model":"m","contents":[` + strings.Join(said[:at], ",") + `]}`, response: `{"candidates":[{"content":` + said[at] + `}]}`})
		}
		return calls
	}
	a, b := customer(1, `{"output":"done"}`, "Refunded."), customer(2, `{"error":"too late"}`, "It is too late.")
	_, recordings := heardFrom(t, a[0], b[0].beside(), a[1], b[1].beside(), a[2], b[2].beside())
	assert.ElementsMatch(t, []string{
		`Refund my order. | my_order{} = {"id":1} | refund{"id":1} = done | Refunded.`,
		`Refund my order. | my_order{} = {"id":2} | refund{"id":2} = too late | It is too late.`,
	}, stories(recordings))
	for _, recording := range recordings {
		refund := stepsOf(recording, benchmark.StepTool)[1]
		assert.Equal(t, recording.Answer() == "It is too late.", refund.Error != "")
	}
}

// Anthropic's tool runner keeps a thread for one turn, and a service gives it the earlier turns as text.
func TestTurnsOnThreadsOfTheirOwnAreOneConversation(t *testing.T) {
	var calls []exchange
	var history []string
	for _, id := range []string{"a", "b", "c"} {
		history = append(history, user("Where is order "+id+"?"))
		calls = append(calls, exchange{
			request:  `{"system":"Help.","thread":{"type":"create"},"messages":[` + strings.Join(history, ",") + `]}`,
			response: `{"id":"asks_` + id + `","type":"message","role":"assistant","content":[{"type":"tool_use","id":"` + id + `","name":"get_order","input":{}}]}`,
		}, exchange{
			request: `{"thread":{"type":"continue","previous_message_id":"asks_` + id + `"},
				"messages":[{"role":"user","content":[{"type":"tool_result","tool_use_id":"` + id + `","content":"sent"}]}]}`,
			response: `{"id":"says_` + id + `","type":"message","role":"assistant","content":[{"type":"text","text":"It was sent."}]}`,
		})
		history = append(history, assistant("It was sent."))
	}
	result, recordings := heardFrom(t, calls...)
	assert.Len(t, recordings, 3)
	assert.Equal(t, 1, result.Conversations)
}
