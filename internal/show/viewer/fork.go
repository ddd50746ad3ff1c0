package viewer

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/format/suite"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

type forkView struct {
	*suite.Fork
	resultView
	Link     recordingLink
	Branches []branchView
	// RecordedAnswer is nil if the recording is gone.
	RecordedAnswer *excerpt
	Rerun          *suiteCommand
}

type branchView struct {
	suite.Branch
	Number int
	Replay *replayRow
	// CaseURL is empty, and there is no Answer, if the branch's spans were pruned or erased.
	CaseURL string
	Answer  excerpt
}

// forkView takes the answers from the branches' spans, since a stored fork has none.
func (v *viewer) forkView(ctx context.Context, fork *suite.Fork, shared resultView, links *replayLinks) (*forkView, error) {
	view := &forkView{Fork: fork, resultView: shared, Link: links.recording(fork.Recording)}
	m, recorded := view.Link.marker(), ""
	if view.Link.URL != "" {
		recorded = view.Link.heir.Answer()
		view.RecordedAnswer = new(m.sides("", recorded, "", recorded).Before)
	}
	if view.Link.heir != nil {
		view.Rerun = v.suiteCommand(fork.RunArgs()...)
	}
	for i, branch := range fork.Branches {
		shown := branchView{Branch: branch, Number: i + 1, Replay: links.row(&branch.Case)}
		spans, err := v.db.Telemetry(ctx, benchspan.CaseRun{RunID: branch.RunID, CaseID: fork.Recording})
		if err != nil {
			return nil, err
		}
		if spans.Traces.SpanCount() > 0 {
			shown.CaseURL, shown.Answer = casePath(branch.RunID, fork.Recording), m.sides("", recorded, "", grade.ReadTranscript(spans.Traces).Answer).After
		}
		view.Branches = append(view.Branches, shown)
	}
	return view, nil
}

// forkTrail leads back to the list of forks, and to the recording.
func forkTrail(recording recordingLink) []link {
	trail := []link{suitesLink, {"Forks", suitesLink.URL + "#forks"}}
	if recording.URL != "" {
		trail = append(trail, link{recording.ID, recording.URL})
	}
	return trail
}

// underFork puts the pages of a fork's branch, which is a run too, under their fork.
func (v *viewer) underFork(build func(*http.Request) (page, error)) func(*http.Request) (page, error) {
	return func(r *http.Request) (page, error) {
		p, err := build(r)
		run := r.PathValue("run")
		if err != nil || !strings.HasPrefix(run, string(suite.KindFork)+"_") {
			return p, err
		}
		id := run[:strings.LastIndex(run, "_")]
		if _, err = v.db.SuiteResult(r.Context(), id); errors.Is(err, store.ErrNotFound) {
			return p, nil
		}
		p.Section, p.Trail = sectionSuites, []link{suitesLink, {id, resultPath(id)}}
		return p, err
	}
}
