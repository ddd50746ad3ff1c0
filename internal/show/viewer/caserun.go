package viewer

import (
	"errors"
	"maps"
	"net/http"
	"slices"
	"strconv"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/grade"
	"github.com/benchcol/benchcol/internal/world"
)

type caseView struct {
	caseLine
	// Repeat is the case run that the page shows.
	Repeat grade.RunSummary
	// IsFresh marks a case run that only confirms another run's failure.
	IsFresh    bool
	Acceptance *benchmark.Acceptance
	// Today is the result by the checks as they are now, if that is another.
	Today *grade.Result

	// NoRecording says why there is nothing to compare with, if there is not.
	NoRecording  string
	Conversation conversation
	Calls        paged[callRow]
	// FirstDifference is the address of that row, if there is one.
	FirstDifference        string
	RecordedAnswer, Answer text
	Error                  text
	Ledger, EndState       state
	Unmet                  paged[grade.Outcome]
	Opinions               []opinion
	Spans                  waterfall

	Rerun string
	// Offer is nil if the repeat passed.
	Offer *offer
}

// opinion is what one of the user's functions or judges said.
type opinion struct {
	grade.Outcome
	Reason text
}

type callRow struct {
	Recorded, Actual *call
	Difference       difference
	IsFirst          bool
}

type call struct {
	Tool, Tier, Why string
	Args            excerpt
	Outcome         text
}

// state is entities, or else their Raw text if they are many or were redacted.
type state struct {
	Entities []entity
	Raw      text
}

func (s state) IsEmpty() bool { return len(s.Entities)+len(s.Raw.Lines) == 0 }

type entity struct {
	Type   string
	ID     text
	Fields []attribute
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
	if v.checksMoved(run) {
		if today := run.grader.Grade(stored); today.Verdict != view.Repeat.Verdict {
			view.Today = &today
		}
	}
	traces := *stored.Traces
	actual := grade.ReadTranscript(traces)
	recording, err := v.recordings()(ctx, view.ID)
	if err != nil {
		// The spans are worth reading without it, and a project may only lack its secret.
		if v.Project == nil && !errors.Is(err, store.ErrNotFound) {
			return page{}, err
		}
		view.NoRecording, recording = err.Error(), &benchmark.Sealed{Recording: &benchmark.Recording{Messages: []byte("[]")}}
	}

	spans := nest(traces)
	m := newMarker(append(surrogatesOn(spans), recording.Redaction.Surrogates...))
	if view.Conversation, err = m.conversation(recording); err != nil {
		return page{}, err
	}
	view.showCalls(r, m, align(grade.RecordedCalls(recording.Recording, actual.Calls), actual.Calls))
	view.RecordedAnswer, view.Answer, view.Error = m.value(recording.Answer()), m.value(actual.Answer), m.prose(actual.Error, valueLimit)
	view.Ledger, view.EndState = m.state(actual.Ledger), m.state(actual.EndState)
	view.Unmet = pageOf(r, "unmet", view.Repeat.Unmet)
	for _, said := range run.grader.Opinions(stored) {
		view.Opinions = append(view.Opinions, opinion{said.Outcome, m.prose(said.Reason, valueLimit)})
	}
	view.Spans = m.waterfall(spans, pageOf(r, "spans", spans))
	view.Rerun = v.command("run", "--case", view.ID)
	if view.Offer, err = v.offerCase(r, run, view.caseLine, view.Repeat); err != nil {
		return page{}, err
	}
	return page{
		template: "case", Title: "Case " + view.ID, Section: sectionRuns, Trail: placeOf(r).trail(), Data: view,
	}, nil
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

func (view *caseView) showCalls(r *http.Request, m *marker, pairs []callPair) {
	first := firstDifference(pairs)
	// Without one side, every call would pass for a difference.
	hasBothSides := view.NoRecording == "" && view.Repeat.Check != "evidence"
	shown := pageOf(r, "calls", pairs)
	view.Calls.Pager = shown.Pager
	for i, pair := range shown.Rows {
		row := callRow{Recorded: m.call(pair.recorded), Actual: m.call(pair.actual)}
		if hasBothSides {
			row.Difference, row.IsFirst = pair.difference(), shown.Pager.First-1+i == first
		}
		if row.Difference == otherArguments || row.Difference == nearlySame {
			args := m.sides("", pair.recorded.Args, "", pair.actual.Args)
			row.Recorded.Args, row.Actual.Args = args.Before, args.After
		}
		view.Calls.Rows = append(view.Calls.Rows, row)
	}
	if hasBothSides && first >= 0 {
		view.FirstDifference = "#first-difference"
		if first+1 < shown.Pager.First || first >= shown.Pager.Last {
			view.FirstDifference = "?repeat=" + strconv.Itoa(view.Repeat.Repeat) + "&calls=" + strconv.Itoa(first/rowsPerPage+1) + view.FirstDifference
		}
	}
}

func (m *marker) call(from *grade.Call) *call {
	if from == nil {
		return nil
	}
	return &call{Tool: from.Tool, Tier: from.Tier, Why: from.Why, Args: m.unchanged(from.Args), Outcome: m.value(from.Outcome)}
}

func (m *marker) state(encoded string) (s state) {
	parsed, _ := jsonvalue.Parse([]byte(encoded)) // what is not JSON is no list either
	items, isList := parsed.([]any)
	for _, item := range items {
		from, ok := world.StateFrom(item)
		if isList = isList && ok && len(items) <= rowsPerPage; !isList {
			break
		}
		shown := entity{Type: from.Type, ID: m.prose(from.ID, previewLimit)}
		for _, name := range slices.Sorted(maps.Keys(from.Fields)) {
			shown.Fields = append(shown.Fields, attribute{name, m.prose(string(jsonvalue.Encode(from.Fields[name])), attributeLimit)})
		}
		s.Entities = append(s.Entities, shown)
	}
	if !isList {
		return state{Raw: m.value(encoded)}
	}
	return s
}
