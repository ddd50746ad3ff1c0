package viewer

import (
	"cmp"
	"fmt"
	"net/http"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

type recordingView struct {
	*benchmark.Sealed
	Conversation conversation
	Steps        paged[step]
}

type step struct {
	Index int
	Kind  benchmark.StepKind
	// Name is the model, the tool or the value.
	Name                 string
	Response             message
	System, Args, Result text
}

func (v *viewer) recordingPage(r *http.Request) (page, error) {
	recording, err := v.recordings()(r.Context(), r.PathValue("recording"))
	if err != nil {
		return page{}, err
	}
	m, steps := newMarker(recording.Redaction.Surrogates), pageOf(r, "steps", recording.AllSteps())
	view := &recordingView{Sealed: recording, Steps: paged[step]{Pager: steps.Pager}}
	for _, s := range steps.Rows {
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
		view.Steps.Rows = append(view.Steps.Rows, shown)
	}
	view.Conversation, err = m.conversation(recording)
	return page{template: "recording", Title: "Recording " + recording.ID, Data: view}, err
}
