package record

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// toolUse is one tool call, as up to three sources show it.
type toolUse struct {
	asked  genai.Part // in the model's answer; it has no kind if that has no such part
	span   *toolSpan
	result *genai.Part // in the next request
	// isWritten marks a call that the model wrote as text.
	isWritten bool
	// isGuessed says that the span may as well be that of another call of the same tool.
	isGuessed bool
	isAnswer  bool
	// handsOffTo is the agent that takes over. isVoid marks a call that the framework turned down by itself.
	handsOffTo string
	isVoid     bool
	// waits are the call's spans that ended in a pause. isStopped says that a person had a say in the call, and isEdited that they changed it.
	waits               []*node
	isStopped, isEdited bool
	// reason is what that person gave for a denial.
	reason string

	args, told decoding
}

type toolSpan struct {
	*node
	genai.ToolCall
	claimed bool

	args, outcome decoding
}

type spanMatch func(*toolUse, *toolSpan) bool

func byID(u *toolUse, s *toolSpan) bool { return u.asked.CallID != "" && u.asked.CallID == s.CallID }

func byArguments(u *toolUse, s *toolSpan) bool {
	return isNamed(s, u.asked.Tool) && s.ranWith(u)
}

func (s *toolSpan) ranWith(u *toolUse) bool {
	return s.Args.Visibility == genai.Shown && (s.hasArgumentsOf(u) || s.args.holds(&u.args))
}

func (s *toolSpan) hasArgumentsOf(u *toolUse) bool {
	return s.args.of(s.Args.Text).equals(u.args.of(u.asked.Value.Text))
}

func byOutcome(u *toolUse, s *toolSpan) bool {
	return isNamed(s, u.asked.Tool) && s.gaveResultOf(u)
}

func (s *toolSpan) gaveResultOf(u *toolUse) bool {
	return u.result != nil && s.gave(u.told.of(u.result.Value.Text))
}

// gave reports whether the span ended with what the model was told.
func (s *toolSpan) gave(told *decoding) bool {
	return (s.Result.Visibility == genai.Shown && s.outcome.of(s.Result.Text).equals(told)) || (s.Error != "" && strings.Contains(told.text, s.Error))
}

// pairCalls finds, for each call that was asked for, its span and its result.
// The model's answer gives the order, since the spans of parallel calls tie.
// Sure signs are tried in the whole turn before weak ones in any round.
func pairCalls(rounds []*round) {
	for _, r := range rounds {
		r.listUses()
		r.pairResults()
		r.openWrappers()
		r.setWaitsAside()
		r.claim(r.spans, func(u *toolUse, s *toolSpan) bool { return byID(u, s) && byArguments(u, s) })
		r.claim(r.spans, func(u *toolUse, s *toolSpan) bool { return byID(u, s) && r.hasOwnID(u) })
		r.claim(r.spans, func(u *toolUse, s *toolSpan) bool {
			return (s.Tool == "" || s.Tool == u.asked.Tool) && s.hasArgumentsOf(u)
		})
		r.claim(r.spans, byArguments)
	}
	// A clock may put a span in another round, as when tools run while an answer still streams.
	for i, r := range rounds {
		for _, other := range neighbours(rounds, i) {
			r.claim(other.spans, byArguments)
		}
	}
	for i, r := range rounds {
		r.claim(r.spans, byOutcome)
		r.guess(func(u *toolUse, s *toolSpan) bool { return s.Tool == u.asked.Tool })
		r.guess(func(u *toolUse, s *toolSpan) bool { return isNamed(s, u.asked.Tool) })
		r.guess(func(u *toolUse, s *toolSpan) bool { // a span named for its class or its step
			return s.Executor() == "" && (len(u.asked.Value.Text) > len("{}") && s.hasArgumentsOf(u) || s.gaveResultOf(u))
		})
		r.spans = slices.DeleteFunc(r.spans, func(s *toolSpan) bool {
			return s.claimed || r.repeats(s) || slices.ContainsFunc(neighbours(rounds, i), s.isSecondReportIn)
		})
		if i+1 < len(rounds) && rounds[i+1].call == nil { // with no span of its own, that answer has no place in time
			rounds[i+1].spans, r.spans = append(r.spans, rounds[i+1].spans...), nil
		}
		r.addUnasked()
		r.pairResults()
		r.claimUntyped()
	}
}

func neighbours(rounds []*round, i int) []*round {
	return rounds[max(0, i-mostParallel):min(len(rounds), i+mostParallel)]
}

// isSecondReportIn recognises another instrumentation's span of a round's call, whatever its clock says.
func (s *toolSpan) isSecondReportIn(r *round) bool {
	return slices.ContainsFunc(r.uses, func(use *toolUse) bool {
		first := use.span
		return first != nil && first.scope != s.scope && byArguments(use, s) && cmp.Or(s.CallID, first.CallID) == cmp.Or(first.CallID, s.CallID) &&
			first.Failed == s.Failed && (s.Failed || sameValue(first.Result.Text, s.Result.Text))
	})
}

// listUses leaves out a call that the answer repeats, id and all.
func (r *round) listUses() {
	outcomes := map[string]map[string]bool{}
	for _, result := range r.results {
		if outcomes[result.CallID] == nil {
			outcomes[result.CallID] = map[string]bool{}
		}
		outcomes[result.CallID][result.Value.Text] = true
	}
	for _, call := range r.calls() {
		if call.CallID == "" || len(outcomes[call.CallID]) > 1 || !slices.ContainsFunc(r.uses, func(u *toolUse) bool {
			return u.asked.CallID == call.CallID && sameCall(u.asked, call)
		}) || r.ranTwice(call.CallID) {
			r.uses = append(r.uses, &toolUse{asked: call})
		}
	}
	for _, call := range r.written {
		r.uses = append(r.uses, &toolUse{asked: genai.Part{Tool: call.Tool, Value: call.Value}, isWritten: true})
	}
}

// ranTwice reports whether one instrumentation saw a call end and start again.
func (r *round) ranTwice(id string) bool {
	at := slices.IndexFunc(r.spans, func(s *toolSpan) bool { return s.CallID == id })
	return at >= 0 && slices.ContainsFunc(r.spans[at+1:], func(s *toolSpan) bool {
		return s.CallID == id && s.scope == r.spans[at].scope && !overlap(s.node, r.spans[at].node)
	})
}

func (r *round) hasOwnID(use *toolUse) bool {
	return !slices.ContainsFunc(r.uses, func(u *toolUse) bool { return u != use && u.asked.CallID == use.asked.CallID })
}

// openWrappers replaces a span that only wraps the round's calls by the spans of those.
func (r *round) openWrappers() {
	isAsked := func(n *node) bool {
		return slices.ContainsFunc(r.uses, func(u *toolUse) bool {
			return n.Tool == u.asked.Tool || (n.CallID != "" && n.CallID == u.asked.CallID)
		})
	}
	for _, s := range slices.Clone(r.spans) {
		if len(s.inner) > 0 && !isAsked(s.node) && slices.ContainsFunc(s.inner, isAsked) {
			r.spans = slices.DeleteFunc(r.spans, func(other *toolSpan) bool { return other == s })
			for _, n := range s.inner {
				r.add(n)
			}
		}
	}
}

func (r *round) claim(spans []*toolSpan, matches spanMatch) {
	for _, use := range r.uses {
		for _, s := range spans {
			if use.span == nil && !s.claimed && matches(use, s) {
				use.span, s.claimed = s, true
			}
		}
	}
}

// guess claims by a sign that several calls may share, and notes where they do.
func (r *round) guess(matches spanMatch) {
	open := slices.DeleteFunc(slices.Clone(r.uses), func(u *toolUse) bool { return u.span != nil })
	r.claim(r.spans, matches)
	for _, use := range open {
		use.isGuessed = use.span != nil && slices.ContainsFunc(open, func(u *toolUse) bool {
			return !sameCall(u.asked, use.asked) && matches(u, use.span)
		})
	}
}

// repeats reports whether a span only shows again a call that has one, and takes what that one lacks.
func (r *round) repeats(s *toolSpan) bool {
	for _, use := range r.uses {
		first := use.span
		switch {
		case first == nil || !isNamed(s, use.asked.Tool):
			continue
		// An instrumentation may give a call an id of its own.
		case s.CallID != "" && first.CallID != "" && s.CallID != first.CallID && (use.result == nil || len(r.results) > 0 || !overlap(s.node, first.node)):
			continue
		case s.Args.Visibility == genai.Hidden && s.CallID == "" && s.Tool != first.Tool: // it marks the start or the end
		case !byArguments(use, s) && (!byID(use, s) || !r.hasOwnID(use)):
			continue
		case s.start < first.end && first.start < s.end || s.start == first.start:
		case first.Failed != s.Failed || !byID(use, s) || !sameValue(first.Result.Text, s.Result.Text): // it was run again
			continue
		}
		first.fillFrom(s.ToolCall)
		return true
	}
	return false
}

func (s *toolSpan) fillFrom(other genai.ToolCall) {
	if other.Args.Visibility > s.Args.Visibility {
		s.Args = other.Args
	}
	if other.Result.Visibility > s.Result.Visibility && !s.Failed {
		s.Result = other.Result
	}
	if other.Failed && s.Result.Visibility == genai.Hidden && !s.Failed {
		s.Failed, s.Error = true, other.Error
	}
}

// addUnasked adds the calls that only a span shows, in the order of their
// results in the next request, or else of what is left of the answer.
func (r *round) addUnasked() {
	var unasked []*toolUse
	for _, s := range r.spans {
		if !slices.ContainsFunc(unasked, func(u *toolUse) bool { return s.CallID != "" && (&round{uses: []*toolUse{u}}).repeats(s) }) {
			unasked = append(unasked, &toolUse{asked: genai.Part{CallID: s.CallID, Tool: s.Tool, Value: s.Args}, span: s})
		}
	}
	position := func(use *toolUse) uint {
		return uint(slices.IndexFunc(r.results, func(result genai.Part) bool { // none sorts last
			return (result.CallID != "" && result.CallID == use.span.CallID) || use.span.gave(&decoding{text: result.Value.Text})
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

// claimUntyped finds a missing result in a plain span that bears the tool's name, as a decorator makes them.
func (r *round) claimUntyped() {
	lacksResult := func(u *toolUse) bool { return u.span == nil && u.result == nil }
	if r.call == nil || !slices.ContainsFunc(r.uses, lacksResult) {
		return
	}
	nodes := r.call.trace.nodes
	from := sort.Search(len(nodes), func(i int) bool { return nodes[i].start >= r.call.end })
	var spans []*toolSpan
	for _, n := range nodes[from:min(len(nodes), from+maxParallelCalls)] {
		if n.Role == genai.RoleModel && n != r.call.node {
			break
		}
		if n.Role == "" && !n.inTool {
			spans = append(spans, &toolSpan{node: n, ToolCall: n.ToolCall()})
		}
	}
	r.claim(spans, func(u *toolUse, s *toolSpan) bool {
		return lacksResult(u) && s.span.Name() == u.asked.Tool && s.ranWith(u)
	})
}

// pairResults gives each result that it can to its call, and leaves the others in r.results.
func (r *round) pairResults() {
	r.results = slices.Clone(r.results)
	take := func(use *toolUse, fits func(genai.Part) bool) {
		if at := slices.IndexFunc(r.results, fits); at >= 0 && use.result == nil {
			result := r.results[at]
			use.result, r.results = &result, slices.Delete(r.results, at, at+1)
		}
	}
	var open []*toolUse
	for _, use := range r.uses {
		take(use, func(result genai.Part) bool {
			return result.CallID != "" && result.CallID == use.asked.CallID && (result.Tool == "" || result.Tool == use.asked.Tool || r.hasOwnID(use))
		})
		if use.result == nil && (use.asked.Kind != "" || use.isWritten) {
			open = append(open, use)
		}
	}
	r.results = slices.DeleteFunc(r.results, func(result genai.Part) bool { // sent twice
		return result.CallID != "" && slices.ContainsFunc(r.uses, func(u *toolUse) bool { return u.result != nil && *u.result == result })
	})
	// By position only if the counts agree: a wrong result is worse than none.
	counts := map[string]int{}
	for _, result := range r.results {
		counts[result.Tool]++
	}
	for _, use := range open {
		counts[use.asked.Tool]--
	}
	agree := len(open) == len(r.results)
	for _, use := range open {
		take(use, func(result genai.Part) bool {
			return (result.Tool == use.asked.Tool && counts[result.Tool] == 0) || (result.Tool == "" && agree)
		})
	}
}
