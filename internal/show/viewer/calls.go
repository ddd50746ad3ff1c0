package viewer

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/verdict/grade"
	"github.com/benchcol/benchcol/internal/world"
)

type callRow struct {
	remarks
	Expected, Actual *call
	Difference       difference
	Paths            sides
	// IsAlike marks a failure for arguments that look the same.
	IsAlike bool
	// IsAccepted says that the left side is not the recording's, even if it is empty.
	IsAccepted bool
}

type call struct {
	Tool, Tier, Why string
	Args            excerpt
	Outcome         text
	// Decision is the person's, for a recorded pause.
	Decision string
	// IsAccepted marks an expected call that is not the recording's, and IsDigest one whose arguments are not known.
	IsAccepted, IsDigest bool
}

// expectedCall is a recorded or an accepted one.
type expectedCall struct {
	grade.Call
	decision             string
	isAccepted, isDigest bool
	// subjects are the grader's.
	subjects []grade.Subject
}

func recordedCalls(recording *benchmark.Recording, made []grade.Call) (calls []expectedCall) {
	withheld := benchmark.Withheld(benchmark.PausesIn(recording.AllSteps()))
	for _, each := range grade.RecordedCalls(recording, made) {
		if calls = append(calls, expectedCall{Call: each}); withheld[*each.Step] {
			calls[len(calls)-1].decision = "not approved, so never made"
		}
	}
	return calls
}

// recordedPauses leaves out those inside a sub-agent that was held whole, of which nothing is expected.
func recordedPauses(recording *benchmark.Recording, s *standard) (pauses []expectedCall) {
	expected := map[int]bool{}
	for _, subject := range s.Subjects {
		if subject.Expected != nil && subject.Expected.Step != nil {
			expected[*subject.Expected.Step] = true
		}
	}
	for _, pause := range benchmark.PausesIn(recording.AllSteps()) {
		decision := "undecided"
		if pause.Approved() {
			decision = "approved"
		} else if pause.Decision != nil {
			decision = "denied"
		}
		for _, ask := range pause.Asks {
			if ask.Within == benchmark.TopLevel || expected[ask.Index] {
				pauses = append(pauses, expectedCall{Call: grade.Call{Tool: ask.Tool, Args: string(ask.Args), Step: &ask.Index}, decision: decision})
			}
		}
	}
	return pauses
}

// withoutHandOffs leaves out the calls that only hand off, which the route shows.
func withoutHandOffs(made []grade.Call, recording *benchmark.Recording) []grade.Call {
	handsOff := map[string]bool{}
	for _, step := range recording.AllSteps() {
		handsOff[step.Tool] = handsOff[step.Tool] || step.To != ""
	}
	return slices.DeleteFunc(slices.Clone(made), func(call grade.Call) bool { return handsOff[call.Tool] && call.Tier == string(world.Live) })
}

func isOfPause(subject grade.Subject) bool { return strings.HasPrefix(subject.ID, "approval:") }

func (s *standard) callPairs(recording *benchmark.Recording, actual grade.Transcript) []callPair {
	accepted := slices.DeleteFunc(s.acceptedSubjects(), isOfPause)
	return align(s.expect(recordedCalls(recording, actual.Calls), accepted), withoutHandOffs(actual.Calls, recording))
}

func (s *standard) pausePairs(recording *benchmark.Recording, actual grade.Transcript) []callPair {
	accepted := slices.DeleteFunc(s.acceptedSubjects(), func(each grade.Subject) bool { return !isOfPause(each) })
	return align(s.expect(recordedPauses(recording, s), accepted), actual.Pauses)
}

// expect puts the accepted calls in the place of the recorded ones that they supersede,
// and gives each its subjects.
func (s *standard) expect(recorded []expectedCall, accepted []grade.Subject) (expected []expectedCall) {
	byStep, byTool := map[int][]grade.Subject{}, map[string][]grade.Subject{}
	for _, subject := range s.Subjects {
		if subject.Expected != nil && subject.Expected.Step != nil {
			byStep[*subject.Expected.Step] = append(byStep[*subject.Expected.Step], subject)
		}
	}
	for _, subject := range accepted {
		byTool[subject.Expected.Name] = append(byTool[subject.Expected.Name], subject)
	}
	addAccepted := func(tool string) {
		if due := byTool[tool]; len(due) > 0 {
			known, isKnown := s.calls[due[0].Expected]
			known.Tool, byTool[tool] = tool, due[1:]
			expected = append(expected, expectedCall{Call: known, isAccepted: true, isDigest: !isKnown, subjects: due[:1]})
		}
	}
	for _, each := range recorded {
		if each.subjects = byStep[*each.Step]; s.Superseded[*each.Step] {
			addAccepted(each.Tool)
		} else {
			expected = append(expected, each)
		}
	}
	for _, subject := range accepted {
		addAccepted(subject.Expected.Name)
	}
	return expected
}

// rows shows one page of calls or of pauses. A frame on another page gets a link there.
func (view *caseView) rows(r *http.Request, m *marker, parameter string, pairs []callPair, subjects []grade.Subject) paged[callRow] {
	ids, shown := concerning(pairs, subjects, view.CaseSummary), pageOf(r, parameter, pairs)
	rows := paged[callRow]{Pager: shown.Pager}
	for i, pair := range shown.Rows {
		row := callRow{remarks: view.Blame.on(func(outcome grade.Outcome) bool { return slices.Contains(ids[shown.Pager.First-1+i], outcome.ID) })}
		if pair.expected != nil && view.Standard.IsLost && slices.ContainsFunc(row.Unmet, func(o grade.Outcome) bool { return o.Kind == grade.Effect }) {
			pair.expected = &expectedCall{Call: grade.Call{Tool: pair.expected.Tool}, isAccepted: true, isDigest: true}
		}
		row.Expected, row.Actual = m.expectedCall(pair.expected), m.call(pair.actual)
		row.IsAccepted = view.Standard.Acceptance != nil && pair.expected == nil || pair.expected != nil && pair.expected.isAccepted
		// Without one side, every call would pass for a difference.
		if view.NoRecording == "" && view.Repeat.Check != "evidence" {
			row.Difference = pair.difference()
		}
		m.highlight(&row, pair)
		rows.Rows = append(rows.Rows, row)
	}
	at := slices.IndexFunc(ids, func(each []string) bool { return slices.Contains(each, view.Blame.deciding) })
	if at >= 0 && view.Blame.Tone != "" && view.Blame.Link == "" {
		query := r.URL.Query()
		query.Set(parameter, strconv.Itoa(at/rowsPerPage+1))
		view.Blame.Link = "?" + query.Encode() + "#" + decidedAnchor
	}
	return rows
}

func (m *marker) highlight(row *callRow, pair callPair) {
	if pair.expected == nil || pair.actual == nil || pair.expected.isDigest {
		return
	}
	if row.Difference == otherArguments || row.Difference == nearlySame {
		row.Paths = m.sides("", pair.expected.Args, "", pair.actual.Args)
		row.Expected.Args, row.Actual.Args = row.Paths.Before, row.Paths.After
		row.IsAlike = row.Difference == otherArguments && !row.Paths.Differs && len(row.Unmet) > 0
	}
}

func (m *marker) call(from *grade.Call) *call {
	if from == nil {
		return nil
	}
	return &call{Tool: from.Tool, Tier: from.Tier, Why: from.Why, Args: m.unchanged(from.Args), Outcome: m.value(from.Outcome)}
}

func (m *marker) expectedCall(from *expectedCall) *call {
	if from == nil {
		return nil
	}
	shown := m.call(&from.Call)
	shown.Decision, shown.IsAccepted, shown.IsDigest = from.decision, from.isAccepted, from.isDigest
	return shown
}
