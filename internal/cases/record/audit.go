package record

import (
	"fmt"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// The audit knows no dialect. It holds what was assembled against all that the
// source shows, and names what does not add up. benchmark.Gaps adds what a
// recording shows by itself, such as a call with no result.

// ledger lets each of some calls be claimed once.
type ledger struct {
	calls   []genai.Part
	claimed map[int]bool
	// next is where the search starts, since calls are mostly claimed in order.
	next int
}

func (l *ledger) claim(call genai.Part) bool {
	if l.claimed == nil {
		l.claimed = map[int]bool{}
	}
	for _, fits := range []func(genai.Part) bool{
		func(known genai.Part) bool { return sameCall(known, call) },
		// Its arguments may have been edited when it was approved.
		func(known genai.Part) bool { return known.CallID != "" && known.CallID == call.CallID },
	} {
		for step := range l.calls {
			if at := (l.next + step) % len(l.calls); !l.claimed[at] && fits(l.calls[at]) {
				l.claimed[at], l.next = true, at+1
				return true
			}
		}
	}
	return false
}

// audit returns the reasons why the rounds may not hold each call of the turn exactly once.
func (t *turnCalls) audit(rounds []*round) (reasons []string) {
	note := func(format string, values ...any) {
		if reason := fmt.Sprintf(format, values...); len(reasons) < mostReasons && !slices.Contains(reasons, reason) {
			reasons = append(reasons, reason)
		}
	}
	last := t.calls[len(t.calls)-1]
	var all, before ledger // before holds what the last request could repeat
	ids := map[string]bool{"": true}
	for _, r := range rounds {
		r.audit(note)
		if r.call == last {
			before.calls = slices.Clone(all.calls)
		}
		for _, use := range r.uses {
			if ids[use.asked.CallID] = true; use.result != nil {
				ids[use.result.CallID] = true
			}
			if use.asked.Kind != "" || use.span == nil || !use.span.Failed { // a failed attempt is not told to the model
				all.calls = append(all.calls, use.asked)
			}
		}
	}
	t.auditRequest(last, before, note)
	if t.next != nil {
		t.auditRequest(t.next, all, note)
	}
	for _, call := range t.calls {
		list := call.request().List
		_, end := lastRun(list, genai.Assistant)
		if _, prompt := lastPrompt(list); prompt <= end && slices.ContainsFunc(resultsIn(list[end:]), func(result genai.Part) bool { return !ids[result.CallID] }) {
			note("a request holds the result of a call that nothing shows")
		}
	}
	return reasons
}

const mostReasons = 10

func (r *round) audit(note func(string, ...any)) {
	var spanless, unasked []*toolUse
	for _, use := range r.uses {
		switch {
		case use.isAnswer || use.handsOffTo != "" || use.isVoid || use.isStopped || (use.span != nil && use.span.Executor() != ""):
		case use.span == nil:
			spanless = append(spanless, use)
		case use.asked.Kind == "" && !use.isWritten:
			unasked = append(unasked, use)
		case use.isGuessed && use.result == nil:
			note("nothing tells which span of %s belongs to which of its calls", use.asked.Tool)
		case r.isAtOdds(use):
			note("the span of the call to %s does not agree with what the model asked for and was told", use.asked.Tool)
		}
	}
	if len(spanless) > 0 && len(unasked) > 0 {
		note("the call to %s has no span and the span of %s has no call, so they may be one", spanless[0].asked.Tool, unasked[0].asked.Tool)
	}
	if !r.loose && len(r.results) > len(unasked) && !slices.ContainsFunc(r.results, isVague) {
		note("a request holds the result of a call that nothing shows")
	}
	isLeftOut := func(use *toolUse) bool {
		return use.asked.Kind != "" && use.result == nil && !use.isAnswer && use.span != nil
	}
	if at := slices.IndexFunc(spanless, func(use *toolUse) bool { return use.result != nil }); at >= 0 && slices.ContainsFunc(r.uses, isLeftOut) {
		note("the next request has fewer results than calls, so that of %s may hold another's too", spanless[at].asked.Tool)
	}
	if r.call != nil && r.call.asksForTools() && len(r.uses) == 0 {
		note("the model stopped to call a tool, and nothing shows which")
	}
}

// isAtOdds reports whether a call's span may well be another call's. One difference is no sign, since frameworks reword both arguments and results.
func (r *round) isAtOdds(use *toolUse) bool {
	span := use.span
	if use.isGuessed || use.result == nil || min(span.Result.Visibility, use.result.Value.Visibility) != genai.Shown || span.gaveResultOf(use) {
		return false
	}
	if told := use.result.Value.Text; strings.Contains(told, span.Result.Text) || strings.Contains(span.Result.Text, told) {
		return false
	}
	ranOtherwise := min(span.Args.Visibility, use.asked.Value.Visibility) == genai.Shown && !span.ranWith(use)
	return (ranOtherwise && (!byID(use, span) || !isNamed(span, use.asked.Tool))) ||
		slices.ContainsFunc(r.uses, func(other *toolUse) bool { return other.result != nil && other.result.Value.Text == span.Result.Text })
}

// auditText names what a model's text shows to be amiss.
func auditText(steps []benchmark.Step) (reasons []string) {
	for i, step := range steps {
		if step.Kind != benchmark.StepModel || step.Response == nil {
			continue
		}
		text, isLast := step.Response.Content.Text(), i+1 == len(steps)
		switch {
		case isLast && genai.IsCut(text):
			reasons = append(reasons, "the answer was cut short or scrubbed")
		case (isLast || steps[i+1].Kind != benchmark.StepTool) && len(reasons) == 0 && genai.LooksLikeCall(text):
			reasons = append(reasons, "the model wrote a tool call as text, in a form that is not known")
		}
	}
	return reasons
}

// isVague recognises plain text, or a note, that may stand for any number of results.
func isVague(result genai.Part) bool {
	return result.Kind == genai.PartText || (result.CallID == "" && result.Value.Visibility != genai.Shown)
}

// auditRequest compares the calls that a request repeats with those that were recorded before it.
func (t *turnCalls) auditRequest(call *modelCall, recorded ledger, note func(string, ...any)) {
	var repeated []genai.Part
	for _, echo := range t.shownBy(call) {
		echo := round{answer: echo.answer, results: echo.results}
		echo.listUses()
		for _, use := range echo.uses {
			if repeated = append(repeated, use.asked); !recorded.claim(use.asked) {
				note("a later request shows a call to %s that could not be placed", use.asked.Tool)
			}
		}
	}
	for i, own := range recorded.calls {
		if !recorded.claimed[i] && slices.ContainsFunc(repeated, func(shown genai.Part) bool { return sameCall(shown, own) }) {
			note("the trace shows a call to %s more often than the later request does", own.Tool)
		}
	}
}

// mayHideTools reports whether a conversation has no tool call, and a plain span after a model call that may be one.
func mayHideTools(traces []*trace, drafts []*draft) bool {
	isTool := func(step benchmark.Step) bool { return step.Kind == benchmark.StepTool }
	return len(drafts) > 0 && !slices.ContainsFunc(drafts, func(d *draft) bool { return slices.ContainsFunc(d.Steps, isTool) }) &&
		slices.ContainsFunc(traces, func(t *trace) bool {
			return slices.ContainsFunc(t.nodes, func(n *node) bool { return n.isUntypedAfter(t.calls[0]) })
		})
}

func (n *node) isUntypedAfter(call *modelCall) bool {
	return n.Role == "" && !n.inTool && n.start >= call.end && n.end > call.end && len(n.Output().List) > 0 && len(n.Input().List) > 0
}
