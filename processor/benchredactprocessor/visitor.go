package benchredactprocessor

import (
	"strings"
	"unicode"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/internal/privacy/redact"
)

// visitor goes over every text field of one batch.
type visitor struct {
	config     *Config
	scope      *redact.Scope
	records    records
	ruleErrors int64
	audit      *audit // nil unless findings go to tally
	tally      tally
	meanings   meanings

	reading   bool // the first of a span's two visits
	withholds bool // the first visit met content to withhold
}

func (v *visitor) counted(rules redact.ActiveRules, failures int64) redact.ActiveRules {
	v.ruleErrors += failures
	return rules
}

// redact runs visit twice: to find, and if anything must change, to replace.
// A name in the last field can so be redacted in the first.
func (v *visitor) redact(surrogates *redact.Literals, rules redact.ActiveRules, visit func()) {
	v.scope.Begin(surrogates, rules)
	v.reading, v.withholds = true, false
	visit()
	if v.withholds || !v.scope.Clean() {
		v.reading = false
		visit()
	}
}

func (v *visitor) text(text string, key redact.Key) string {
	switch {
	case text == "":
	case v.reading:
		v.scope.Read(text, key)
	default:
		return v.scope.Replace(text, key)
	}
	return text
}

// field is text for what is no attribute. An audit counts it under name.
func (v *visitor) field(name, text string, key redact.Key) string {
	text = v.text(text, key)
	v.account(name)
	return text
}

// content is text for a field that may quote a conversation.
func (v *visitor) content(text string, key redact.Key) string {
	if v.config.Content != ContentWithhold || text == "" {
		return v.text(text, key)
	}
	if v.reading {
		v.withholds = true
		return v.text(text, key)
	}
	return v.scope.Withhold(text, key)
}

// Names of more words than these read as sentences, and count as content.
const (
	maxSpanNameWords  = 6
	maxEventNameWords = 1
)

func (v *visitor) name(field, name string, key redact.Key, maxWords int) string {
	if strings.Count(name, " ") < maxWords {
		return v.field(field, name, key)
	}
	name = v.content(name, key)
	v.account(field)
	return name
}

// programAttributes name what a span may be called after.
var programAttributes = []string{
	"gen_ai.agent.name", "gen_ai.workflow.name", "gen_ai.tool.name", "gen_ai.request.model", "agent.name", "tool.name",
}

// spanNameKey tells "invoke_agent Ida" from "reply to Ida".
func spanNameKey(span ptrace.Span) redact.Key {
	name := span.Name()
	if strings.ContainsFunc(name, unicode.IsUpper) {
		_, target, _ := strings.Cut(name, " ")
		for _, attribute := range programAttributes {
			if value, ok := span.Attributes().Get(attribute); ok && value.Str() != "" && (value.Str() == name || value.Str() == target) {
				return programKey
			}
		}
	}
	return redact.Key{}
}

func (v *visitor) span(span ptrace.Span) {
	span.SetName(v.name("span.name", span.Name(), spanNameKey(span), maxSpanNameWords))
	v.traceState(span.TraceState())
	span.Status().SetMessage(v.content(span.Status().Message(), redact.Key{}))
	v.account("span.status.message")
	v.attributes(span.Attributes(), onSubject)
	for _, event := range span.Events().All() {
		event.SetName(v.name("event.name", event.Name(), redact.Key{}, maxEventNameWords))
		v.attributes(event.Attributes(), onDetail)
	}
	for _, link := range span.Links().All() {
		v.traceState(link.TraceState())
		v.attributes(link.Attributes(), onDetail)
	}
}

func (v *visitor) traceState(state pcommon.TraceState) {
	state.FromRaw(v.field("trace_state", state.AsRaw(), redact.Key{}))
}

func (v *visitor) log(record plog.LogRecord) {
	record.SetEventName(v.name("event.name", record.EventName(), redact.Key{}, maxEventNameWords))
	record.SetSeverityText(v.field("log.severity_text", record.SeverityText(), redact.Key{}))
	v.attributes(record.Attributes(), onSubject)
	if v.config.Content == ContentWithhold {
		v.withhold(record.Body(), redact.Key{})
	} else {
		v.value(record.Body(), redact.Key{}, 0)
	}
	v.account("log.body")
}

// withSchemaURL is the group of spans, log records or metrics below a resource or scope.
type withSchemaURL interface {
	SchemaUrl() string
	SetSchemaUrl(string)
}

func (v *visitor) instrumentation(scope pcommon.InstrumentationScope, group withSchemaURL) {
	scope.SetName(v.field("scope.name", scope.Name(), programKey))
	scope.SetVersion(v.field("scope.version", scope.Version(), v.scope.Child(redact.Key{}, "version")))
	group.SetSchemaUrl(v.field("schema_url", group.SchemaUrl(), redact.Key{}))
	v.attributes(scope.Attributes(), onSource)
}

func (v *visitor) resource(resource pcommon.Resource, group withSchemaURL) {
	group.SetSchemaUrl(v.field("schema_url", group.SchemaUrl(), redact.Key{}))
	v.attributes(resource.Attributes(), onSource)
}
