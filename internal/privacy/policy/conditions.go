package policy

import (
	"context"
	"fmt"

	"github.com/open-telemetry/opentelemetry-collector-contrib/pkg/ottl"
	"github.com/open-telemetry/opentelemetry-collector-contrib/pkg/ottl/contexts/ottllog"
	"github.com/open-telemetry/opentelemetry-collector-contrib/pkg/ottl/contexts/ottlspan"
	"github.com/open-telemetry/opentelemetry-collector-contrib/pkg/ottl/ottlfuncs"
	"go.opentelemetry.io/collector/component"

	"github.com/benchcol/benchcol/internal/privacy/redact"
)

func parseSpanConditions(rule Rule, set component.TelemetrySettings) ([]*ottl.Condition[*ottlspan.TransformContext], error) {
	if len(rule.SpanConditions) == 0 {
		return nil, nil
	}
	parser, err := ottlspan.NewParser(ottlfuncs.StandardConverters[*ottlspan.TransformContext](), set, ottlspan.EnablePathContextNames())
	if err != nil {
		return nil, err
	}
	parsed, err := parser.ParseConditions(rule.SpanConditions)
	if err != nil {
		return nil, fmt.Errorf("span_conditions: %w", err)
	}
	return parsed, nil
}

func parseLogConditions(rule Rule, set component.TelemetrySettings) ([]*ottl.Condition[*ottllog.TransformContext], error) {
	if len(rule.LogConditions) == 0 {
		return nil, nil
	}
	parser, err := ottllog.NewParser(ottlfuncs.StandardConverters[*ottllog.TransformContext](), set, ottllog.EnablePathContextNames())
	if err != nil {
		return nil, err
	}
	parsed, err := parser.ParseConditions(rule.LogConditions)
	if err != nil {
		return nil, fmt.Errorf("log_conditions: %w", err)
	}
	return parsed, nil
}

// Conditions picks the rules for a span or log record, whose OTTL context is K.
type Conditions[K any] struct {
	// Always holds the rules with no conditions.
	Always redact.ActiveRules
	scoped []scopedRule[K]
}

type scopedRule[K any] struct {
	rule  redact.RuleSet
	anyOf []*ottl.Condition[K]
}

// SpanConditions parses the conditions on spans.
func (p *Policy) SpanConditions(set component.TelemetrySettings) (Conditions[*ottlspan.TransformContext], error) {
	return newConditions(p, set, parseSpanConditions)
}

// LogConditions parses the conditions on log records.
func (p *Policy) LogConditions(set component.TelemetrySettings) (Conditions[*ottllog.TransformContext], error) {
	return newConditions(p, set, parseLogConditions)
}

// Any reports whether there is a condition to evaluate.
func (c *Conditions[K]) Any() bool { return len(c.scoped) > 0 }

func newConditions[K any](p *Policy, set component.TelemetrySettings,
	parse func(Rule, component.TelemetrySettings) ([]*ottl.Condition[K], error),
) (Conditions[K], error) {
	var c Conditions[K]
	for i, rule := range p.config.Rules {
		bits := p.ruleBits[i]
		anyOf, err := parse(rule, set)
		switch {
		case err != nil:
			return c, fmt.Errorf("rules::%d: %w", i, err)
		case len(anyOf) > 0:
			c.scoped = append(c.scoped, scopedRule[K]{bits, anyOf})
		case !rule.isConditional():
			c.Always.Finding |= bits
			c.Always.Allowing |= bits
		}
	}
	return c, nil
}

// Eval fails closed: where a condition fails, its rule finds but does not
// allow. The error is only counted, since OTTL's errors can quote values.
func (c *Conditions[K]) Eval(ctx context.Context, subject K) (active redact.ActiveRules, failures int64) {
	active = c.Always
	for _, scoped := range c.scoped {
		for _, condition := range scoped.anyOf {
			holds, err := condition.Eval(ctx, subject)
			if err != nil {
				active.Finding |= scoped.rule
				failures++
			} else if holds {
				active.Finding |= scoped.rule
				active.Allowing |= scoped.rule
				break
			}
		}
	}
	return active, failures
}
