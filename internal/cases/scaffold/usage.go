package scaffold

import (
	"context"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/world"
)

// Usage is what recordings show of an agent.
type Usage struct {
	recordings int
	// tools has those that were called, and those that were only offered to the model.
	tools map[string]*toolUsage
	// agents are those that hand off or are handed off to, and starters counts
	// the conversations that each began. Both go by the folded name.
	agents   map[string]bool
	starters map[string]int
	// phrases are the longest line of each distinct system prompt, to a limit.
	phrases []string
	// hasGraphState is whether any has what recorded_state records.
	hasGraphState bool
}

type toolUsage struct {
	definition benchmark.ToolDefinition
	// calls counts tool steps, and the calls that stopped at a pause.
	calls, handOffs int
	// unasked counts the calls that no model asked for. Offers and answers count the recordings
	// in which the model was offered the tool, and in which it gave its answer through it.
	unasked, offers, answers             int
	isRetriever, isProviders, isApproved bool
	// answered counts the calls with a result, and delegated those where it was a sub-agent's answer.
	answered, delegated int
	hasInnerTools       bool
	// callers are the tools whose sub-agents used it, with "" for the turn's own agent.
	callers   map[string]bool
	arguments map[string]*argument
}

const mostPhrases = 32

// NewUsage gives the usage of an agent with no recordings.
func NewUsage() *Usage {
	return &Usage{tools: map[string]*toolUsage{}, agents: map[string]bool{}, starters: map[string]int{}}
}

// Library holds recordings.
type Library interface {
	Recordings(ctx context.Context, selector benchmark.Labels) ([]store.RecordingInfo, error)
	Recording(ctx context.Context, id string) (*benchmark.Sealed, error)
}

// ReadUsage reads the store's recordings that have the selector's labels.
func ReadUsage(ctx context.Context, db Library, selector benchmark.Labels) (*Usage, error) {
	infos, err := db.Recordings(ctx, selector)
	if err != nil {
		return nil, err
	}
	usage := NewUsage()
	for _, info := range infos {
		sealed, err := db.Recording(ctx, info.ID)
		if err != nil {
			return nil, err
		}
		usage.add(sealed.Recording)
	}
	return usage, nil
}

func (u *Usage) add(recording *benchmark.Recording) {
	u.recordings++
	if agent := fold(recording.Agent); agent != "" {
		u.agents[agent] = true
		if recording.Turn <= 1 {
			u.starters[agent]++
		}
	}
	steps, given := recording.AllSteps(), idsGivenIn(recording)
	toolAt := map[int]string{}
	for _, step := range steps {
		toolAt[step.Index] = step.Tool
		switch caller := toolAt[step.Within]; step.Kind {
		case benchmark.StepModel:
			u.addModelCall(step.Step, caller)
		case benchmark.StepTool:
			u.tool(step.Tool, caller).addCall(step.Step, given)
		case benchmark.StepHandOff:
			u.tool(step.Tool, caller).handOffs++
			u.agents[fold(step.To)] = true
		case benchmark.StepProvider:
			u.tool(step.Tool, caller).isProviders = true
		case benchmark.StepValue:
			u.hasGraphState = u.hasGraphState || strings.HasPrefix(step.Name, "langgraph.")
		}
	}
	for _, pause := range benchmark.PausesIn(steps) {
		for _, ask := range pause.Asks {
			u.addPause(ask, steps, toolAt[ask.Within], given)
		}
	}
	u.addAsking(recording, steps)
	delete(u.tools, "") // a hand-off that code made has no tool
	delete(u.agents, "")
}

// addAsking compares what the models were offered and asked for with what was called.
func (u *Usage) addAsking(recording *benchmark.Recording, steps []benchmark.PlacedStep) {
	offered, asked, isAskingShown := map[string]bool{}, map[string]bool{}, true
	for _, step := range steps {
		for _, tool := range step.Tools {
			offered[tool.Name] = true
		}
		if step.Response != nil {
			for _, part := range step.Response.Content {
				asked[part.ToolName] = true
			}
		}
		isAskingShown = isAskingShown && (step.Kind != benchmark.StepModel || step.Response != nil && !step.LossyResponse)
	}
	for _, step := range steps {
		if step.Kind == benchmark.StepTool && !asked[step.Tool] && (isAskingShown || step.Retriever) {
			u.tools[step.Tool].unasked++
		}
	}
	for name := range offered {
		if tool := u.tools[name]; tool != nil {
			tool.offers++
			if asked[name] && recording.Output != nil && tool.calls+tool.handOffs == 0 && !tool.isProviders && len(recording.Incomplete) == 0 {
				tool.answers++
			}
		}
	}
}

func (u *Usage) tool(name, caller string) *toolUsage {
	if u.tools[name] == nil {
		u.tools[name] = &toolUsage{callers: map[string]bool{}, arguments: map[string]*argument{}}
	}
	u.tools[name].callers[caller] = true
	return u.tools[name]
}

func (u *Usage) addModelCall(step *benchmark.Step, caller string) {
	if phrase := phraseOf(step.System); phrase != "" && len(u.phrases) < mostPhrases && !slices.Contains(u.phrases, phrase) {
		u.phrases = append(u.phrases, phrase)
	}
	for _, offered := range step.Tools {
		if tool := u.tool(offered.Name, caller); tool.definition.Schema == nil {
			tool.definition = offered
		}
	}
}

func (t *toolUsage) addCall(step *benchmark.Step, given givenIDs) {
	t.calls++
	t.addArguments(step.Args, given)
	t.isRetriever = t.isRetriever || step.Retriever
	if step.Result == nil {
		return
	}
	t.answered++
	if sub := step.SubAgent; sub != nil && holdsAnswer(step.Result, sub.Answer()) {
		t.delegated++
		t.hasInnerTools = t.hasInnerTools || slices.ContainsFunc(sub.Steps, func(inner benchmark.Step) bool { return inner.Tool != "" || len(inner.Tools) > 0 })
	}
}

// holdsAnswer also finds an answer that was put into JSON, or was JSON and has been encoded anew.
func holdsAnswer(result []byte, answer string) (found bool) {
	value, err := jsonvalue.Parse(result)
	if answer = strings.TrimSpace(answer); err != nil || answer == "" {
		return false
	}
	structured, isStructured := jsonvalue.Unwrap(answer)
	eachValue(value, nil, func(_ []string, value any) {
		text, _ := value.(string)
		found = found || strings.Contains(text, answer) || isStructured && jsonvalue.Equal(value, structured)
	})
	return found
}

// addPause finds the call in the model's answer if the turn ended before it ran.
func (u *Usage) addPause(ask benchmark.PlacedStep, steps []benchmark.PlacedStep, caller string, given givenIDs) {
	call := benchmark.Step{Tool: ask.Tool, Args: ask.Args}
	for _, step := range steps {
		switch {
		case step.Within != ask.Within || ask.CallID == "":
		case step.Kind == benchmark.StepTool && step.CallID == ask.CallID:
			u.tool(step.Tool, caller).isApproved = true
			return
		case step.Response != nil:
			if at := slices.IndexFunc(step.Response.Content, func(part benchmark.Part) bool { return part.ToolCallID == ask.CallID }); at >= 0 {
				call.Tool, call.Args = step.Response.Content[at].ToolName, step.Response.Content[at].Input
			}
		}
	}
	u.tool(call.Tool, caller).isApproved = true
	u.tool(call.Tool, caller).addCall(&call, given)
}

// eachValue visits a value and all within it, also inside strings that hold JSON. Arrays add nothing to the path.
func eachValue(value any, path []string, visit func(path []string, value any)) {
	visit(path, value)
	switch value := value.(type) {
	case string:
		if inner, isWrapped := jsonvalue.Unwrap(value); isWrapped {
			eachValue(inner, path, visit)
		}
	case []any:
		for _, item := range value {
			eachValue(item, path, visit)
		}
	case map[string]any:
		for key, member := range value {
			eachValue(member, append(path, key), visit)
		}
	}
}

// fold makes "Seat Agent", seat_agent and seatAgent one name.
func fold(name string) string { return strings.Join(world.Words(name), "") }

// phraseOf picks a run of a prompt's plain words, which source code holds
// unescaped and on one line.
func phraseOf(prompt string) string {
	const shortest, longest = 16, 40
	var best string
	for run := range strings.FieldsFuncSeq(prompt, func(r rune) bool { return strings.ContainsRune("\n\t\"'`\\{}$%:0123456789", r) }) {
		if run = strings.TrimSpace(run); len(run) > len(best) && len(best) < longest {
			best = run
		}
	}
	if len(best) < shortest {
		return ""
	}
	return best[:min(len(best), longest)]
}
