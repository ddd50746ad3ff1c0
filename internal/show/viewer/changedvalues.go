package viewer

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/benchcol/benchcol/internal/base/diff"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

const shownValues = 4

// changedValues is a case's page in a few lines: what its failing calls or its answer now hold.
type changedValues struct {
	First []changedValue
	More  int
}

type changedValue struct{ Where, Old, New text }

func (v *viewer) changedValues(ctx context.Context, grader *grade.Grader, c *offered) (values changedValues, _ error) {
	recording, unreadable := v.recordings()(ctx, c.ID) // the case's own page says why
	stored, err := grade.LoadCaseRun(ctx, v.db, benchspan.CaseRun{RunID: c.RunID, CaseID: c.ID, Repeat: c.Proposal.Repeat}, c.Case)
	if err != nil || unreadable != nil {
		return values, err
	}
	s := &standard{Account: grader.Explain(stored), grader: grader, Acceptance: c.Acceptance}
	if c.Acceptance != nil && c.Acceptance.Expect != nil {
		if err := v.findAccepted(ctx, s, c.ID, []string{c.Acceptance.Run}); err != nil {
			return values, err
		}
	}
	m := newMarker(append(surrogatesOn(nest(*stored.Traces)), recording.Redaction.Surrogates...))
	actual, failing := grade.ReadTranscript(*stored.Traces), s.failingSpans()
	for _, pair := range slices.Concat(s.pausePairs(recording.Recording, actual), s.callPairs(recording.Recording, actual)) {
		switch {
		case pair.actual == nil || !failing[pair.actual.Span]:
		case pair.difference() == otherArguments && !pair.expected.isDigest:
			values.addDiff(m, pair.actual.Tool, pair.expected.Args, pair.actual.Args)
		default:
			values.add(m, cmp.Or(pair.actual.Tool, "a question"), "", pair.actual.Args)
		}
	}
	if deciding, _ := c.Proposal.Result.Deciding(); deciding.Kind == grade.Answer {
		expected, given := s.answers(recording.Answer(), actual.Answer)
		values.addAnswer(m, expected, given)
	}
	return values, nil
}

func (values *changedValues) add(m *marker, where, old, now string) {
	if len(values.First) == shownValues {
		values.More++
		return
	}
	values.First = append(values.First, changedValue{m.prose(where, previewLimit), m.prose(old, previewLimit), m.prose(now, previewLimit)})
}

func (values *changedValues) addDiff(m *marker, whole, before, after string) {
	changes, more := diff.Compare(before, after, m.surrogates).Changes()
	for _, change := range changes {
		values.add(m, cmp.Or(change.Path, whole), change.Old, change.New)
	}
	values.More += more
}

// addAnswer gives the fields or the figures that differ, or else how each answer starts.
func (values *changedValues) addAnswer(m *marker, expected, given string) {
	figures := func(text, other string) string {
		var spelled []string
		for _, place := range unsharedFigures(text, other) {
			spelled = append(spelled, place.Of(text))
		}
		return strings.Join(spelled, ", ")
	}
	if isStructured(expected) && isStructured(given) {
		values.addDiff(m, "answer", expected, given)
	} else if now := figures(given, expected); now != "" {
		values.add(m, "answer", figures(expected, given), now)
	} else {
		values.add(m, "answer", expected, given)
	}
}

// failingSpans has the calls and pauses that broke an expectation which blocks.
func (s *standard) failingSpans() map[pcommon.SpanID]bool {
	broken, spans := map[string]bool{}, map[pcommon.SpanID]bool{}
	for _, outcome := range s.Outcomes {
		broken[outcome.ID] = outcome.Verdict == grade.Failed && !outcome.Advisory
	}
	for _, subject := range s.Subjects {
		spans[subject.Span] = spans[subject.Span] || broken[subject.ID]
	}
	return spans
}
