package adapters

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/benchcol/benchcol/dev/internal/scripted"
)

// pythonShop scripts every agent of testdata/python-*, by the tools that it is offered.
// Its fields are ways to behave differently.
type pythonShop struct {
	city       string // in place of Leeds
	misroutes  string // a word of the requests that go to sales
	delegation string // the words before the item's id
}

var pythonShopID = regexp.MustCompile(`\b[A-Z]-\d+`)

func (s pythonShop) answer(r scripted.Request) scripted.Answer {
	// ADK quotes the work of other agents in messages of the user's.
	r.Messages = slices.DeleteFunc(slices.Clone(r.Messages), func(m scripted.Message) bool {
		return strings.HasPrefix(m.Text, "For context:") || strings.HasPrefix(m.Name, "transfer_to_")
	})
	asked, ids := r.User(), pythonShopID.FindAllString(r.User(), -1)
	aboutOrder := strings.HasPrefix(asked, "Where") || strings.HasPrefix(asked, "Move") || strings.HasPrefix(asked, "Cancel")
	switch {
	case len(r.Results()) > 0:
		return scripted.Say("Here is what I found: %s", r.Results()[0].Text)
	case aboutOrder && strings.Contains(r.System, "You greet"):
		return s.transfer(r)
	case strings.Contains(asked, "T-7") && r.Offers("reserve_item"):
		return scripted.Use("reserve_item", scripted.Args{"item_id": "T-7"})
	case strings.Contains(asked, "T-7") && r.Offers("warehouse"):
		parameter := map[bool]string{true: "request", false: "input"}[strings.Contains(string(r.Body), `"request"`)]
		return scripted.Use("warehouse", scripted.Args{parameter: cmp.Or(s.delegation, "Reserve ") + "T-7"})
	case strings.Contains(asked, "strike") && r.Offers("web_search"):
		return scripted.Answer{Search: "postal strike", Text: "The post is on strike until Friday."}
	case !aboutOrder || !strings.Contains(r.System, "You look after orders"):
		return scripted.Say("I cannot help with that.")
	case strings.HasPrefix(asked, "Cancel"):
		return scripted.Use("cancel_order", scripted.Args{"order_id": ids[0]})
	case strings.HasPrefix(asked, "Move"):
		// A second turn names no order, so the id shows that the first one's calls arrived.
		for _, earlier := range r.Messages {
			if id, _ := earlier.Args["order_id"].(string); earlier.Role == "tool" && strings.Contains(earlier.Text, "packed") {
				ids = append(ids, id)
			}
		}
		city := strings.Trim(asked[strings.LastIndex(asked, " "):], " .")
		return scripted.Use("update_address", scripted.Args{"order_id": cmp.Or(ids...), "city": strings.Replace(city, "Leeds", cmp.Or(s.city, "Leeds"), 1)})
	}
	var lookups scripted.Answer
	for _, id := range ids {
		lookups.Calls = append(lookups.Calls, scripted.Call{Name: "get_order", Args: scripted.Args{"order_id": id}})
	}
	return lookups
}

func (s pythonShop) transfer(r scripted.Request) scripted.Answer {
	to := "orders"
	if s.misroutes != "" && strings.Contains(r.User(), s.misroutes) {
		to = "sales"
	}
	if r.Offers("transfer_to_agent") {
		return scripted.Use("transfer_to_agent", scripted.Args{"agent_name": to})
	}
	return scripted.Use("transfer_to_"+to, nil)
}

func newPythonApp(t *testing.T, script func(scripted.Request) scripted.Answer, folders ...string) *app {
	t.Helper()
	a := newApp(t, script, append(folders, "python-shop")...)
	a.Setenv("PYDANTIC_AI_NO_VERSION_CHECK", "1")
	a.Setenv("OTEL_SEMCONV_STABILITY_OPT_IN", "gen_ai_latest_experimental")
	a.Setenv("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT", "SPAN_ONLY")
	return a
}

// transcripts has the text of each request, without the ids that differ from run to run.
func transcripts(requests []scripted.Request) (texts []string) {
	for _, r := range requests {
		lines := slices.Concat([]string{r.System}, r.Tools)
		for _, m := range r.Messages {
			lines = append(lines, strings.Join(strings.Fields(m.Role+" "+m.Name+" "+m.Text+" "+strings.Join(m.Images, " ")), " "))
		}
		texts = append(texts, strings.Join(lines, "\n"))
	}
	return texts
}
