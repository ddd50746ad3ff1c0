package tape

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"

	"github.com/tidwall/gjson"
)

// unfit is a request that no case could get past, so the job should stop. It holds no case text.
type unfit string

func (u unfit) Error() string { return string(u) }

// Unfit is the first reason that this agent's tools cannot be held here, or nil.
func (t *Turn) Unfit() error {
	if reason := t.unfit.Load(); reason != nil {
		return *reason
	}
	return nil
}

// refuse is failWith for a turn, which may be nil.
func (t *Turn) refuse(w http.ResponseWriter, err error) {
	if reason, ok := errors.AsType[unfit](err); ok && t != nil {
		t.unfit.CompareAndSwap(nil, &reason)
	}
	failWith(w, err)
}

// Tools of these types act with no call that a recording could answer.
var unheldTypes = []string{"mcp", "mcp_toolset", "computer", "computer_use_preview", "local_shell", "shell", "apply_patch"}

// checkHoldable refuses a model call whose answer could make something happen for real.
func checkHoldable(request object) error {
	var what string
	tools := request["tools"].Array()
	for _, tool := range tools {
		switch members := objectOf(tool); {
		case members["type"].Str == "shell" && tool.Get("environment.type").Str != "" && tool.Get("environment.type").Str != "local": // the provider's sandbox
		case slices.Contains(unheldTypes, members["type"].Str):
			what = fmt.Sprintf("a tool of the type %s", members["type"].Str)
		case members.either("mcpServers", "mcp_servers").Exists():
			what = "an MCP server that the provider calls"
		}
	}
	answers := max(request["n"].Int(), objectOf(request.either("generationConfig", "generation_config")).either("candidateCount", "candidate_count").Int())
	switch {
	case request["mcp_servers"].Get("0").Exists():
		what = "an MCP server that the provider calls"
	case request["functions"].Get("0").Exists():
		what = `the older "functions" in place of "tools"`
	case request["background"].Bool():
		what = `"background": true`
	case answers > 1 && len(tools) > 0:
		what = "several answers at once, with tools"
	case what == "":
		return nil
	}
	return unfit(fmt.Sprintf("the agent's model request has %s, which the model seam cannot hold, so it was not sent", what))
}

var (
	// agentEndpoints run a model with tools that their request need not name.
	agentEndpoints = regexp.MustCompile(`^(?:v1\w*/)?(assistants|threads|realtime|live|chatkit|agents|sessions|interactions|batches|messages/batches|ws)(/|$)`)
	// harmlessEndpoints take tools, and give no call.
	harmlessEndpoints = regexp.MustCompile(`(count_tokens|input_tokens|:countTokens|responses/compact|cachedContents)$`)
)

// checkPassable refuses any other endpoint through which a model could ask the agent for a tool.
func checkPassable(r *http.Request, c *call) error {
	var what string
	switch match := agentEndpoints.FindStringSubmatch(c.endpoint); {
	case r.Header.Get("Upgrade") != "":
		what = "over a WebSocket"
	case match != nil:
		what = "through the endpoint " + match[1]
	case !harmlessEndpoints.MatchString(c.endpoint) && gjson.GetBytes(c.body, "tools.0").Exists():
		what = "with tools, through an endpoint other than Chat Completions, Responses, Messages or generateContent"
	default:
		return nil
	}
	return unfit(fmt.Sprintf("the agent calls its model %s, where the model seam cannot hold its tools, so the request was not sent", what))
}
