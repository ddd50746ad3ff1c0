package grade

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/open-telemetry/opentelemetry-collector-contrib/pkg/ottl"
	"github.com/open-telemetry/opentelemetry-collector-contrib/pkg/ottl/contexts/ottlspan"
	"github.com/open-telemetry/opentelemetry-collector-contrib/pkg/ottl/ottlfuncs"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.uber.org/zap"

	"github.com/benchcol/benchcol/internal/format/benchspan"
)

// condition is an OTTL condition on a span, which is true, false or undecided.
type condition struct {
	text   string
	parsed *ottl.Condition[*ottlspan.TransformContext]
	keys   []string // the attributes that it names
}

var spanParser = sync.OnceValues(func() (ottl.Parser[*ottlspan.TransformContext], error) {
	converters := ottlfuncs.StandardConverters[*ottlspan.TransformContext]()
	for _, unrepeatable := range []string{"Now", "UUID", "UUIDv7"} {
		delete(converters, unrepeatable)
	}
	return ottlspan.NewParser(converters, component.TelemetrySettings{Logger: zap.NewNop()}, ottlspan.EnablePathContextNames())
})

var attributeKey = regexp.MustCompile(`attributes\s*\[\s*"([^"]*)"`)

// parseCondition gives nil for no text.
func parseCondition(text string) (*condition, error) {
	if text == "" {
		return nil, nil
	}
	parser, err := spanParser()
	if err != nil {
		return nil, err
	}
	c := &condition{text: text}
	for _, match := range attributeKey.FindAllStringSubmatch(text, -1) {
		c.keys = append(c.keys, match[1])
	}
	c.parsed, err = parser.ParseCondition(text)
	return c, err
}

// eval gives a doubt in place of OTTL's error, which can quote the span. A nil
// condition holds.
func (c *condition) eval(span storedSpan) (holds bool, doubt string) {
	if c == nil {
		return true, ""
	}
	if c.readsRedacted(span) {
		return false, "the condition reads a value that was redacted"
	}
	subject := ottlspan.NewTransformContext(span.resource, span.scope, span.Span)
	defer subject.Close()
	holds, err := c.parsed.Eval(context.Background(), subject)
	if err != nil {
		return false, `the condition gave an error on a span, as a missing key does; "where" can narrow the spans`
	}
	return holds, ""
}

// readsRedacted is false for a condition that asks about the marks themselves.
func (c *condition) readsRedacted(span storedSpan) bool {
	if strings.Contains(c.text, "REDACTED") {
		return false
	}
	for _, attrs := range []pcommon.Map{span.Attributes(), span.resource.Resource().Attributes()} {
		for _, key := range c.keys {
			if value, ok := attrs.Get(key); ok && isRedacted(value.AsString()) {
				return true
			}
		}
	}
	return (strings.Contains(c.text, "span.name") && isRedacted(span.Name())) ||
		(strings.Contains(c.text, "span.status.message") && isRedacted(span.Status().Message())) ||
		(strings.Contains(c.text, "span.events") && hasRedactedEvent(span))
}

func hasRedactedEvent(span storedSpan) bool {
	for _, event := range span.Events().All() {
		for _, value := range event.Attributes().All() {
			if isRedacted(value.AsString()) {
				return true
			}
		}
	}
	return false
}

// needsAgentSpans reports whether the condition names an attribute that the
// runner's own spans never have.
func (c *condition) needsAgentSpans() bool {
	return c != nil && slices.ContainsFunc(c.keys, func(key string) bool {
		return !strings.HasPrefix(key, benchspan.Prefix) || slices.Contains(observedKeys, key)
	})
}

// isOfRunner reports whether the condition names attributes, and only the runner's own.
func (c *condition) isOfRunner() bool { return c != nil && len(c.keys) > 0 && !c.needsAgentSpans() }

var observedKeys = []string{
	benchspan.PromptHash, benchspan.ToolHash, benchspan.ModelHash, benchspan.MCPSurfaceHash, benchspan.Checkpoint, benchspan.Role,
	benchspan.AgentName, benchspan.Model, benchspan.InputTokens, benchspan.OutputTokens, benchspan.RequestedTools, benchspan.ToolName,
	benchspan.ProviderTools,
}

// checkSpans looks for a witness: a span that settles the check whatever the
// other spans hold.
func (c userCheck) checkSpans(e *evidence) finding {
	var witnesses int
	var undecided string
	for span := range eachSpan(e.traces) {
		if _, isOpinion := span.Attributes().Get(benchspan.CheckDigest); isOpinion {
			continue
		}
		selected, unsure := c.where.eval(span)
		if unsure == "" && !selected {
			continue
		}
		switch holds, doubt := c.condition.eval(span); {
		case doubt == "" && holds == (c.EverySpan != ""):
		case doubt == "" && unsure == "":
			witnesses++
			e.concerns(Subject{ID: c.id(), Span: span.SpanID()})
		default:
			undecided = max(undecided, doubt, unsure) // whatever the order of the spans
		}
	}
	agentIsSilent := !slices.ContainsFunc(e.facts, func(fact benchspan.Facts) bool { return !fact.IsLog && fact.Str(benchspan.Kind) == "" })
	switch {
	case witnesses > 0 && c.SomeSpan != "":
		return finding{}
	case witnesses > 0 && c.NoSpan != "":
		return fail("the condition holds on %d of its spans", witnesses)
	case witnesses > 0:
		return fail("the condition does not hold on %d of its spans", witnesses)
	case e.traces.SpanCount() == 0:
		return unknown("the spans' content is not stored")
	case undecided != "":
		return unknown("%s", undecided)
	case agentIsSilent && (c.condition.needsAgentSpans() || c.where.needsAgentSpans()):
		return unknown("the agent sent no spans")
	case spansLost(e.facts) && !c.condition.isOfRunner() && !c.where.isOfRunner():
		return unknown(someSpansLost)
	case c.SomeSpan != "":
		return fail("the condition holds on none of its spans")
	}
	return finding{}
}
