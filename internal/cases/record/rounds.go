package record

import (
	"cmp"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// round is one answer of the model, and what the agent did about it. The first
// round of a turn has no answer: it holds what was done before any model call.
type round struct {
	call *modelCall // nil if the answer is known only from a later request
	// answer is the model's parts, and lossy says that some may be missing.
	answer []genai.Part
	lossy  bool
	// results is how the next request showed the outcomes.
	results []genai.Part
	uses    []*toolUse
	spans   []*toolSpan
	values  []*node
}

// toolUse is one tool call, as up to three sources show it.
type toolUse struct {
	asked  genai.Part // in the model's answer
	span   *toolSpan
	result *genai.Part // in the next request
}

type toolSpan struct {
	*node
	genai.ToolCall
	claimed bool
}

func partsOf(messages []genai.Message, role string) []genai.Part {
	var parts []genai.Part
	for _, message := range messages {
		if message.Role == role {
			parts = append(parts, message.Parts...)
		}
	}
	return parts
}

// resultsIn returns the tool results among messages. Some dialects show them as plain text.
func resultsIn(messages []genai.Message) []genai.Part {
	var results []genai.Part
	for _, message := range messages {
		for _, part := range message.Parts {
			if part.Kind == genai.PartResult || (message.Role == genai.Tool && part.Kind == genai.PartText) {
				results = append(results, part)
			}
		}
	}
	return results
}

// roundsShownIn reads the rounds whose own spans are missing from the request that followed them.
func roundsShownIn(messages []genai.Message) []*round {
	var rounds []*round
	for i, message := range messages {
		if message.Role == genai.Assistant && (i == 0 || messages[i-1].Role != genai.Assistant) {
			rounds = append(rounds, &round{})
		}
		if len(rounds) > 0 {
			r := rounds[len(rounds)-1]
			r.answer = append(r.answer, partsOf(messages[i:i+1], genai.Assistant)...)
			r.results = append(r.results, resultsIn(messages[i:i+1])...)
		}
	}
	return rounds
}

// roundOf reads a call's answer, and completes it from the first later request
// that picks up from it.
func roundOf(call *modelCall, later []*modelCall) *round {
	const mostBetween = 8 // guard rails, routers and the like
	answer := call.answer()
	r := &round{call: call, answer: partsOf(answer.List, genai.Assistant), lossy: answer.Cut || len(answer.List) == 0}
	if !r.lossy && !call.asksForTools() {
		return r
	}
	for _, next := range later[:min(len(later), mostBetween)] {
		request := next.request()
		if request.Cut {
			continue
		}
		start, end := lastRun(request.List, genai.Assistant)
		echo, results := genai.Messages{List: request.List[start:end]}, resultsIn(request.List[end:])
		if len(results) == 0 || !picksUp(call, next, echo.Calls(), results) {
			continue
		}
		r.results = results
		if asked := answer.Calls(); len(echo.Calls()) > len(asked) || (r.lossy && len(echo.Calls()) == len(results)) {
			r.answer, r.lossy = partsOf(echo.List, genai.Assistant), false
		}
		break
	}
	return r
}

// picksUp reports whether next's request ends with the outcomes of call's answer.
func picksUp(call, next *modelCall, echoed, results []genai.Part) bool {
	asked := call.answer().Calls()
	if len(asked) > 0 && slices.ContainsFunc(results, func(result genai.Part) bool { return result.CallID != "" && result.CallID == asked[0].CallID }) {
		return true
	}
	if len(asked) > 0 && len(echoed) > 0 && asked[0].Tool != echoed[0].Tool {
		return false
	}
	// With no ids to go by, the request must be exactly one answer longer.
	return call.request().Cut || answersIn(next.request().List) == answersIn(call.request().List)+1
}

func answersIn(messages []genai.Message) (count int) {
	for i, message := range messages {
		if message.Role == genai.Assistant && (i == 0 || messages[i-1].Role != genai.Assistant) {
			count++
		}
	}
	return count
}

// pair finds, for each call that was asked for, its span and its result. The
// model's answer gives the order, since the spans of parallel calls tie.
func (r *round) pair() {
	for _, part := range r.answer {
		if part.Kind == genai.PartCall {
			r.uses = append(r.uses, &toolUse{asked: part})
		}
	}
	for _, matches := range []func(genai.Part, *toolSpan) bool{
		func(asked genai.Part, s *toolSpan) bool { return asked.CallID != "" && asked.CallID == s.CallID },
		func(asked genai.Part, s *toolSpan) bool {
			return (s.Tool == "" || s.Tool == asked.Tool) && sameValue(asked.Value.Text, s.Args.Text)
		},
		func(asked genai.Part, s *toolSpan) bool {
			return s.Tool == asked.Tool && holdsValue(asked.Value.Text, s.Args.Text)
		},
		func(asked genai.Part, s *toolSpan) bool { return s.Tool == asked.Tool },
		// MCP clients put the server's name before the tool's.
		func(asked genai.Part, s *toolSpan) bool {
			return strings.HasSuffix(asked.Tool, s.Tool) || strings.HasSuffix(s.Tool, asked.Tool)
		},
	} {
		for _, use := range r.uses {
			for _, s := range r.spans {
				if use.span == nil && !s.claimed && matches(use.asked, s) {
					use.span, s.claimed = s, true
				}
			}
		}
	}
	r.addUnasked()
	r.pairResults()
}

// addUnasked adds the calls that only a span shows, in the order of their
// results in the next request, or else of what is left of the answer.
func (r *round) addUnasked() {
	var unasked []*toolUse
	for _, s := range r.spans {
		if !s.claimed {
			unasked = append(unasked, &toolUse{asked: genai.Part{CallID: s.CallID, Tool: s.Tool, Value: s.Args}, span: s})
		}
	}
	position := func(use *toolUse) uint {
		return uint(slices.IndexFunc(r.results, func(result genai.Part) bool { // none sorts last
			return (result.CallID != "" && result.CallID == use.span.CallID) || result.Value.Text == use.span.Result.Text ||
				(use.span.Error != "" && strings.Contains(result.Value.Text, use.span.Error))
		}))
	}
	mention := func(use *toolUse) uint {
		if r.call == nil || use.span.CallID == "" {
			return 0
		}
		return uint(r.call.PlaceInAnswer(use.span.CallID))
	}
	slices.SortStableFunc(unasked, func(a, b *toolUse) int {
		return cmp.Or(cmp.Compare(position(a), position(b)), cmp.Compare(mention(a), mention(b)))
	})
	r.uses = append(r.uses, unasked...)
}

func (r *round) pairResults() {
	rest := slices.Clone(r.results)
	var open []*toolUse
	for _, use := range r.uses {
		at := slices.IndexFunc(rest, func(result genai.Part) bool { return result.CallID != "" && result.CallID == use.asked.CallID })
		if at < 0 {
			open = append(open, use)
			continue
		}
		result := rest[at]
		use.result, rest = &result, slices.Delete(rest, at, at+1)
	}
	// By position only if the counts agree: a wrong result is worse than none.
	if open = slices.DeleteFunc(open, func(use *toolUse) bool { return use.asked.Kind == "" }); len(open) == len(rest) {
		for i, use := range open {
			if rest[i].Tool == "" || rest[i].Tool == use.asked.Tool {
				use.result = &rest[i]
			}
		}
	}
}

// sameValue compares two texts, as JSON if they are.
func sameValue(a, b string) bool {
	if a == b {
		return true
	}
	first, errFirst := jsonvalue.Parse([]byte(a))
	second, errSecond := jsonvalue.Parse([]byte(b))
	return errFirst == nil && errSecond == nil && jsonvalue.Equal(first, second)
}

// holdsValue recognises a lone argument that lost its key.
func holdsValue(args, lone string) bool {
	return lone != "" && strings.Contains(args, string(jsonvalue.Quote(lone)))
}
