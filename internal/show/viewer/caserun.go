package viewer

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strconv"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

type caseView struct {
	caseLine
	// Repeat is the case run that the page shows.
	Repeat  grade.RunSummary
	Repeats repeats
	// IsFresh marks a case run that only confirms another run's failure.
	IsFresh bool
	// Acceptance is today's, and AcceptedURL leads to the case run that it took, if the store has that.
	Acceptance  *benchmark.Acceptance
	AcceptedURL string
	// Today is the result by the checks as they are now, if that is another.
	Today    *grade.Result
	Standard *standard
	Blame    *blame

	// NoRecording says why there is nothing to compare with, if there is not.
	NoRecording      string
	Conversation     conversation
	Route            remarks
	Approvals, Calls paged[callRow]
	Answers          answers
	Opinions         []opinion
	State            remarks
	Ledger, EndState state
	Held             expectations
	Spans            waterfall

	Rerun string
	// Offer is nil if the repeat passed.
	Offer *offer
}

// opinion is what one of the user's functions or judges said.
type opinion struct {
	grade.Outcome
	remarks
	// Gist is the start of the reason.
	Reason, Gist text
}

func (v *viewer) casePage(r *http.Request) (page, error) {
	ctx := r.Context()
	run, err := v.gradeRun(ctx, r.PathValue("run"), "")
	if err != nil {
		return page{}, err
	}
	view, err := findCaseRun(run, r.PathValue("case"), r.URL.Query().Get("repeat"))
	if err != nil {
		return page{}, err
	}
	stored, err := grade.LoadCaseRun(ctx, v.db, benchspan.CaseRun{RunID: run.ID, CaseID: view.ID, Repeat: view.Repeat.Repeat}, view.Case)
	if err != nil {
		return page{}, err
	}
	past, err := v.historyOf(r, run, view.ID)
	if err != nil {
		return page{}, err
	}
	if err := v.explain(ctx, view, run, stored, past); err != nil {
		return page{}, err
	}
	recording, err := v.recordings()(ctx, view.ID)
	if err != nil {
		// The spans are worth reading without it, and a project may only lack its secret.
		if v.Project == nil && !errors.Is(err, store.ErrNotFound) {
			return page{}, err
		}
		view.NoRecording, recording = err.Error(), &benchmark.Sealed{Recording: &benchmark.Recording{Messages: []byte("[]")}}
	}

	spans := nest(*stored.Traces)
	m := newMarker(append(surrogatesOn(spans), recording.Redaction.Surrogates...))
	if view.Conversation, err = m.conversation(recording); err != nil {
		return page{}, err
	}
	view.showTurn(r, m, recording.Recording, stored)
	view.Held, view.Repeats = view.expectations(r, past), repeatsOf(r, view.caseLine)
	view.Spans = m.waterfall(spans, pageOf(r, "spans", spans))
	if view.Rerun = v.command("run", "--case", view.ID); v.Project == nil {
		view.Rerun = run.result.Command("run", "--case", view.ID)
	}
	if view.Offer, err = v.offerCase(r, run, view.caseLine, view.Repeat); err != nil {
		return page{}, err
	}
	return page{template: "case", Title: "Case " + view.ID, Section: sectionRuns, Trail: placeOf(r).trail(), Data: view}, nil
}

func findCaseRun(run *gradedRun, caseID, repeat string) (*caseView, error) {
	at := slices.IndexFunc(run.cases, func(c caseLine) bool { return c.ID == caseID && c.RunID == run.ID })
	if at < 0 {
		return nil, refuse(http.StatusNotFound, "Run %s has no case %s.", run.ID, caseID)
	}
	line := run.cases[at]
	view := &caseView{
		caseLine: line, Repeat: line.Shown, IsFresh: run.Purpose == store.ConfirmationRun, Acceptance: run.grader.File().Cases[caseID].Accepted,
	}
	if repeat == "" {
		return view, nil
	}
	if at = slices.IndexFunc(line.Runs, func(r grade.RunSummary) bool { return strconv.Itoa(r.Repeat) == repeat }); at < 0 {
		return nil, refuse(http.StatusNotFound, "Case %s has no repeat %s in this run.", caseID, repeat)
	}
	view.Repeat = line.Runs[at]
	return view, nil
}

// explain finds what the case run was held to, and what decided.
func (v *viewer) explain(ctx context.Context, view *caseView, run *gradedRun, stored grade.CaseRun, past history) (err error) {
	if v.checksMoved(run) {
		if today := run.grader.Grade(stored); today.Verdict != view.Repeat.Verdict {
			view.Today = &today
		}
	}
	view.Blame = &blame{unmet: view.Repeat.Unmet}
	// A failure that has since been accepted needs no one's eye.
	if deciding, found := view.Repeat.Deciding(); found && cmp.Or(view.Today, &view.Repeat.Result).Verdict != grade.Passed {
		view.Blame.deciding, view.Blame.Tone = deciding.ID, tone(deciding.Verdict)
	}
	if view.Standard, err = v.standardOf(ctx, run, view, stored); err != nil || view.Acceptance == nil {
		return err
	}
	if view.Acceptance.Run != run.ID {
		if view.AcceptedURL, err = v.caseLink(ctx, view.Acceptance.Run, view.ID); err != nil {
			return err
		}
	}
	if view.Standard.Acceptance == nil || view.Acceptance.Expect == nil {
		return nil
	}
	return v.findAccepted(ctx, view.Standard, view.ID, append([]string{view.Acceptance.Run, run.ID}, past.runIDs()...))
}

// showTurn goes through the parts in the page's order, so that the first frame is the anchor.
func (view *caseView) showTurn(r *http.Request, m *marker, recording *benchmark.Recording, stored grade.CaseRun) {
	s, actual := view.Standard, grade.ReadTranscript(*stored.Traces)
	view.Route = view.Blame.onCheck("route")

	bySpan := slices.DeleteFunc(slices.Clone(s.Subjects), func(each grade.Subject) bool { return each.Tool != "" })
	view.Approvals = view.rows(r, m, "approvals", s.pausePairs(recording, actual), bySpan)
	view.Calls = view.rows(r, m, "calls", s.callPairs(recording, actual), s.Subjects)

	view.Answers = m.answers(s, recording.Answer(), actual.Answer)
	view.Answers.Error = m.prose(actual.Error, valueLimit)
	view.Answers.remarks = view.Blame.on(func(o grade.Outcome) bool { return o.Kind == grade.Answer || o.ID == grade.NoError })
	for _, said := range s.grader.Opinions(stored) {
		unmet := view.Blame.on(func(o grade.Outcome) bool { return o.ID == said.ID })
		view.Opinions = append(view.Opinions, opinion{said.Outcome, unmet, m.prose(said.Reason, valueLimit), m.prose(said.Reason, 2*previewLimit)})
	}
	view.State, view.Ledger, view.EndState = view.Blame.onCheck("end_state"), m.state(actual.Ledger), m.state(actual.EndState)
}
