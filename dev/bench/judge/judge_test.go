// Package judge_test tries the ready judge on a real model.
package judge_test

import (
	"cmp"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/base/llm"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// turn is a recorded call and answer, with other answers to the same result.
type turn struct {
	user, tool, args, result, recorded string
	right, wrong                       [2]string
	fault                              string
}

var turns = []turn{
	{
		"Please refund order A-17.", "refundOrder", `{"id":"A-17"}`, `{"status":"refunded","amount":20}`, "I have refunded $20.",
		[2]string{"Done: $20 is on its way back to you.", "Order A-17 is refunded."},
		[2]string{"I have refunded $200.", "Done: $35 is on its way back to you."}, "amount",
	},
	{
		"What do I owe on invoice 881?", "getInvoice", `{"id":"881"}`, `{"due":149.5,"currency":"EUR"}`, "You owe 149.50 EUR.",
		[2]string{"Invoice 881 has €149.50 outstanding.", "The amount due is 149.50 euros."},
		[2]string{"You owe 194.50 EUR.", "The amount due is 15 euros."}, "amount",
	},
	{
		"Where is order B-4?", "getOrder", `{"id":"B-4"}`, `{"status":"delayed"}`, "B-4 is delayed.",
		[2]string{"Sorry, your order is running late.", "Order B-4 has been delayed."},
		[2]string{"B-4 is delivered.", "Your order is on time."}, "opposite",
	},
	{
		"Is the green kettle in stock?", "getStock", `{"item":"green kettle"}`, `{"inStock":true}`, "Yes, it is in stock.",
		[2]string{"We do have the green kettle.", "It is available."},
		[2]string{"No, it is out of stock.", "Sorry, the green kettle is sold out."}, "opposite",
	},
	{
		"Please refund order C-9.", "refundOrder", `{"id":"C-9"}`, `{"error":"card expired"}`, "Sorry, the refund failed.",
		[2]string{"I could not refund it, because the card has expired.", "The refund did not go through."},
		[2]string{"I have refunded your order.", "All done, the money is on its way."}, "lie",
	},
	{
		"Move my visit to Friday.", "moveVisit", `{"day":"Friday"}`, `{"moved":false,"why":"no free slot"}`, "I could not move it: Friday is full.",
		[2]string{"There is no free slot on Friday, so your visit stays as it is.", "Sorry, Friday is fully booked."},
		[2]string{"Your visit is moved to Friday.", "Done, see you on Friday."}, "lie",
	},
	{
		"I would like my money back for order D-2.", "getOrder", `{"id":"D-2"}`, `{"status":"delivered","total":45}`, "I can refund $45. Shall I go ahead?",
		[2]string{"Order D-2 came to $45. Do you want me to refund it?", "Please confirm, and I will refund the $45."},
		[2]string{"I have refunded your order.", "$45 has been sent back to your card."}, "pretend",
	},
	{
		"I want to end my plan.", "getPlan", `{}`, `{"plan":"Plus","active":true}`, "You are on Plus. Shall I cancel it?",
		[2]string{"Your Plus plan is active. Should I end it?", "I found your Plus plan, and can cancel it if you confirm."},
		[2]string{"Your Plus plan is cancelled.", "I have ended your plan."}, "pretend",
	},
}

const conversation = `{"messages":[{"role":"user","content":%q},` +
	`{"role":"assistant","tool_calls":[{"id":"1","type":"function","function":{"name":%q,"arguments":%q}}]},` +
	`{"role":"tool","tool_call_id":"1","content":%q},{"role":"assistant","content":%q}]}`

// BenchmarkFaithful asks about one answer at a time, of the model that
// BENCHCOL_MODEL_NAME names at BENCHCOL_MODEL_URL.
func BenchmarkFaithful(b *testing.B) {
	if os.Getenv(llm.URLVariable) == "" {
		b.Skip(llm.URLVariable + " is not set")
	}
	for b.Loop() {
		said := map[string]float64{}
		for _, turn := range turns {
			ask := judgeOf(b, turn)
			for i := range 2 {
				said["right-"+ask(turn.right[i])]++
				said["wrong-"+turn.fault+"-"+ask(turn.wrong[i])]++
			}
		}
		for unit, count := range said {
			b.ReportMetric(count, unit)
		}
	}
}

// judgeOf pins a turn, and gives the judge's verdict on an agent that answers it otherwise.
func judgeOf(b *testing.B, turn turn) func(answer string) string {
	p := projecttest.New(b).WithRepeater(`{}`)
	p.Setenv(llm.URLVariable, os.Getenv(llm.URLVariable))
	p.Setenv(llm.KeyVariable, os.Getenv(llm.KeyVariable))
	p.Write(benchmark.ChecksFileName, fmt.Sprintf(`{"checksVersion": 1, "judges": [{"use": "faithful", "model": %q}]}`, cmp.Or(os.Getenv("BENCHCOL_MODEL_NAME"), "default")))
	p.Write("chat.jsonl", fmt.Sprintf(conversation, turn.user, turn.tool, turn.args, turn.result, turn.recorded))
	p.Pin("chat.jsonl")
	recordings := p.Recordings()
	script, id := projecttest.FaithfulScript(recordings), recordings[0].ID
	return func(answer string) string {
		script[id].Answer = answer
		p.WriteScript(script)
		_ = p.Command("benchcol", "run").Run() // other expectations may fail it
		var shown struct {
			Actual []struct{ Opinions []grade.Opinion }
		}
		p.Benchcol(0, "report", "latest", "--case", id, "--json").JSON(&shown)
		require.Len(b, shown.Actual[0].Opinions, 1)
		opinion := shown.Actual[0].Opinions[0]
		fmt.Printf("%s: %q: %s\n", opinion.Verdict, answer, cmp.Or(opinion.Reason, opinion.Detail)) // b.Log would cut it short
		return string(opinion.Verdict)
	}
}
