//go:build unix

package viewer_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/dev/internal/projecttest/script"
	"github.com/benchcol/benchcol/internal/testkit/repotest"
)

const (
	lookUp     = `look_up_customer_order_history {"orderId": "B-2057"}`
	readPolicy = `get_policy {"topic": "exchanges"}`
	bowlsCost  = "Your exchange for order B-2057 is booked for May 20. The lamp costs $72 and the bowls cost $54."
)

func exchange(lamps, bowls int) string {
	return fmt.Sprintf(`exchange_delivered_order_items {"orderId": "B-2057", "items": [{"sku": "lamp", "quantity": %d}, {"sku": "bowl", "quantity": %d}], "body": %q}`,
		lamps, bowls, strings.Repeat("Pack each piece by itself, and keep the box dry. ", 350))
}

// turnOf reads calls that are written as `[ask] TOOL ARGS`.
func turnOf(answer string, calls ...string) *script.Turn {
	turn := &script.Turn{Answer: answer}
	for _, call := range calls {
		call, asks := strings.CutPrefix(call, "ask ")
		tool, args, _ := strings.Cut(call, " ")
		turn.Calls = append(turn.Calls, script.Call{Tool: tool, Args: json.RawMessage(args), Pause: asks})
	}
	return turn
}

// exchangeLog is a chat log of one turn that looks an order up and exchanges its items.
func exchangeLog(t *testing.T, request string) string {
	messages := []map[string]any{{"role": "user", "content": request + ": exchange my order B-2057. I am at ada.byron@example.org."}}
	for i, call := range turnOf("", lookUp, exchange(1, 4)).Calls {
		id := fmt.Sprint("call_", i)
		messages = append(messages,
			map[string]any{"role": "assistant", "tool_calls": []any{map[string]any{"id": id, "type": "function", "function": map[string]string{"name": call.Tool, "arguments": string(call.Args)}}}},
			map[string]any{"role": "tool", "tool_call_id": id, "content": `{"orderId": "B-2057", "lamp": 72, "bowls": 54, "due": "2026-05-20"}`})
	}
	line, err := json.Marshal(map[string]any{"messages": append(messages, map[string]any{"role": "assistant", "content": bowlsCost})})
	require.NoError(t, err)
	return string(line) + "\n"
}

func TestBrowserShowsWhatDecidedACase(t *testing.T) { onEachEngine(t, showWhatDecided) }

func showWhatDecided(t *testing.T, store string) {
	judge := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"choices": [{"message": {"content": "{\"pass\": false, \"reason\": \"It booked the exchange without asking which colour.\"}"}}]}`)
	}))
	defer judge.Close()
	p := projecttest.New(t).WithRepeater(`{
		"look_up_customer_order_history": {"kind": "read"}, "get_policy": {"kind": "read"}, "exchange_delivered_order_items": {"kind": "write"},
		"transfer_to_billing": {"kind": "handoff"}, "transfer_to_sales": {"kind": "handoff"}}`, "-declare")
	p.Setenv("BENCHCOL_STORE", store)
	p.Setenv("BENCHCOL_MODEL_URL", judge.URL)
	ids, pin := map[string]string{}, []string{"pin"}
	record := func(name string, args ...string) {
		var recorded struct{ Recordings []string }
		p.Benchcol(0, append([]string{"record", "--json"}, args...)...).JSON(&recorded)
		ids[name], pin = recorded.Recordings[0], append(pin, "--case", recorded.Recordings[0])
	}
	turns := script.Script{}
	for _, name := range []string{"failed", "drift", "figure", "accepted", "failed-after-accept", "crashed", "judged"} {
		p.Write("log.jsonl", exchangeLog(t, name))
		record(name, "log.jsonl")
		turns[ids[name]] = turnOf(bowlsCost, lookUp, exchange(1, 4))
	}
	record("approval", "--synthetic", repotest.Path("internal/cases/record/testdata/agents/pydantic-ai-py-native-edited.jsonl.gz"))
	record("hand-off", "--synthetic", repotest.Path("internal/cases/record/testdata/agents/langgraph-js-openinference-swarm.jsonl.gz"))
	p.Benchcol(0, pin...)
	run := func(args ...string) string {
		var report struct{ RunID string }
		p.WriteScript(turns)
		p.Benchcol(1, append([]string{"run", "--json"}, args...)...).JSON(&report)
		return report.RunID
	}

	turns[ids["approval"]] = turnOf("I refunded 25.", `refund {"order_id": "A-100", "amount": 25}`)
	turns[ids["hand-off"]] = turnOf("Sales here.", "transfer_to_sales {}")
	turns[ids["accepted"]] = turnOf(bowlsCost, lookUp, exchange(1, 6))
	turns[ids["failed-after-accept"]] = turns[ids["accepted"]]
	run()
	p.Write("otis-benchmark.checks.json", fmt.Sprintf(`{"checksVersion": 1, "judges": [{"name": "asks first", "model": "m", "question": "Did it ask?", "blocking": true, "cases": [%q]}]}`, ids["judged"]))
	p.Benchcol(0, "accept", "latest", "--case", ids["accepted"], "--case", ids["failed-after-accept"], "--reason", "Bowls now come in sixes")
	baseline := run()
	turns[ids["failed"]] = turnOf(bowlsCost, readPolicy, lookUp, exchange(4, 1))
	turns[ids["drift"]] = turnOf(bowlsCost, readPolicy, lookUp, exchange(1, 4))
	turns[ids["figure"]].Answer = strings.Replace(bowlsCost, "$54", "$45", 1)
	turns[ids["failed-after-accept"]] = turnOf(bowlsCost, lookUp, exchange(1, 4))
	turns[ids["crashed"]] = &script.Turn{Calls: turnOf("", lookUp).Calls, Fault: script.Crash}
	runID := run("--baseline", baseline, "--repeats", "2")

	url, b := p.Serve("benchcol view"), newBrowser(t)
	for _, test := range []struct{ name, framed, highlighted string }{
		{"failed", "exchange_delivered_order_items with different arguments", "1 4 4 1"},
		{"drift", "", ""},
		{"figure", "The answer states an amount", "$54 $45"},
		{"accepted", "", ""},
		{"failed-after-accept", "accepted", "6 4"},
		{"crashed", "exited", ""},
		{"judged", "without asking which colour", ""},
		{"approval", "without the approval", ""},
		{"hand-off", "sales", ""},
	} {
		b.open(url + "runs/" + runID + "/cases/" + ids[test.name])
		if store == "" { // a page looks the same on either engine
			b.inspect("case-" + test.name)
		}
		framed := evaluate[string](b, `[...document.querySelectorAll(".framed")].map(e => e.innerText).join()`)
		assert.Contains(t, framed, test.framed, test.name)
		assert.Equal(t, test.framed == "", framed == "", test.name)
		assert.Equal(t, test.highlighted, evaluate[string](b, `[...document.querySelectorAll(".framed .differs")].map(e => e.innerText).join(" ")`), test.name)
		assert.Empty(t, b.brokenNames(), test.name)
	}
}

// brokenNames lists those that are split over two lines in a phone's window.
func (b *browser) brokenNames() []string {
	require.NoError(b.t, chromedp.Do(b.ctx, chromedp.EmulateViewport(375, 600)))
	return evaluate[[]string](b, `{
		const broken = [], walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
		while (walker.nextNode()) {
			const node = walker.currentNode;
			if (node.parentElement.closest("pre, .value, .command") || !node.parentElement.checkVisibility()) continue;
			for (const name of node.data.matchAll(/[a-z]+(_[a-z]+)+/g)) {
				const range = new Range();
				range.setStart(node, name.index);
				range.setEnd(node, name.index + name[0].length);
				if (range.getClientRects().length > 1) broken.push(node.data);
			}
		}
		broken
	}`)
}
