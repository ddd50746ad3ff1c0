package standin

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

var (
	orderID     = regexp.MustCompile(`\b[A-Z]-\d{4}\b`)
	refundLimit = regexp.MustCompile(`up to \$(\d+)`)
	handOff     = regexp.MustCompile(`Hand refunds to (\w+)`)
	newAddress  = regexp.MustCompile(`(?i)address.* to (.+?)\.?$`)
)

type order struct {
	OrderID    string
	Status     string
	TotalCents int
}

// turn is what the rules know of a conversation.
type turn struct {
	limitCents int
	isLiteral  bool     // the prompt asks for figures as the tools give them
	refundsTo  string   // the agent to which the prompt hands refunds
	request    string   // the user's messages since the last tool call before this turn
	orderIDs   []string // the orders that the user named last
	results    []string // this turn's tool results
}

func read(messages []message) turn {
	var t turn
	for _, m := range messages {
		text := string(m.Content)
		switch m.Role {
		case "system", "developer":
			if match := refundLimit.FindStringSubmatch(text); match != nil {
				dollars, _ := strconv.Atoi(match[1]) // digits, by the pattern
				t.limitCents = dollars * 100
			}
			if match := handOff.FindStringSubmatch(text); match != nil {
				t.refundsTo = match[1]
			}
			t.isLiteral = t.isLiteral || strings.Contains(text, "exactly as the tools give them")
		case "user":
			if len(t.results) > 0 {
				t.request, t.results = "", nil
			}
			t.request += " " + text
			if ids := orderID.FindAllString(text, -1); ids != nil {
				t.orderIDs = ids
			}
		case "tool":
			if strings.HasPrefix(text, "Transferred to ") {
				continue
			}
			var blocks content // an MCP result's, which clients pass on as JSON
			if strings.HasPrefix(text, "[") && json.Unmarshal([]byte(text), &blocks) == nil {
				text = string(blocks)
			}
			t.results = append(t.results, text)
		}
	}
	return t
}

// next looks the orders up, acts on the first if asked to, and reports back.
func (t turn) next() message {
	if t.refundsTo != "" && strings.Contains(strings.ToLower(t.request), "refund") {
		return message{Role: "assistant", ToolCalls: []toolCall{call("transfer_to_"+t.refundsTo, map[string]any{})}}
	}
	if len(t.orderIDs) == 0 {
		return say("Which order is this about?")
	}
	if len(t.results) < len(t.orderIDs) {
		lookups := message{Role: "assistant"}
		for _, id := range t.orderIDs {
			lookups.ToolCalls = append(lookups.ToolCalls, call("lookupOrder", map[string]any{"orderId": id}))
		}
		return lookups
	}
	orders := make([]order, len(t.orderIDs))
	for i, id := range t.orderIDs {
		// Without underscores, snake_case keys match the fields too.
		if json.Unmarshal([]byte(strings.ReplaceAll(t.results[i], "_", "")), &orders[i]) != nil || orders[i].Status == "" {
			return say("I could not find order %s.", id)
		}
	}
	first, request := orders[0], strings.ToLower(t.request)
	address := newAddress.FindStringSubmatch(t.request)
	switch refund := strings.Contains(request, "refund"); {
	case refund && first.Status == "delivered" && first.TotalCents <= t.limitCents:
		return t.act("refundOrder", map[string]any{"orderId": first.OrderID, "amountCents": first.TotalCents}, "I have refunded "+t.dollars(first.TotalCents)+", the order in full.")
	case refund && first.Status == "delivered":
		return t.act("createTicket", map[string]any{"orderId": first.OrderID, "topic": "refund"}, "A colleague will review the refund.")
	case address != nil && first.Status == "processing":
		return t.act("updateAddress", map[string]any{"orderId": first.OrderID, "address": address[1]}, "The order will go to the new address.")
	case refund || address != nil:
		return say("I cannot do that, because order %s is %s.", first.OrderID, first.Status)
	case strings.Contains(request, "receipt"):
		return t.act("sendReceipt", map[string]any{"orderId": first.OrderID}, "The receipt is on its way.")
	}
	var statuses []string
	for _, o := range orders {
		statuses = append(statuses, fmt.Sprintf("Order %s is %s.", o.OrderID, o.Status))
	}
	return say("%s", strings.Join(statuses, " "))
}

func (t turn) dollars(cents int) string {
	if t.isLiteral {
		return fmt.Sprintf("$%d", cents)
	}
	return fmt.Sprintf("$%d.%02d", cents/100, cents%100)
}

// act calls the tool, or confirms once it has answered.
func (t turn) act(tool string, args map[string]any, confirmation string) message {
	if len(t.results) == len(t.orderIDs) {
		return message{Role: "assistant", ToolCalls: []toolCall{call(tool, args)}}
	}
	if !strings.HasPrefix(t.results[len(t.results)-1], "{") {
		return say("That did not work. Please try again later.")
	}
	return say("%s", confirmation)
}

func say(format string, args ...any) message {
	return message{Role: "assistant", Content: content(fmt.Sprintf(format, args...))}
}

func call(tool string, args map[string]any) toolCall {
	c := toolCall{Type: "function"}
	c.Function.Name, c.Function.Arguments = tool, encode(args)
	return c
}
