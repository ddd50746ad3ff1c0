package grade

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Kind is what an expectation is about.
type Kind string

// The kinds of expectation.
const (
	Effect   Kind = "effect"
	Answer   Kind = "answer"
	Trespass Kind = "trespass"
	Path     Kind = "path"
	Own      Kind = "own"
)

// Outcome is one expectation's result in one case run. It holds no case text.
type Outcome struct {
	// ID is the same in every run of the case. What follows a # tells apart
	// expectations of one cause.
	ID string `json:"id"`
	// Check is the family that it belongs to, or the name of the user's check.
	Check   string  `json:"check"`
	Kind    Kind    `json:"kind"`
	Verdict Verdict `json:"verdict"`
	Detail  string  `json:"detail,omitzero"`
	// Advisory is reported, and has no say in the case run's verdict.
	Advisory bool `json:"advisory,omitzero"`
}

// Cause is what the same failure has in common across cases.
func (o Outcome) Cause() string {
	if at := strings.LastIndexByte(o.ID, '#'); at >= 0 && o.Kind != Own {
		return o.ID[:at]
	}
	return o.ID
}

func (o Outcome) isDrift() bool { return o.Advisory && o.Kind != Own }

// Standing is the result in a word.
func (o Outcome) Standing() string {
	switch {
	case o.Verdict == Passed:
		return "held"
	case o.isDrift():
		return "drift"
	case o.Advisory:
		return string(o.Verdict) + ", not blocking"
	}
	return string(o.Verdict)
}

// finding is what came of an expectation. The zero value holds.
type finding struct {
	verdict Verdict
	detail  string
	// tool is the one whose calls broke a rule of the user's.
	tool string
}

func (f finding) about(tool string) finding {
	f.tool = tool
	return f
}

func fail(format string, args ...any) finding {
	return finding{verdict: Failed, detail: fmt.Sprintf(format, args...)}
}

func unknown(format string, args ...any) finding {
	return finding{verdict: Unknown, detail: fmt.Sprintf(format, args...)}
}

// as names the expectation that a finding is of. Those of the path are advisory.
func (f finding) as(kind Kind, check, id string) Outcome {
	return Outcome{ID: id, Check: check, Kind: kind, Verdict: cmp.Or(f.verdict, Passed), Detail: f.detail, Advisory: kind == Path}
}

// ordinals numbers the expectations of one cause, from 1.
type ordinals map[string]int

func (o ordinals) next(prefix, name string) string {
	cause := prefix + ":" + name
	o[cause]++
	return fmt.Sprintf("%s#%d", cause, o[cause])
}

// Result is a case run's verdict. It holds no case text.
type Result struct {
	Verdict Verdict `json:"verdict"`
	// Check and Detail are of the first expectation that failed, or else of the
	// first that is unknown.
	Check  string `json:"check,omitzero"`
	Detail string `json:"detail,omitzero"`
	// AfterMiss names the first call that the recording could not answer. That may
	// be the cause of a failure, and a pass that follows it proves less.
	AfterMiss string `json:"afterMiss,omitzero"`
	// Unmet are the expectations that failed or are unknown, advisory ones too.
	Unmet []Outcome `json:"unmet,omitempty"`
}

func resultOf(outcomes []Outcome) Result {
	result := Result{Verdict: Passed}
	for _, outcome := range outcomes {
		if outcome.Verdict == Passed {
			continue
		}
		result.Unmet = append(result.Unmet, outcome)
		if !outcome.Advisory && result.Verdict != Failed && result.Verdict != outcome.Verdict {
			result.Verdict, result.Check, result.Detail = outcome.Verdict, outcome.Check, outcome.Detail
		}
	}
	return result
}

// Cause is that of the expectation behind the verdict, or "" for a pass. A result of
// grader 1 has only its check.
func (r Result) Cause() string {
	if outcome, found := r.Deciding(); found {
		return outcome.Cause()
	}
	return r.Check
}

// Deciding is the expectation behind the verdict. A pass has none, nor a result of grader 1.
func (r Result) Deciding() (Outcome, bool) {
	at := slices.IndexFunc(r.Unmet, func(o Outcome) bool { return !o.Advisory && o.Verdict == r.Verdict })
	if at < 0 {
		return Outcome{}, false
	}
	return r.Unmet[at], true
}

// Of gives the outcome of one of the case's expectations. It reports false if the case
// run could not be asked: it was not graded, or had no answer to compare.
func (r Result) Of(id string) (Outcome, bool) {
	isAsked := r.Verdict == Passed || r.Unmet != nil
	for _, outcome := range r.Unmet {
		switch {
		case outcome.ID == id:
			return outcome, true
		case isUngraded(outcome.ID), outcome.ID == "answer" && strings.HasPrefix(id, "answer:"):
			isAsked = false
		}
	}
	return Outcome{ID: id, Verdict: Passed}, isAsked && !isUngraded(id)
}

func isUngraded(id string) bool { return id == "evidence" || id == "provider" }

// Outcomes gives an expectation's in each repeat. One that was not asked has no verdict.
func (c *CaseSummary) Outcomes(id string) []Outcome {
	outcomes := make([]Outcome, len(c.Runs))
	for i, run := range c.Runs {
		if outcome, isAsked := run.Of(id); isAsked && c.Had(id) {
			outcomes[i] = outcome
		}
	}
	return outcomes
}

// Had reports whether the case had an expectation. Those against a mishap, such as
// no_new_write, are listed only where they broke, and grader 1 listed none.
func (c *CaseSummary) Had(id string) bool {
	return len(c.Expectations) == 0 || strings.HasPrefix(id, "no_") || id == "model_call" || slices.Contains(c.Expectations, id)
}
