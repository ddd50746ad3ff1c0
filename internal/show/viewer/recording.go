package viewer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/cases/record"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
)

type recordingView struct {
	*benchmark.Sealed
	Conversation conversation
	Steps        paged[step]
	Suspects     []record.Suspect
	MoreSuspects int

	// At is the list that the reader came from, and Turns that of the conversation.
	At, Turns                shelf
	Previous, Next, Standing string
	pinOffer
}

type step struct {
	Index int
	Kind  benchmark.StepKind
	// Name is the model, the tool or the value.
	Name                 string
	Response             message
	System, Args, Result text
}

// erasedView stands where a recording was.
type erasedView struct{ ID, Successor, URL string }

func (v *viewer) recordingPage(r *http.Request) (page, error) {
	ctx, id, at := r.Context(), r.PathValue("recording"), shelfOf(r)
	pinned, err := v.pinnedCases(ctx)
	if err != nil {
		return page{}, err
	}
	recording, from, err := v.findRecording(ctx, id, pinned)
	if errors.Is(err, store.ErrErased) {
		successors, err := v.db.Tombstones(ctx)
		return page{
			template: "erased", status: http.StatusNotFound, Title: "Erased", Section: sectionRecordings, Trail: at.trail(),
			Data: erasedView{id, successors[id], at.Recording(successors[id])},
		}, err
	}
	if err != nil {
		return page{}, err
	}
	view := &recordingView{Sealed: recording, At: at, Standing: pinned.standing(id), pinOffer: v.pinOffer(r, pinned)}
	view.CanPin = from == v.db && view.takes(id, pinned)
	if from != nil {
		if view.Previous, view.Next, err = from.Neighbours(ctx, id); err != nil {
			return page{}, err
		}
		view.Turns = at.Cleared().Only(store.Facet{Kind: store.ByConversation, Name: recording.Conversation})
		if from != v.db {
			view.Turns = view.Turns.Changed("in", inBundle)
		}
	}
	m := newMarker(recording.Redaction.Surrogates)
	if view.Conversation, err = m.conversation(recording); err != nil {
		return page{}, err
	}
	view.Steps = m.steps(r, recording)
	view.Suspects, _ = v.suspectsIn(ctx, oneTurn{recording}) // the page of what looks personal names a faulty policy
	view.MoreSuspects = max(0, len(view.Suspects)-rowsPerPage)
	view.Suspects = view.Suspects[:len(view.Suspects)-view.MoreSuspects]
	return page{template: "recording", Title: "Recording " + recording.ID, Section: sectionRecordings, Trail: at.trail(), Data: view}, nil
}

// findRecording also gives the library that has it, which is nil for an authored case.
func (v *viewer) findRecording(ctx context.Context, id string, pinned *pinnedCases) (*benchmark.Sealed, library, error) {
	recording, missing := v.db.Recording(ctx, id)
	if !errors.Is(missing, store.ErrNotFound) || errors.Is(missing, store.ErrErased) {
		return recording, v.db, missing
	}
	if pinned.bundled != nil {
		if recording, err := pinned.bundled.Recording(ctx, id); err == nil {
			return recording, pinned.bundled, nil
		}
	}
	recording, err := v.recordings()(ctx, id)
	switch {
	case err == nil:
		return recording, nil, nil
	case pinned.Fault != "":
		return nil, nil, refuse(http.StatusNotFound, "The store lacks this recording, and the lockfile that would lead to the bundle's cannot be read: %s.", pinned.Fault)
	case pinned.roles[id] != "":
		return nil, nil, refuse(http.StatusNotFound, "This case is pinned, and its recording is not at hand: %s.", cmp.Or(pinned.BundleFault, err.Error()))
	}
	return nil, nil, missing
}

// steps are paged by their numbers, as stepPath expects, though a sub-agent's stand under its call.
func (m *marker) steps(r *http.Request, recording *benchmark.Sealed) (steps paged[step]) {
	all := recording.AllSteps()
	steps.Pager = newPager(r, "steps", len(all), rowsPerPage)
	for _, s := range all {
		if s.Index < steps.Pager.First-1 || s.Index >= steps.Pager.Last {
			continue
		}
		shown := step{
			Index: s.Index, Kind: s.Kind, Name: cmp.Or(s.To, s.Tool, s.Name, s.Model),
			System: m.prose(s.System, valueLimit), Args: m.value(string(s.Args)), Result: m.value(cmp.Or(jsonvalue.Text(s.Result), s.Error, jsonvalue.Text(s.Value))),
		}
		switch {
		case s.Denied:
			shown.Name = "denied"
		case s.Within != benchmark.TopLevel:
			shown.Name += fmt.Sprintf(", in the sub-agent of step %d", s.Within)
		}
		if s.Response != nil {
			shown.Response = m.message(*s.Response)
		}
		steps.Rows = append(steps.Rows, shown)
	}
	return steps
}
