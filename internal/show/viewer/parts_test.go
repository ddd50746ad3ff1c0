package viewer

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// calls reads "a1 b2@0": a tool, its argument, and the step that answered it.
func calls(spec string) (list []grade.Call) {
	for word := range strings.FieldsSeq(spec) {
		call := grade.Call{Tool: word[:1], Args: word[1:2]}
		if len(word) > 2 {
			call.Step = new(int(word[3] - '0'))
		}
		list = append(list, call)
	}
	return list
}

func expectedCalls(spec string) (list []expectedCall) {
	for _, call := range calls(spec) {
		list = append(list, expectedCall{Call: call})
	}
	return list
}

func TestCallsLineUpWithTheRecording(t *testing.T) {
	for _, test := range []struct {
		actual string
		want   []difference
	}{
		{"a1@0 b1@1 c1@2", []difference{same, same, same}},
		{"c1@2 a1@0 b1@1", []difference{same, same, same}},
		{"a1 b1 c1", []difference{same, same, same}},
		{"a1@0 c1@2", []difference{same, notCalled, same}},
		{"a1@0 b2 c1@2", []difference{same, otherArguments, same}},
		{"a1@0 x1 c1@2", []difference{same, otherTool, same}},
		{"x1 a1@0 b1@1", []difference{notExpected, same, same, notCalled}},
		{"a1@0 b1@1 b1@1 c1@2", []difference{same, same, notExpected, same}},
		{"a2@0 b1@1 c1@2", []difference{nearlySame, same, same}},
		{"a2@0 b2 c1@2", []difference{nearlySame, otherArguments, same}},
		{"", []difference{notCalled, notCalled, notCalled}},
	} {
		pairs := align(expectedCalls("a1@0 b1@1 c1@2"), calls(test.actual))
		var got []difference
		for _, pair := range pairs {
			got = append(got, pair.difference())
		}
		assert.Equal(t, test.want, got, test.actual)
	}
}

func TestAligningLosesAndRepeatsNoCall(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func() string { return fmt.Sprintf(" %c%d", 'a'+random.IntN(3), random.IntN(2)) }
	for range 500 {
		var recordedSpec, actualSpec string
		for step := range random.IntN(6) {
			recordedSpec += fmt.Sprint(word(), "@", step)
		}
		for range random.IntN(6) {
			if actualSpec += word(); random.IntN(2) == 0 {
				actualSpec += fmt.Sprint("@", random.IntN(6))
			}
		}
		var recorded, actual []grade.Call
		for _, pair := range align(expectedCalls(recordedSpec), calls(actualSpec)) {
			if pair.expected != nil {
				recorded = append(recorded, pair.expected.Call)
			}
			if pair.actual != nil {
				actual = append(actual, *pair.actual)
			}
		}
		require.ElementsMatch(t, calls(recordedSpec), recorded)
		require.Equal(t, calls(actualSpec), actual)
	}
}

func TestSurrogatesAndRedactionsAreMarked(t *testing.T) {
	m := newMarker([]string{"Al", "Al Rowe", "1 Elm St\nLeeds", "田中", ""})
	for _, want := range []string{
		"Also ask {Al}, or {Al Rowe}", `"{1 Elm St\nLeeds}"`, `"Dear\n{Al}"`, "{田中}さん", "{[REDACTED:card]}{Al} [REDACTED",
	} {
		var got string
		for _, p := range m.prose(strings.NewReplacer("{", "", "}", "").Replace(want), valueLimit).Pieces {
			if p.Mark != "" {
				p.Text = "{" + p.Text + "}"
			}
			got += p.Text
		}
		assert.Equal(t, want, got)
	}
}

func TestValuesKeepTheirDigitsAndStopAtALimit(t *testing.T) {
	assert.Equal(t, "{\n  \"a\": 1.50,\n  \"id\": 90071992547409931\n}", indent(`{"id":90071992547409931,"a":1.50}`))
	deep := strings.Repeat("[", 5000) + strings.Repeat("]", 5000)
	assert.Equal(t, deep, indent(deep))
	assert.Equal(t, text{[]piece{{Text: "éé"}}, 4}, newMarker(nil).prose("éééé", 5))
}

func TestEverySpanIsPlacedOnce(t *testing.T) {
	traces := ptrace.NewTraces()
	spans := traces.ResourceSpans().AppendEmpty().ScopeSpans().AppendEmpty().Spans()
	// Each is a span and its parent: a child that starts early, an orphan, and a cycle.
	for i, ids := range []string{"ba", "a-", "cz", "db", "ef", "fe"} {
		span := spans.AppendEmpty()
		span.SetName(ids[:1])
		span.SetSpanID(pcommon.SpanID{ids[0]})
		span.SetParentSpanID(pcommon.SpanID{ids[1]})
		span.SetStartTimestamp(pcommon.Timestamp(i))
	}
	var got string
	for _, span := range nest(traces) {
		got += fmt.Sprint(span.Name(), span.depth)
	}
	assert.Equal(t, "a0b1d2c0e0f1", got)
}

func TestChartsPutValuesWhereTheirAxesSay(t *testing.T) {
	var runs []runLine
	for _, tokens := range []float64{200, 0, 300} {
		runs = append(runs, runLine{Glance: &glance{Whole: &wholeJob{figures: figures{Tokens: mean{tokens, 1}}}}})
	}
	plot := measures[1].plot(runs)
	assert.Equal(t, []gridLine{{104, "0"}, {56, "200"}, {8, "400"}}, plot.Grid)
	assert.Equal(t, []float64{56, 104, 32}, []float64{plot.Points[0].Y, plot.Points[1].Y, plot.Points[2].Y})
	assert.Equal(t, "300", plot.Latest.Value)
	assert.Empty(t, measures[2].plot(runs).Points, "unknown is not zero")

	assert.Equal(t, []gridLine{{104, "80%"}, {56, "90%"}, {8, "100%"}}, measures[0].plot([]runLine{{Glance: &glance{Whole: &wholeJob{figures: figures{PassRate: mean{8, 9}}}}}}).Grid)

	drawn := drawIntervals(grade.Delta{Low: -0.4, Delta: -0.2, High: 0}, paged[grade.Delta]{}).Overall
	assert.Equal(t, "3.00% 26.50% 50.00%", fmt.Sprint(drawn.LowX, drawn.X, drawn.HighX))
	assert.Equal(t, "99.9% 100% 0.1%", percent(0.9999)+" "+percent(1)+" "+percent(0.0001))
}
