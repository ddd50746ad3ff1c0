package benchredactprocessor

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/internal/testkit/genaitest"
)

func (g gateway) capture(capture *genaitest.Capture) string {
	return tracesJSON(g.t, g.traces(capture.Traces)) + logsJSON(g.t, g.logs(capture.Logs))
}

func assertHolds(t *testing.T, want bool, output, text string) {
	t.Helper()
	i := strings.Index(output, text)
	assert.Equal(t, want, i >= 0, "%q in …%s…", text, output[max(0, i-80):min(len(output), i+80)])
}

func TestCapturesLoseTheirPersonalStrings(t *testing.T) {
	g := newGateway(t)
	genaitest.Each(t, func(t *testing.T, _ genaitest.Folder, _ string, capture *genaitest.Capture) {
		before := tracesJSON(t, capture.Traces) + logsJSON(t, capture.Logs)
		after := g.capture(capture)
		for _, personal := range capture.PersonalStrings {
			assertHolds(t, false, after, personal)
		}
		local, _, _ := strings.Cut(capture.PersonalStrings["email"], "@")
		assertHolds(t, false, after, local)

		kept := []string{capture.SystemPrompt, capture.RequestModel, capture.ResponseModel}
		for _, tool := range capture.Tools {
			kept = append(kept, tool.Name, tool.Description)
		}
		for _, call := range capture.ToolCalls {
			kept = append(kept, call.ID)
		}
		for _, text := range kept {
			assert.Equal(t, strings.Count(before, text) > 0, strings.Count(after, text) > 0, text)
		}
	})
}

func TestCapturesLoseAllContentWhenWithheld(t *testing.T) {
	g := newGateway(t, modes(SurrogatesKeep, ContentWithhold))
	genaitest.Each(t, func(t *testing.T, _ genaitest.Folder, _ string, capture *genaitest.Capture) {
		after := g.capture(capture)
		for _, personal := range capture.PersonalStrings {
			assertHolds(t, false, after, personal)
		}
		for _, content := range []string{"Acme Outfitters", "ORD-", "amaged", "delivered", "The order id"} {
			assertHolds(t, false, after, content)
		}
		if capture.Visible.ResponseModel {
			assertHolds(t, true, after, capture.RequestModel)
		}
	})
}

func TestCapturesKeepTheirSurrogates(t *testing.T) {
	g := newGateway(t)
	genaitest.Each(t, func(t *testing.T, _ genaitest.Folder, _ string, capture *genaitest.Capture) {
		surrogates := slices.Collect(maps.Values(capture.PersonalStrings))
		genaitest.EachSpan(capture.Traces, func(_ string, span ptrace.Span) { putRecord(span.Attributes(), surrogates) })
		genaitest.EachLog(capture.Logs, func(_ string, record plog.LogRecord) { putRecord(record.Attributes(), surrogates) })
		before := tracesJSON(t, capture.Traces) + logsJSON(t, capture.Logs)
		after := g.capture(capture)
		for _, surrogate := range surrogates {
			assert.Equal(t, strings.Count(before, surrogate), strings.Count(after, surrogate), surrogate)
		}
	})
}
