package benchredactprocessor

import (
	"context"
	"fmt"

	"github.com/open-telemetry/opentelemetry-collector-contrib/pkg/ottl/contexts/ottllog"
	"github.com/open-telemetry/opentelemetry-collector-contrib/pkg/ottl/contexts/ottlspan"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/consumer/consumererror"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/pmetric"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"

	"github.com/benchcol/benchcol/internal/privacy/policy"
	"github.com/benchcol/benchcol/internal/privacy/redact"
	"github.com/benchcol/benchcol/processor/benchredactprocessor/internal/metadata"
)

type redactProcessor struct {
	config    *Config
	redactor  *redact.Redactor
	spanRules policy.Conditions[*ottlspan.TransformContext]
	logRules  policy.Conditions[*ottllog.TransformContext]
	// metricRules stand in for conditions, which metrics have none of.
	metricRules redact.ActiveRules
	audit       *audit // nil unless the config asks for one
	telemetry   *metadata.TelemetryBuilder
}

func newRedactProcessor(cfg *Config, set component.TelemetrySettings) (*redactProcessor, error) {
	compiled, err := policy.New(cfg.asPolicy())
	if err != nil {
		return nil, err
	}
	p := &redactProcessor{config: cfg, redactor: compiled.Redactor(), metricRules: compiled.Standalone()}
	if cfg.Audit {
		p.audit = newAudit()
		set.Logger.Warn("`audit` is on: findings are counted, and all data passes unredacted")
	}
	if p.spanRules, err = compiled.SpanConditions(set); err != nil {
		return nil, err
	}
	if p.logRules, err = compiled.LogConditions(set); err != nil {
		return nil, err
	}
	p.telemetry, err = metadata.NewTelemetryBuilder(set)
	return p, err
}

func (p *redactProcessor) shutdown(context.Context) error {
	p.telemetry.Shutdown()
	return nil
}

// Resources and scopes come after their spans, so that conditions see them as they were sent.
func (p *redactProcessor) processTraces(ctx context.Context, traces ptrace.Traces) (ptrace.Traces, error) {
	return traces, p.batch(ctx, func(v *visitor) {
		for _, resource := range toRedact(p, traces, ptrace.NewTraces).ResourceSpans().All() {
			for _, scope := range resource.ScopeSpans().All() {
				for _, span := range scope.Spans().All() {
					rules := p.spanRules.Always
					if p.spanRules.Any() {
						subject := ottlspan.NewTransformContext(resource, scope, span)
						rules = v.counted(p.spanRules.Eval(ctx, subject))
						subject.Close()
					}
					v.redact(v.records.take(span.Attributes()), rules, func() { v.span(span) })
				}
				v.redact(nil, p.spanRules.Always, func() { v.instrumentation(scope.Scope(), scope) })
			}
			v.redact(nil, p.spanRules.Always, func() { v.resource(resource.Resource(), resource) })
		}
	})
}

func (p *redactProcessor) processLogs(ctx context.Context, logs plog.Logs) (plog.Logs, error) {
	return logs, p.batch(ctx, func(v *visitor) {
		for _, resource := range toRedact(p, logs, plog.NewLogs).ResourceLogs().All() {
			for _, scope := range resource.ScopeLogs().All() {
				for _, record := range scope.LogRecords().All() {
					rules := p.logRules.Always
					if p.logRules.Any() {
						subject := ottllog.NewTransformContext(resource, scope, record)
						rules = v.counted(p.logRules.Eval(ctx, subject))
						subject.Close()
					}
					v.redact(v.records.take(record.Attributes()), rules, func() { v.log(record) })
				}
				v.redact(nil, p.logRules.Always, func() { v.instrumentation(scope.Scope(), scope) })
			}
			v.redact(nil, p.logRules.Always, func() { v.resource(resource.Resource(), resource) })
		}
	})
}

func (p *redactProcessor) processMetrics(ctx context.Context, metrics pmetric.Metrics) (pmetric.Metrics, error) {
	return metrics, p.batch(ctx, func(v *visitor) {
		for _, resource := range toRedact(p, metrics, pmetric.NewMetrics).ResourceMetrics().All() {
			for _, scope := range resource.ScopeMetrics().All() {
				for _, each := range scope.Metrics().All() {
					v.metric(each, p.metricRules)
				}
				v.redact(nil, p.spanRules.Always, func() { v.instrumentation(scope.Scope(), scope) })
			}
			v.redact(nil, p.spanRules.Always, func() { v.resource(resource.Resource(), resource) })
		}
	})
}

// toRedact gives an audit a copy, so that it counts exactly what redaction does.
func toRedact[Data interface{ CopyTo(Data) }](p *redactProcessor, data Data, newData func() Data) Data {
	if p.audit == nil {
		return data
	}
	copied := newData()
	data.CopyTo(copied)
	return copied
}

// batch runs walk with a new visitor, and reports what it did. A fault in
// redaction refuses the batch for good: a retry would repeat it, and half
// redacted data must not go on. An audit has changed nothing, and lets it pass.
func (p *redactProcessor) batch(ctx context.Context, walk func(*visitor)) (err error) {
	defer func() {
		if fault := recover(); fault != nil && p.audit == nil {
			err = consumererror.NewPermanent(fmt.Errorf("redaction failed, and the batch was dropped: %v", fault))
		}
	}()
	v := &visitor{config: p.config, scope: p.redactor.Scope(), records: records{mode: p.config.Surrogates}}
	if p.audit != nil {
		v.audit, v.tally = p.audit, tally{}
	}
	walk(v)
	p.report(ctx, v)
	v.scope.Close()
	return nil
}

func (p *redactProcessor) report(ctx context.Context, v *visitor) {
	add := func(counter metric.Int64Counter, n int64, key, value string) {
		if n > 0 {
			counter.Add(ctx, n, metric.WithAttributes(attribute.String(key, value)))
		}
	}
	for found, n := range v.tally {
		labels := metric.WithAttributes(attribute.String("kind", string(found.kind)), attribute.String("key", found.key))
		p.telemetry.ProcessorBenchRedactAuditFindings.Add(ctx, n, labels)
	}
	counts := &v.scope.Counts
	for kind, n := range counts.Replaced {
		add(p.telemetry.ProcessorBenchRedactFindings, n, "kind", string(kind))
	}
	for reason, n := range counts.Withheld {
		add(p.telemetry.ProcessorBenchRedactWithheldValues, n, "reason", string(reason))
	}
	add(p.telemetry.ProcessorBenchRedactInvalidRecords, v.records.malformed, "reason", "malformed")
	add(p.telemetry.ProcessorBenchRedactInvalidRecords, v.records.oversized, "reason", "oversized")
	if counts.Kept > 0 {
		p.telemetry.ProcessorBenchRedactSurrogatesKept.Add(ctx, counts.Kept)
	}
	if v.ruleErrors > 0 {
		p.telemetry.ProcessorBenchRedactRuleErrors.Add(ctx, v.ruleErrors)
	}
}
