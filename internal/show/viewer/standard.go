package viewer

import (
	"context"
	"errors"
	"slices"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// maxSearchedRepeats bounds the search of one run for the text of an accepted change.
const maxSearchedRepeats = 20

// standard is what a case run was held to when it got its verdict: the recording, or an accepted change.
type standard struct {
	grade.Account
	grader *grade.Grader
	// Acceptance is nil for the recording. IsLost marks one that the checks file no longer has.
	Acceptance *benchmark.Acceptance
	IsLost     bool

	// The checks file has only digests. These have the text, as far as some case run shows it.
	calls  map[*benchmark.Expectation]grade.Call
	answer *string
}

func (v *viewer) standardOf(ctx context.Context, run *gradedRun, view *caseView, stored grade.CaseRun) (*standard, error) {
	s := &standard{grader: run.grader, Acceptance: view.Acceptance}
	stands, err := v.acceptanceStands(ctx, run, view, stored)
	if !stands {
		s.grader, s.Acceptance, s.IsLost = run.grader.AsRecorded(view.ID), nil, view.Accepted
	}
	s.Account = s.grader.Explain(stored)
	return s, err
}

// acceptanceStands reports whether today's acceptance is the one that the run was graded on.
func (v *viewer) acceptanceStands(ctx context.Context, run *gradedRun, view *caseView, stored grade.CaseRun) (bool, error) {
	switch {
	case !view.Accepted || view.Acceptance == nil:
		return false, nil
	case !v.checksMoved(run):
		return true, nil
	}
	source, err := v.db.Run(ctx, view.Acceptance.Run)
	switch {
	case errors.Is(err, store.ErrNotFound):
	case err != nil:
		return false, err
	case !source.StartedAt.Before(run.StartedAt):
		return false, nil
	}
	effects := func(result grade.Result) (details []string) {
		for _, outcome := range result.Unmet {
			if outcome.Kind == grade.Effect {
				details = append(details, outcome.Check)
			}
		}
		return details
	}
	return slices.Equal(effects(run.grader.Grade(stored)), effects(view.Repeat.Result)), nil
}

// acceptedSubjects are those that the recording has no step for.
func (s *standard) acceptedSubjects() []grade.Subject {
	if s.Acceptance == nil || s.Acceptance.Expect == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.Subjects), func(each grade.Subject) bool { return each.Expected == nil || each.Expected.Step != nil })
}

// findAccepted looks for the accepted calls and answer in the case's runs. Any that
// has the same digest will do, which helps where the accepted one was made elsewhere or pruned.
func (v *viewer) findAccepted(ctx context.Context, s *standard, caseID string, runIDs []string) error {
	s.calls = map[*benchmark.Expectation]grade.Call{}
	wanted, said := s.acceptedSubjects(), s.Acceptance.Expect.Said
	for _, runID := range runIDs {
		for repeat := 0; repeat < maxSearchedRepeats && (len(wanted) > 0 || said != nil); repeat++ {
			id := benchspan.CaseRun{RunID: runID, CaseID: caseID, Repeat: repeat}
			stored, err := grade.LoadCaseRun(ctx, v.db, id, benchmark.Case{ID: caseID})
			if err != nil {
				return err
			}
			if len(stored.Facts) == 0 {
				break
			}
			shown := grade.ReadTranscript(*stored.Traces)
			if said != nil && stored.Gave(said) {
				s.answer, said = &shown.Answer, nil
			}
			made := slices.Concat(shown.Calls, shown.Pauses)
			wanted = slices.DeleteFunc(wanted, func(each grade.Subject) bool {
				span, found := stored.Made(*each.Expected)
				at := slices.IndexFunc(made, func(call grade.Call) bool { return found && call.Span == span })
				if at >= 0 {
					s.calls[each.Expected] = grade.Call{Tool: made[at].Tool, Args: made[at].Args}
				}
				return at >= 0
			})
		}
	}
	return nil
}
