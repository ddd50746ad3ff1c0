package grade

import (
	"cmp"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/telemetry/observe"
)

// userCheck is a check of the checks file, ready to run.
type userCheck struct {
	benchmark.UserCheck
	condition, where *condition
	// digest is set for a function or a judge, whose result is on a span.
	digest  string
	isJudge bool
	// These are what a run's tools say of the name in ToolNotUsed.
	bansDeclared bool
	noSuchTool   string
}

func compile(written benchmark.UserCheck) (check userCheck, err error) {
	if check.UserCheck = written; written.Function != nil {
		check.digest = written.Digest()
	}
	if check.condition, err = parseCondition(written.Condition()); err == nil {
		check.where, err = parseCondition(written.Where)
	}
	return check, err
}

func (c userCheck) readsSpans() bool { return c.condition != nil || c.EndState != nil }

func (c userCheck) id() string {
	if c.isJudge {
		return "judge:" + c.Name
	}
	return "check:" + c.Name
}

func (c userCheck) outcome(found finding) Outcome {
	outcome := found.as(Own, c.Name, c.id())
	outcome.Advisory = c.IsAdvisory()
	return outcome
}

func (c userCheck) run(e *evidence) finding {
	switch {
	case c.digest != "":
		return c.checkOpinion(e.facts)
	case c.condition != nil:
		return c.checkSpans(e)
	case c.EndState != nil:
		return checkFieldValue(e, *c.EndState)
	case c.Budget != nil:
		return checkBudget(e, *c.Budget)
	}
	found := c.checkTools(c.inItsNames(e))
	if c.ToolNotUsed != "" && found == (finding{}) {
		return c.checkBan(e)
	}
	return found
}

// inItsNames lists the tools that were called, a renamed one as the check spells it.
func (c userCheck) inItsNames(e *evidence) []string {
	spelt := map[string]string{}
	for _, call := range e.calls {
		for _, name := range call.Strs(benchspan.OtherNames) {
			if name == c.ToolUsed || strings.EqualFold(name, c.ToolNotUsed) || slices.Contains(c.ToolsInOrder, name) {
				spelt[call.Str(benchspan.Tool)] = name
			}
		}
	}
	called := e.toolsCalled()
	for i, tool := range called {
		called[i] = cmp.Or(spelt[tool], tool)
	}
	return called
}

func (c userCheck) checkTools(called []string) finding {
	isBanned := func(tool string) bool { return strings.EqualFold(tool, c.ToolNotUsed) }
	switch {
	case c.ToolNotUsed != "" && slices.ContainsFunc(called, isBanned):
		return fail("called %s", c.ToolNotUsed).about(c.ToolNotUsed)
	case slices.ContainsFunc(called, isRedacted):
		return unknown("the name of a tool was redacted")
	case c.ToolUsed != "" && !slices.Contains(called, c.ToolUsed):
		return fail("did not call %s", c.ToolUsed).about(c.ToolUsed)
	}
	return checkOrder(called, c.ToolsInOrder)
}

// checkOrder wants each tool called, and none before its turn: a refund that
// comes before the look-up is not mended by a second one after it.
func checkOrder(called, order []string) finding {
	done := 0
	for _, tool := range called {
		switch {
		case done == len(order):
		case tool == order[done]:
			done++
		case slices.Index(order, tool) > done:
			return fail("called %s before %s", tool, order[done]).about(tool)
		}
	}
	if done < len(order) {
		return fail("did not call %s", order[done]).about(order[done])
	}
	return finding{}
}

// toolsCalled lists the calls to the world, however they were answered, and
// among them the tools that ran without it, such as the provider's.
func (e *evidence) toolsCalled() (called []string) {
	unheld := observe.Unheld(e.facts)
	for _, call := range e.calls {
		for ; len(unheld) > 0 && unheld[0].Start < call.Start; unheld = unheld[1:] {
			called = append(called, unheld[0].Tool)
		}
		called = append(called, call.Str(benchspan.Tool))
	}
	for _, use := range unheld {
		called = append(called, use.Tool)
	}
	return called
}

// checkBudget fails on a count that is over even though it is incomplete.
func checkBudget(e *evidence, budget benchmark.Budget) finding {
	seen := observe.Read(e.facts)
	counted, whole := hasUsage(seen, e.facts), !spansLost(e.facts)
	var undecided finding
	for _, item := range []struct {
		what     string
		limit    *int
		spent    int
		complete bool
	}{
		{"tool calls", budget.ToolCalls, len(e.toolsCalled()), whole || len(e.toolsCalled()) == len(e.calls)},
		{"model calls", budget.ModelCalls, seen.ModelCalls, whole && seen.ModelCalls > 0},
		{"input tokens", budget.InputTokens, seen.InputTokens, counted},
		{"output tokens", budget.OutputTokens, seen.OutputTokens, counted},
		{"tokens", budget.Tokens, seen.InputTokens + seen.OutputTokens, counted},
		{"milliseconds", budget.LatencyMs, int(seen.LatencyMs), whole && hasLatency(seen)},
	} {
		switch {
		case item.limit == nil:
		case item.spent > *item.limit:
			return fail("%s: %d, over the budget of %d", item.what, item.spent, *item.limit)
		case !item.complete:
			undecided = unknown("the agent's spans do not show all its %s", item.what)
		}
	}
	return undecided
}

// hasUsage expects none of a model call that failed, as one does that is retried
// or that a refusal aborts.
func hasUsage(seen observe.Observed, facts []benchspan.Facts) bool {
	failed := 0
	for _, fact := range facts {
		if _, counted := fact.Int(benchspan.OutputTokens); isModelSpan(fact) && fact.Failed && !counted {
			failed++
		}
	}
	return seen.ModelCalls > 0 && seen.CallsWithoutUsage <= failed && !spansLost(facts)
}

func hasLatency(seen observe.Observed) bool { return seen.ModelCalls > 0 || seen.LatencyMs > 0 }
