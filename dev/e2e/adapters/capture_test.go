//go:build unix

package adapters

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/dev/internal/scripted"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

func answerTheDesk(r scripted.Request) scripted.Answer {
	lacks := func(tool string) bool { _, has := r.Result(tool); return r.Offers(tool) && !has }
	wantsLamps := slices.ContainsFunc(r.Messages, func(m scripted.Message) bool { return m.Text == "Any lamps?" })
	switch {
	case strings.Contains(r.System, "homework"):
		return scripted.Say("This is about the shop.")
	case r.Offers("transfer_to_orders"):
		return scripted.Use("transfer_to_orders", nil)
	case strings.HasPrefix(r.System, "You pass people on."):
		return scripted.Use("transfer_to_agent", scripted.Args{"agent_name": "orders"})
	case lacks("count_stock"):
		return scripted.Use("count_stock", scripted.Args{"item": "lamp"})
	case r.Offers("count_stock"):
		return scripted.Say("There are three.")
	case wantsLamps && lacks("ask_stock") && r.Offers("transfer_to_agent"):
		return scripted.Use("ask_stock", scripted.Args{"request": "Count the lamps"})
	case wantsLamps && lacks("ask_stock"):
		return scripted.Use("ask_stock", scripted.Args{"input": "Count the lamps"})
	case wantsLamps:
		return scripted.Say("Yes, three.")
	case lacks("lookup_order"):
		return scripted.Use("lookup_order", scripted.Args{"order_id": "A-1002"})
	}
	return scripted.Say("It was delivered.")
}

func TestCaptureFindsHandOffsAndSubAgents(t *testing.T) {
	t.Parallel()
	for program, secondTurn := range map[string]string{"on_agents_sdk.py": "orders, ask_stock, count_stock", "on_adk.py": "ask_stock, count_stock"} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			a := newApp(t, answerTheDesk, "captured")
			a.Setenv("GOOGLE_GEMINI_BASE_URL", a.model.Origin)
			a.Setenv("GOOGLE_API_KEY", "none")
			output := a.Exec(0, "sh", "-c", `printf 'Where is A-1002?\nAny lamps?\n' | benchcol capture -- python -B `+program)
			assert.Contains(t, output.Stdout, "Recorded 2 turns of 1 conversation")

			var turns []string
			for _, recording := range a.Recordings() {
				assert.Empty(t, recording.Gaps())
				var did []string
				for _, step := range recording.AllSteps() {
					assert.Equal(t, step.Tool == "ask_stock", step.SubAgent != nil)
					switch step.Kind {
					case benchmark.StepHandOff:
						did = append(did, step.To)
					case benchmark.StepTool:
						did = append(did, step.Tool)
					default:
					}
				}
				turns = append(turns, strings.Join(did, ", ")+": "+recording.Answer())
			}
			assert.ElementsMatch(t, []string{"orders, lookup_order: It was delivered.", secondTurn + ": Yes, three."}, turns)
		})
	}
}
