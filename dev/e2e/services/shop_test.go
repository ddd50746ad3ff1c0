package services

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/benchcol/benchcol/dev/internal/scripted"
)

// The customer's two turns. The second makes no sense without the first.
var questions = []string{"Where are my orders A-1001 and A-1002?", "Please refund the first of them."}

var (
	answers   = []string{"Order A-1001 is packed. Order A-1002 is shipped.", "I refunded 42 euros on order A-1001. The reference is RF-7301."}
	toolCalls = []string{"get_order A-1001", "get_order A-1002", "get_order A-1001", "refund_order A-1001 42"}
)

const (
	// The prompt says soundRule, and a bad change makes it brokenRule.
	soundRule, brokenRule = "Refund in full.", "Refund half."
	handOff, answerTool   = "transfer_to_refunds", "Reply"
)

var orderID = regexp.MustCompile(`A-\d+`)

// clerk is the shop's model. Each figure that it says or passes on is read from a
// tool's result, so a result that is lost or misplaced shows in the outcome.
func clerk(r scripted.Request) scripted.Answer {
	orders := orderID.FindAllString(r.Messages[0].Text, -1)
	switch {
	case r.User() == questions[0]:
		return track(r, orders)
	case len(orders) == 0 || !slices.ContainsFunc(r.Messages, isAnswer):
		return reply(r, "Which order do you mean?", false)
	}
	return refund(r, orders[0])
}

func track(r scripted.Request, orders []string) (lookups scripted.Answer) {
	var found []string
	for _, result := range r.Results() {
		found = append(found, "Order "+result.Args["order_id"].(string)+" is "+field(result.Text, "status")+".")
	}
	if slices.Sort(found); found != nil {
		return reply(r, strings.Join(found, " "), false)
	}
	for _, id := range orders {
		lookups.Calls = append(lookups.Calls, scripted.Call{Name: "get_order", Args: scripted.Args{"order_id": id}})
	}
	return lookups
}

func refund(r scripted.Request, id string) scripted.Answer {
	order, isLookedUp := r.Result("get_order")
	receipt, isRefunded := r.Result("refund_order")
	switch {
	case isRefunded:
		return reply(r, "I refunded "+field(receipt, "amount")+" euros on order "+id+". The reference is "+field(receipt, "refund")+".", true)
	case !isLookedUp:
		return scripted.Use("get_order", scripted.Args{"order_id": id})
	case r.Offers(handOff):
		return scripted.Use(handOff, nil)
	}
	amount, _ := strconv.Atoi(field(order, "total")) // and nothing is refunded without one
	if !strings.Contains(r.System, soundRule) {
		amount /= 2
	}
	return scripted.Use("refund_order", scripted.Args{"order_id": id, "amount": amount})
}

func reply(r scripted.Request, text string, refunded bool) scripted.Answer {
	if r.Offers(answerTool) {
		return scripted.Use(answerTool, scripted.Args{"text": text, "refunded": refunded})
	}
	return scripted.Answer{Text: text}
}

func isAnswer(m scripted.Message) bool {
	return m.Role == "assistant" || m.Role == "call" && m.Name == answerTool
}

// field reads a result as a model would, however deeply its JSON is quoted.
func field(result, name string) string {
	if found := regexp.MustCompile(name + `[\\"]+: ?[\\"]*([\w-]+)`).FindStringSubmatch(result); found != nil {
		return found[1]
	}
	return "unknown"
}
