package benchredactprocessor

import (
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/pmetric"

	"github.com/benchcol/benchcol/internal/privacy/redact"
)

// metric redacts each data point on its own, so that a series keeps its
// identity whichever others are in its batch.
func (v *visitor) metric(metric pmetric.Metric, rules redact.ActiveRules) {
	v.redact(nil, rules, func() {
		metric.SetName(v.field("metric.name", metric.Name(), programKey))
		metric.SetUnit(v.field("metric.unit", metric.Unit(), programKey))
		metric.SetDescription(v.field("metric.description", metric.Description(), redact.Key{}))
		v.attributes(metric.Metadata(), onSource)
	})
	switch metric.Type() {
	case pmetric.MetricTypeGauge:
		for _, point := range metric.Gauge().DataPoints().All() {
			v.point(point, rules)
		}
	case pmetric.MetricTypeSum:
		for _, point := range metric.Sum().DataPoints().All() {
			v.point(point, rules)
		}
	case pmetric.MetricTypeHistogram:
		for _, point := range metric.Histogram().DataPoints().All() {
			v.point(point, rules)
		}
	case pmetric.MetricTypeExponentialHistogram:
		for _, point := range metric.ExponentialHistogram().DataPoints().All() {
			v.point(point, rules)
		}
	case pmetric.MetricTypeSummary:
		for _, point := range metric.Summary().DataPoints().All() {
			v.redact(nil, rules, func() { v.attributes(point.Attributes(), onDetail) })
		}
	}
}

type pointWithExemplars interface {
	Attributes() pcommon.Map
	Exemplars() pmetric.ExemplarSlice
}

// point keeps exemplars apart too, since they come and go.
func (v *visitor) point(point pointWithExemplars, rules redact.ActiveRules) {
	v.redact(nil, rules, func() { v.attributes(point.Attributes(), onDetail) })
	for _, exemplar := range point.Exemplars().All() {
		v.redact(nil, rules, func() { v.attributes(exemplar.FilteredAttributes(), onDetail) })
	}
}
