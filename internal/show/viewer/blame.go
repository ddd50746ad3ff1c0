package viewer

import (
	"slices"
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/benchcol/benchcol/internal/telemetry/observe"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// decidedAnchor is the id of the first element that is framed.
const decidedAnchor = "decided"

// remarks heads a part of the page with the expectations that it did not meet.
type remarks struct {
	Unmet []grade.Outcome
	// Frame is the tone of one that decided the verdict, and IsAnchor marks the first such.
	Frame    string
	IsAnchor bool
}

// blame hands the expectations that a case run did not meet to the parts of the page.
type blame struct {
	unmet    []grade.Outcome
	deciding string
	// Tone is empty if nothing is to be framed.
	Tone string
	// Link leads to the first frame, once there is one.
	Link string
}

func (b *blame) on(concerns func(grade.Outcome) bool) (r remarks) {
	for _, outcome := range b.unmet {
		if !concerns(outcome) {
			continue
		}
		if last := len(r.Unmet) - 1; last < 0 || r.Unmet[last].Cause() != outcome.Cause() || r.Unmet[last].Detail != outcome.Detail {
			r.Unmet = append(r.Unmet, outcome)
		}
		if outcome.ID == b.deciding && b.Tone != "" {
			if r.Frame, r.IsAnchor = b.Tone, b.Link == ""; r.IsAnchor {
				b.Link = "#" + decidedAnchor
			}
		}
	}
	return r
}

func (b *blame) onCheck(check string) remarks {
	return b.on(func(outcome grade.Outcome) bool { return outcome.Check == check && outcome.Kind != grade.Own })
}

// concerning lists, for each pair, the ids of the expectations that are about it.
func concerning(pairs []callPair, subjects []grade.Subject, c *grade.CaseSummary) [][]string {
	bySpan, byTool, called := map[pcommon.SpanID][]string{}, map[string][]string{}, map[string]bool{}
	for _, subject := range subjects {
		id := subject.ID
		switch {
		case subject.Tool != "":
			byTool[strings.ToLower(subject.Tool)] = append(byTool[strings.ToLower(subject.Tool)], id)
			continue
		case subject.Span.IsEmpty():
			continue
		case strings.HasPrefix(id, "no_new_") && !slices.Contains(c.Expectations, id): // a summary withholds a name that the model made up
			id = id[:strings.Index(id, ":")+1] + observe.UnknownTool
		}
		bySpan[subject.Span] = append(bySpan[subject.Span], id)
	}
	for _, pair := range pairs {
		if pair.actual != nil {
			called[pair.actual.Tool] = true
		}
	}
	ids := make([][]string, len(pairs))
	for i, pair := range pairs {
		if pair.actual != nil {
			ids[i] = slices.Concat(bySpan[pair.actual.Span], byTool[strings.ToLower(pair.actual.Tool)])
		}
		if pair.expected == nil {
			continue
		}
		for _, subject := range pair.expected.subjects {
			ids[i] = append(ids[i], subject.ID)
		}
		if !called[pair.expected.Tool] {
			ids[i] = append(ids[i], byTool[strings.ToLower(pair.expected.Tool)]...)
		}
	}
	return ids
}
