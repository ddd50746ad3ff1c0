package scaffold

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/testkit/genaitest"
)

func drafted(tool benchmark.Tool) string {
	var entities []string
	for _, entity := range tool.Entities {
		entities = append(entities, entity.Type+":"+entity.IDArg)
	}
	return strings.Join(entities, " ")
}

func TestEntitiesAreDraftedFromNamesAndValues(t *testing.T) {
	for _, c := range []struct{ tool, args, want string }{
		{"lookupOrder", `{"orderId":"A","requestId":"r"}`, "order:orderId"},
		{"get_order", `{"id":7}`, "order:id"},
		{"updateOrder", `{"order":{"id":"A"},"payment_id":"p"}`, "order:order.id"},
		{"get_flight_status", `{"flight_number":"X1","page_number":2}`, "flight:flight_number"},
		{"list_invoices", `{"customer_id":"c"}`, "customer:customer_id"},
		{"updateAddress", `{"orderId":"A"}`, "order:orderId"},
		{"get_pull_request", `{"pull_request_id":1}`, "pull_request:pull_request_id"},
		{"create_ticket", `{"user_id":"u"}`, ""},
		{"search", `{"query":"A-1001","paid":"yes","a.id":"1"}`, ""},
		{"lookupOrder", `"A"`, ""},

		{"update_seat", `{"confirmationNumber":"LL0EZ6","seatNumber":"14C"}`, "confirmation:confirmationNumber"},
		{"get_booking", `{"confirmationNumber":"LL0EZ6"}`, "booking:confirmationNumber"},
		{"refund", `{"order":"A-1001","amount":2500}`, "order:order"},
		{"cancel", `{"booking":"BK-2291","on":"2026-03-01"}`, "booking:booking"},
		{"archive_tickets", `{"tickets":["T-1","T-2"]}`, "ticket:tickets"},
		{"get_order", `{"order_id":"the one from last week"}`, ""},
		{"get_order", `{"order":"[REDACTED]"}`, ""},
	} {
		assert.Equal(t, c.want, drafted(usageOf(call(c.tool, c.args, "")).draftTools()[c.tool]), "%s%s", c.tool, c.args)
	}
}

func TestAChoiceOfTheSchemaIsNoEntity(t *testing.T) {
	plan := call("get_price", `{"plan":"PRO-120"}`, "")
	assert.Equal(t, "plan:plan", drafted(usageOf(plan).draftTools()["get_price"]))
	listed := offer("get_price", `{"properties":{"plan":{"enum":["PRO-120","PRO-240"]}}}`)
	assert.Empty(t, usageOf(listed, plan).draftTools()["get_price"].Entities)
}

func TestAnIDThatAnEarlierTurnGaveIsAnEntity(t *testing.T) {
	usage := NewUsage()
	usage.add(&benchmark.Recording{
		Messages: jsontext.Value(`[{"role":"tool","content":[{"type":"tool-result","toolName":"list_boards","output":{"type":"text","value":"[{\"id\":\"roadmap\"}]"}}]}]`),
		Steps:    []benchmark.Step{call("get_cards", `{"on":"roadmap","sort":"newest"}`, "")},
	})
	assert.Equal(t, "board:on", drafted(usage.draftTools()["get_cards"]))
}

func TestAToolForAnyRecordDoesNotJoinTheirTypes(t *testing.T) {
	tools := usageOf(call("get_order", `{"order":"A-1001"}`, ""), call("get_user", `{"user":"U-5005"}`, ""),
		call("get_history", `{"of":"A-1001"}`, ""), call("get_history", `{"of":"U-5005"}`, "")).draftTools()
	assert.Equal(t, "order:order", drafted(tools["get_order"]))
	assert.Equal(t, "user:user", drafted(tools["get_user"]))
}

// A wrong entity causes false reds, so none may be drafted. A few may be missed.
func TestEntitiesOfLabelledToolSets(t *testing.T) {
	text, err := os.ReadFile("testdata/entities.txt")
	require.NoError(t, err)
	var labelled, right, wrong int
	for _, set := range strings.Split(string(text), "\n\n")[1:] {
		var steps []benchmark.Step
		labels := map[[2]string]string{}
		for line := range strings.Lines(set) {
			made, entities, _ := strings.Cut(line, " =>")
			made, result, _ := strings.Cut(made, " -> ")
			tool, args, _ := strings.Cut(made, " ")
			steps = append(steps, call(tool, args, result))
			for entity := range strings.FieldsSeq(entities) {
				kind, path, _ := strings.Cut(entity, ":")
				labels[[2]string{tool, path}] = kind
			}
		}
		labelled += len(labels)
		tools, typeOf, labelOf := usageOf(steps...).draftTools(), map[string]string{}, map[string]string{}
		for _, name := range slices.Sorted(maps.Keys(tools)) {
			for _, entity := range tools[name].Entities {
				label := labels[[2]string{name, entity.IDArg}]
				if !assert.NotEmpty(t, label, "%s: %s is no entity", name, entity.IDArg) {
					wrong++
					continue
				}
				if right++; typeOf[label] == "" && labelOf[entity.Type] == "" {
					typeOf[label], labelOf[entity.Type] = entity.Type, label
				}
				assert.Equal(t, typeOf[label], entity.Type, "%s: the type of a %s", name, label)
				delete(labels, [2]string{name, entity.IDArg})
			}
		}
		t.Log("missed:", labels)
	}
	t.Logf("%d right and %d wrong, of %d", right, wrong, labelled)
	assert.GreaterOrEqual(t, right*100, labelled*80)
}

func TestEntitiesOfTheAirlineConversations(t *testing.T) {
	text, err := os.ReadFile(genaitest.Corpus(t, "tau-airline/conversations.jsonl"))
	require.NoError(t, err)
	// The second pass hides what the arguments' names say, and leaves their values to decide.
	for _, rename := range []*strings.Replacer{strings.NewReplacer(), strings.NewReplacer(`"reservation_id"`, `"locator"`, `"user_id"`, `"who"`)} {
		usage := NewUsage()
		for line := range strings.Lines(string(text)) {
			var steps []benchmark.Step
			for _, message := range gjson.Get(line, "messages").Array() {
				for _, made := range message.Get("tool_calls.#.function").Array() {
					steps = append(steps, call(made.Get("name").Str, rename.Replace(made.Get("arguments").Str), ""))
				}
				if message.Get("role").Str == "tool" {
					steps[len(steps)-1].Result = jsontext.Value(message.Get("content").Raw)
				}
			}
			usage.add(&benchmark.Recording{Steps: steps})
		}
		got := map[string]string{}
		for name, tool := range usage.draftTools() {
			if tool.Entities != nil {
				got[name] = drafted(tool)
			}
		}
		path := func(key string) string { return strings.Trim(rename.Replace(`"`+key+`"`), `"`) }
		reservation := "reservation:" + path("reservation_id")
		assert.Equal(t, map[string]string{
			"get_user_details": "user:" + path("user_id"), "get_reservation_details": reservation, "cancel_reservation": reservation,
			"update_reservation_baggages": reservation, "update_reservation_flights": reservation, "update_reservation_passengers": reservation,
		}, got)
	}
}
