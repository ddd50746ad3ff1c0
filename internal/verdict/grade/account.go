package grade

import (
	"maps"
	"reflect"
	"slices"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
)

// Account is how a case run was graded, for one who would see the calls behind its
// verdict. It holds no case text.
type Account struct {
	Outcomes []Outcome
	Subjects []Subject
	// Superseded has the recording's steps that an accepted change no longer expects.
	Superseded map[int]bool
	// Route is the expected one, if agents hand off. Taken is nil if no span shows it.
	Route, Taken *benchmark.Route
}

// Subject is a call or a pause that an expectation is about. One may have several.
type Subject struct {
	ID string
	// Expected is nil for a call that should not have been made.
	Expected *benchmark.Expectation
	// Span is that of the call that was made, if one was. Met says that it is the expected one.
	Span pcommon.SpanID
	Met  bool
	// Tool is set in place of the others if every call to a tool is meant.
	Tool string
}

// Explain grades a case run, and says what each expectation was decided on.
func (g *Grader) Explain(run CaseRun) Account {
	var account Account
	e, flaw := run.evidence()
	if e == nil {
		_, account.Outcomes = ungraded("evidence", flaw)
		return account
	}
	e.subjects = &account.Subjects
	_, account.Outcomes = g.gradeEvidence(e, run.Case)
	account.Superseded = stepsOf(e.recorded)
	kept := stepsOf(e.checks)
	maps.DeleteFunc(account.Superseded, func(step int, _ bool) bool { return kept[step] })
	if account.Route = e.checks.Route; account.Route != nil {
		if taken, isShown := e.routeTaken(); isShown {
			account.Taken = &taken
		}
	}
	return account
}

func stepsOf(checks benchmark.Checks) map[int]bool {
	steps := map[int]bool{}
	for _, expected := range slices.Concat(checks.Writes, checks.Refused, checks.Pauses) {
		if expected.Step != nil {
			steps[*expected.Step] = true
		}
	}
	return steps
}

// concerns notes a subject, if the case run is being explained.
func (e *evidence) concerns(subject Subject) {
	if e.subjects != nil {
		*e.subjects = append(*e.subjects, subject)
	}
}

func (e *evidence) concernsPair(id string, p callPair) {
	if e.subjects != nil && (p.likeness != absent || !p.Optional || p.Step != nil) {
		e.concerns(Subject{ID: id, Expected: new(p.Expectation), Span: p.call.SpanID, Met: p.likeness == same})
	}
}

// concernsExtra notes calls that were not expected, each under the id that prefix and its tool make.
func (e *evidence) concernsExtra(prefix string, calls []benchspan.Facts) {
	for i := 0; e.subjects != nil && i < len(calls); i++ {
		e.concerns(Subject{ID: prefix + toolOrQuestion(calls[i]), Span: calls[i].SpanID})
	}
}

// AsRecorded is the grader as it was before a change to one case was accepted.
func (g *Grader) AsRecorded(caseID string) *Grader {
	before, file := *g, *g.file
	file.Cases = map[string]benchmark.CaseNotes{caseID: {Label: g.file.Cases[caseID].Label}}
	before.file = &file
	return &before
}

// Made finds a call or a pause that meets what was accepted. The checks file has only its digest.
func (r CaseRun) Made(accepted benchmark.Expectation) (span pcommon.SpanID, found bool) {
	for _, fact := range r.Facts {
		for _, key := range []string{benchspan.WriteDigest, benchspan.RefusalDigest, benchspan.PauseDigest} {
			if fact.Str(key) != "" && slices.Contains(identities(fact, key), identity(accepted)) {
				return fact.SpanID, true
			}
		}
	}
	return span, false
}

// Gave reports whether the case run's answer is the one that was accepted.
func (r CaseRun) Gave(accepted *benchmark.Said) bool {
	e, _ := r.evidence()
	if e == nil {
		return false
	}
	given, _ := e.said(benchspan.AnswerDigests)
	if given != nil {
		given.Stated = accepted.Stated
	}
	return reflect.DeepEqual(given, accepted)
}
