package benchredactprocessor

import (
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
