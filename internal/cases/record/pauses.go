package record

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// An agent that waits for a person ends its run, and a later run goes on with the turn. LangGraph marks
// the place with an exception. Other frameworks leave a call unanswered, and run or deny it in the next run.

// stop is one wait for a person, before some of a round's calls or before none.
type stop struct {
	uses   []*toolUse
	inTool bool
	// isDecided is false if nothing shows that the turn went on.
	isDecided, isDenied bool
	// value is the JSON that the agent was resumed with, if a span shows it.
	value string
}

func (s stop) steps(asked map[*toolUse]benchmark.Step) (steps []benchmark.Step) {
	for _, use := range s.uses {
		call := asked[use]
		steps = append(steps, benchmark.Step{Kind: benchmark.StepPause, Tool: call.Tool, CallID: call.CallID, Args: call.Args, LossyArgs: call.LossyArgs, InTool: s.inTool})
	}
	if steps == nil {
		steps = append(steps, benchmark.Step{Kind: benchmark.StepPause})
	}
	if s.isDecided {
		steps = append(steps, benchmark.Step{Kind: benchmark.StepDecision, Denied: s.isDenied})
		if s.value != "" {
			steps[len(steps)-1].Value = jsontext.Value(s.value)
		}
	}
	return steps
}

// isWaiting reports whether the round ends with a call that nobody decided on.
func (r *round) isWaiting() bool {
	return slices.ContainsFunc(r.stops, func(s stop) bool { return !s.isDecided && len(s.uses) > 0 }) ||
		slices.ContainsFunc(r.uses, func(use *toolUse) bool { return use.span == nil && use.result == nil && use.waitsInside() })
}

func (d *draft) isWaiting() bool { return isWaiting(&d.Recording) }

func isWaiting(recording *benchmark.Recording) bool {
	return slices.ContainsFunc(benchmark.PausesIn(recording.AllSteps()), func(p *benchmark.Pause) bool { return p.Decision == nil && len(p.Calls) > 0 })
}

// waitsInside reports whether it was the call's sub-agent that paused.
func (u *toolUse) waitsInside() bool { return slices.ContainsFunc(u.waits, (*node).hasModelInside) }

// setWaitsAside takes the spans that only waited out of the round's: those that a later run repeats, and one with no outcome at the end of its run.
func (r *round) setWaitsAside() {
	r.spans = slices.DeleteFunc(slices.Clone(r.spans), func(s *toolSpan) bool {
		isRepeated := r.call != nil && s.run == r.call.run && slices.ContainsFunc(r.spans, func(later *toolSpan) bool {
			return r.isResumed(later.node) && later.Tool == s.Tool && later.CallID == s.CallID && (s.CallID != "" || later.Args == s.Args || later.Args.Visibility == genai.Hidden)
		})
		if isRepeated || (s.IsHollow() && r.endsRun() && !r.goesOn()) {
			r.paused = append(r.paused, s.node)
			return true
		}
		return false
	})
}

// isResumed reports whether a span is in a later run of the agent than the round's model call.
func (r *round) isResumed(n *node) bool {
	return r.call != nil && r.call.run != nil && n.run != nil && n.run != r.call.run && n.run.follows(r.call.node) && n.follows(r.call.run)
}

// endsRun reports whether the agent returned without calling its model again.
func (r *round) endsRun() bool {
	if r.call == nil || r.call.run == nil {
		return false
	}
	calls := r.call.trace.calls
	at := slices.Index(calls, r.call)
	return !slices.ContainsFunc(calls[at+1:min(len(calls), at+1+mostParallel)], func(later *modelCall) bool { return later.run == r.call.run })
}

// goesOn reports whether another step of the run began after the round, though no model call of it has a span.
func (r *round) goesOn() bool {
	end := r.call.end
	for _, s := range r.spans {
		if s.run == r.call.run {
			end = max(end, s.end)
		}
	}
	return slices.ContainsFunc(r.call.trace.nodes, func(n *node) bool {
		return n.run == r.call.run && n.start > end && n.Role != genai.RoleTool && !n.inTool
	})
}

func findStops(rounds []*round) {
	for i, r := range rounds {
		var next *modelCall
		if at := slices.IndexFunc(rounds[i+1:], func(later *round) bool { return later.call != nil }); at >= 0 {
			next = rounds[i+1+at].call
		}
		if len(r.paused) > 0 {
			r.stopAtSpans(next)
		}
		for _, use := range r.uses {
			if !use.isStopped && len(use.waits) == 0 && use.handsOffTo == "" && use.asked.Kind != "" {
				r.stopIfHeldBack(use, next)
			}
		}
		// Those that are still open come last, or the next decision would pass for theirs.
		slices.SortStableFunc(r.stops, func(a, b stop) int { return cmp.Compare(rank(!a.isDecided), rank(!b.isDecided)) })
	}
}

func rank(isLater bool) int {
	if isLater {
		return 1
	}
	return 0
}

// stopIfHeldBack finds the pause of a framework that has no span for one.
func (r *round) stopIfHeldBack(use *toolUse, next *modelCall) {
	isDenial := use.isDenial()
	ranAtOnce := use.span != nil && !r.isResumed(use.span.node)
	if _, isDecided := r.decidedInline(use); isDecided {
		r.addStop(stop{uses: []*toolUse{use}}, next)
		return
	}
	if ranAtOnce && !isDenial {
		return
	}
	if !r.endsRun() {
		use.isVoid = use.isVoid || isDenial && r.call != nil && r.call.run != nil // by a rule, and with no pause
		return
	}
	switch _, isDecided := r.decisionOn(use, next); {
	case isDenial || use.span != nil || isDecided || slices.Contains(r.call.run.ApprovalRequests(), use.asked.CallID),
		next != nil && r.call.GraphNode() != "", // a graph that interrupts before its tools
		r.call.run.IsAgentsSDK() && !r.call.run.Failed() && !r.call.wasTripped() && !r.goesOn() && use.result == nil && !r.call.isAnswerCall(use.asked):
		r.addStop(stop{uses: []*toolUse{use}}, next)
	}
}

// decisionOn finds the decision that the next run began with, where the framework shows it.
func (r *round) decisionOn(use *toolUse, next *modelCall) (genai.Decision, bool) {
	if decision, ok := r.decidedInline(use); ok {
		return decision, true
	}
	if next == nil || !r.isResumed(next.node) {
		return genai.Decision{}, false
	}
	if r.decisions == nil {
		r.decisions = next.run.Decisions()
	}
	decision, ok := r.decisions[use.asked.CallID]
	return decision, ok
}

func (r *round) decidedInline(use *toolUse) (genai.Decision, bool) {
	switch {
	case use.span != nil:
		return use.span.DecidedHere(use.asked.CallID)
	case r.call != nil && r.call.agent != nil:
		return r.call.agent.DecidedHere(use.asked.CallID)
	}
	return genai.Decision{}, false
}

func (u *toolUse) isDenial() bool {
	return (u.span != nil && u.span.Denied()) || genai.IsDenial(u.outcome())
}

// stopAtSpans reads the spans that ended in a pause, run by run.
func (r *round) stopAtSpans(next *modelCall) {
	slices.SortStableFunc(r.paused, func(a, b *node) int { return cmp.Compare(a.end, b.end) })
	// A pause passes through all the steps around it.
	isOuter := map[*node]bool{}
	for _, n := range r.paused {
		for outer := n.parent; outer != nil && !isOuter[outer]; outer = outer.parent {
			isOuter[outer] = true
		}
	}
	type asking struct {
		trace    pcommon.TraceID
		question string
	}
	seen := map[asking]bool{}
	for _, n := range r.paused {
		// Some instrumentations lay the steps side by side. One around another says nothing, since rounding may end it first.
		if asked := (asking{n.span.TraceID(), n.Question()}); !isOuter[n] {
			isOuter[n], seen[asked] = seen[asked] && n.Role != genai.RoleTool, true
		}
		s := stop{value: resumeAfter(n, r.call, next)}
		switch {
		case isOuter[n] || (n.Paused() && !n.AwaitsPerson()):
		case n.Role == genai.RoleTool:
			if use := r.useOf(n); use != nil {
				use.waits = append(use.waits, n)
				s.uses, s.inTool = []*toolUse{use}, n.Interrupted() || (!n.Paused() && !n.IsHollow())
				if !n.hasModelInside() {
					r.addStop(s, next)
				}
			}
		case strings.Contains(n.Question(), "action_requests") || strings.Contains(n.Question(), "actionRequests"):
			for i, use := range r.heldBy(n) { // LangChain's middleware has a decision for each call
				r.addStop(stop{uses: []*toolUse{use}, value: gjson.Get(s.value, "decisions").Get(strconv.Itoa(i)).Raw}, next)
			}
		default:
			s.uses = r.heldBy(n)
			r.addStop(s, next)
		}
	}
}

func (r *round) useOf(n *node) *toolUse {
	span := &toolSpan{node: n, ToolCall: n.ToolCall()}
	for _, fits := range []spanMatch{
		byID, byArguments,
		func(u *toolUse, s *toolSpan) bool { return isNamed(s, u.asked.Tool) && len(u.waits) == 0 },
		func(u *toolUse, s *toolSpan) bool { return s.hasArgumentsOf(u) }, // a span named for its class
	} {
		if at := slices.IndexFunc(r.uses, func(u *toolUse) bool { return fits(u, span) }); at >= 0 {
			return r.uses[at]
		}
	}
	return nil
}

// heldBy lists the calls that had not run when a step paused. If its question names some of them, it is about those.
func (r *round) heldBy(n *node) []*toolUse {
	question := n.Question()
	held := slices.DeleteFunc(slices.Clone(r.uses), func(u *toolUse) bool { return u.span != nil && !u.span.follows(n) })
	for _, isNamed := range []func(*toolUse) bool{
		func(u *toolUse) bool { return mentions(question, `"`+u.asked.Tool+`"`, `'`+u.asked.Tool+`'`) },
		func(u *toolUse) bool { return quotesArguments(question, u.asked.Value.Text) },
	} {
		// Two tools are told apart by their names, and only two calls of one tool by their arguments.
		if named := slices.DeleteFunc(slices.Clone(held), func(u *toolUse) bool { return !isNamed(u) }); len(named) > 0 {
			held = named
		}
		if len(slices.CompactFunc(slices.Clone(held), func(a, b *toolUse) bool { return a.asked.Tool == b.asked.Tool })) > 1 {
			break
		}
	}
	return held
}

// quotesArguments goes by plain words and numbers, which read the same in JSON and in Python's repr.
func quotesArguments(text, args string) bool {
	for _, value := range gjson.Parse(args).Map() {
		if (value.Type == gjson.Number || plainWords.MatchString(value.Str)) && !strings.Contains(text, value.String()) {
			return false
		}
	}
	return true
}

var plainWords = regexp.MustCompile(`^[\w .@-]+$`)

// resumeAfter finds the value with which the first run after a pause began. It may hold one for each pause, by its id.
func resumeAfter(paused *node, before, next *modelCall) string {
	for _, call := range []*modelCall{before, next} {
		if call == nil {
			continue
		}
		for _, n := range call.trace.nodes {
			if !n.follows(paused) || (next != nil && n.start > next.start) || n.run == nil || n.run == paused.run {
				continue
			}
			if value := n.Resume(); value != "" {
				for id, own := range gjson.Parse(value).Map() {
					if interruptID.MatchString(id) && strings.Contains(paused.Question(), id) {
						return own.Raw
					}
				}
				return value
			}
		}
	}
	return ""
}

var interruptID = regexp.MustCompile(`^[0-9a-f]{32}$`)

// addStop works out the decision from what became of the calls.
func (r *round) addStop(s stop, next *modelCall) {
	s.isDecided = next != nil
	var ran bool
	for _, use := range s.uses {
		use.isStopped, s.isDecided = true, s.isDecided || use.span != nil || use.result != nil
		switch decision, isShown := r.decisionOn(use, next); {
		case isShown && !decision.Approved:
			use.reason = cmp.Or(decision.Reason, "the call was denied")
		case isShown:
			ran = true
		case use.isDenial():
		case use.span == nil: // unless the later run was not traced
			ran = ran || (next == nil && use.result != nil && s.value == "")
		case s.inTool:
			isDeclined := isNo(gjson.Parse(s.value)) || (s.value == "" && saysDeclined.MatchString(use.outcome()))
			ran = ran || !isDeclined
		default:
			ran = true
		}
		use.isEdited = use.span != nil && min(use.span.Args.Visibility, use.asked.Value.Visibility) == genai.Shown && !use.span.ranWith(use)
	}
	s.isDenied = len(s.uses) > 0 && !ran
	r.stops = append(r.stops, s)
}

var (
	saysNo       = regexp.MustCompile(`(?i)^\W*(no?|nope|false|den(y|ied)|reject(ed)?|declined?|cancel|abort|ignore|stop)\b`)
	saysDeclined = regexp.MustCompile(`(?i)\b(declined|denied|rejected|not (approved|confirmed))\b`)
)

// isNo reads a resume value, which is in the application's own form.
func isNo(value gjson.Result) bool {
	switch {
	case value.IsArray():
		return isNo(value.Get("0"))
	case value.IsObject():
		for _, key := range []string{"approved", "approve", "confirmed", "confirm", "ok", "accepted", "type", "action", "decision", "status", "answer"} {
			if member := value.Get(key); member.Exists() {
				return isNo(member)
			}
		}
	}
	return saysNo.MatchString(jsonvalue.Text(jsontext.Value(value.Raw)))
}
