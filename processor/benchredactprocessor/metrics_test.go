package benchredactprocessor

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/pmetric"
)

// metricsHolding has a metric of each type, with text in each of its places.
func metricsHolding(text string) pmetric.Metrics {
	metrics := pmetric.NewMetrics()
	resource := metrics.ResourceMetrics().AppendEmpty()
	scope := resource.ScopeMetrics().AppendEmpty()
	resource.SetSchemaUrl(text)
	scope.SetSchemaUrl(text)
	scope.Scope().SetName(text)
	places := []pcommon.Map{resource.Resource().Attributes(), scope.Scope().Attributes()}
	metric := func() pmetric.Metric {
		m := scope.Metrics().AppendEmpty()
		m.SetName(text)
		m.SetDescription(text)
		m.SetUnit(text)
		places = append(places, m.Metadata())
		return m
	}
	sum := metric().SetEmptySum().DataPoints().AppendEmpty()
	sum.SetIntValue(4012888888881881)
	summary := metric().SetEmptySummary().DataPoints().AppendEmpty()
	for _, point := range []pointWithExemplars{
		sum,
		metric().SetEmptyGauge().DataPoints().AppendEmpty(),
		metric().SetEmptyHistogram().DataPoints().AppendEmpty(),
		metric().SetEmptyExponentialHistogram().DataPoints().AppendEmpty(),
	} {
		places = append(places, point.Attributes(), point.Exemplars().AppendEmpty().FilteredAttributes())
	}
	for _, attrs := range append(places, summary.Attributes()) {
		attrs.PutStr("note", text)
	}
	return metrics
}

func metricsJSON(t *testing.T, metrics pmetric.Metrics) string {
	encoded, err := (&pmetric.JSONMarshaler{}).MarshalMetrics(metrics)
	require.NoError(t, err)
	return string(encoded)
}

func (g gateway) measurements(metrics pmetric.Metrics) pmetric.Metrics {
	metrics, err := g.processMetrics(g.t.Context(), metrics)
	require.NoError(g.t, err)
	return metrics
}

func TestMetricsLoseTheirFindingsAndNothingElse(t *testing.T) {
	assert.Equal(t, metricsJSON(t, metricsHolding("for [REDACTED:email]")),
		metricsJSON(t, newGateway(t).measurements(metricsHolding("for ida@example.org"))))
}

// labels sends a point for each set of attributes, and returns what arrives.
func (g gateway) labels(series ...map[string]any) (got []map[string]any) {
	metrics := pmetric.NewMetrics()
	points := metrics.ResourceMetrics().AppendEmpty().ScopeMetrics().AppendEmpty().Metrics().AppendEmpty().SetEmptySum().DataPoints()
	for _, attrs := range series {
		require.NoError(g.t, points.AppendEmpty().Attributes().FromRaw(attrs))
	}
	g.measurements(metrics)
	for _, point := range points.All() {
		got = append(got, point.Attributes().AsRaw())
	}
	return got
}

func TestOnlyHashesKeepSeriesApart(t *testing.T) {
	ida, pim, marked := map[string]any{"to": "ida@example.org"}, map[string]any{"to": "pim@example.org"}, map[string]any{"to": "[REDACTED:email]"}
	assert.Equal(t, []map[string]any{marked, marked}, newGateway(t).labels(ida, pim))

	hashed := newGateway(t, hashing).labels(ida, pim, ida)
	assert.NotEqual(t, hashed[0], hashed[1])
	assert.Equal(t, hashed[0], hashed[2])
	assert.True(t, strings.HasPrefix(hashed[0]["to"].(string), "[REDACTED:email_"))
}

func TestOnMetricsARuleWithConditionsFindsButDoesNotAllow(t *testing.T) {
	g := newGateway(t, rules(RuleConfig{SpanConditions: []string{"true"}, Keys: []string{"badge"}, AllowKinds: []string{"ip"}, AllowKeys: []string{"from"}}))
	assert.Equal(t, []map[string]any{{"badge": "[REDACTED:custom]", "from": "[REDACTED:ip]"}}, g.labels(map[string]any{"badge": 7, "from": "203.0.113.7"}))
}

func TestWithholdTakesALabelThatIsNoKnownMetadata(t *testing.T) {
	g := newGateway(t, modes(SurrogatesKeep, ContentWithhold))
	assert.Equal(t, []map[string]any{{"gen_ai.token.type": "input", "server.address": "10.0.0.7", "question": "[REDACTED:content]"}},
		g.labels(map[string]any{"gen_ai.token.type": "input", "server.address": "10.0.0.7", "question": "lamp"}))
}
