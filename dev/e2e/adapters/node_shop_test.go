package adapters

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/dev/internal/scripted"
)

// nodeShop scripts every agent of testdata/node-*, by the tools that it is offered.
// Its fields are ways to behave differently.
type nodeShop struct {
	cancels    string // another order than the one asked for
	misroutes  bool
	delegation string // the words before the item's id
}

var nodeShopID = regexp.MustCompile(`\b[A-Z]-\d+`)

func (s nodeShop) answer(r scripted.Request) scripted.Answer {
	asked, ids := strings.ToLower(r.User()), nodeShopID.FindAllString(r.User(), -1)
	aboutItem := strings.Contains(r.User(), "T-")
	results := slices.DeleteFunc(r.Results(), func(m scripted.Message) bool { return strings.Contains(m.Name, "_to_") })
	switch {
	case r.Offers("send_to_sales") && (aboutItem || s.misroutes):
		return scripted.Use("send_to_sales", nil)
	case r.Offers("transfer_to_Order_desk"):
		return scripted.Use("transfer_to_Order_desk", nil)
	case len(results) > 0:
		return scripted.Say("Here is what I found: %s", results[0].Text)
	case aboutItem && r.Offers("reserve_item"):
		return scripted.Use("reserve_item", scripted.Args{"itemId": ids[0]})
	case aboutItem && r.Offers("ask_warehouse"):
		return scripted.Use("ask_warehouse", scripted.Args{"input": cmp.Or(s.delegation, "Reserve ") + ids[0]})
	case aboutItem && r.Offers("agent-warehouse"):
		return scripted.Use("agent-warehouse", scripted.Args{"prompt": cmp.Or(s.delegation, "Reserve ") + ids[0]})
	case strings.Contains(asked, "cancel") && r.Offers("cancel_order"):
		// A second turn names no order, so the id shows that the first one's calls arrived.
		for _, earlier := range r.Messages {
			if id, _ := earlier.Args["orderId"].(string); earlier.Role == "tool" && strings.Contains(earlier.Text, "packed") {
				ids = append(ids, id)
			}
		}
		return scripted.Use("cancel_order", scripted.Args{"orderId": cmp.Or(s.cancels, cmp.Or(ids...))})
	case strings.Contains(asked, "where") && r.Offers("lookup_order"):
		var lookups scripted.Answer
		for _, id := range ids {
			lookups.Calls = append(lookups.Calls, scripted.Call{Name: "lookup_order", Args: scripted.Args{"orderId": id}})
		}
		return lookups
	}
	return scripted.Say("I cannot help with that.")
}
