package benchredactprocessor

import (
	"strings"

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

func (v *visitor) name(name string, maxWords int) string {
	if strings.Count(name, " ") >= maxWords {
		return v.content(name, redact.Key{})
	}
	return v.text(name, redact.Key{})
}

func (v *visitor) span(span ptrace.Span) {
	span.SetName(v.name(span.Name(), maxSpanNameWords))
	v.traceState(span.TraceState())
	span.Status().SetMessage(v.content(span.Status().Message(), redact.Key{}))
	v.attributes(span.Attributes(), onSubject)
	for _, event := range span.Events().All() {
		event.SetName(v.name(event.Name(), maxEventNameWords))
		v.attributes(event.Attributes(), onDetail)
	}
	for _, link := range span.Links().All() {
		v.traceState(link.TraceState())
		v.attributes(link.Attributes(), onDetail)
	}
}

func (v *visitor) traceState(state pcommon.TraceState) {
	state.FromRaw(v.text(state.AsRaw(), redact.Key{}))
}

func (v *visitor) log(record plog.LogRecord) {
	record.SetEventName(v.name(record.EventName(), maxEventNameWords))
	record.SetSeverityText(v.text(record.SeverityText(), redact.Key{}))
	v.attributes(record.Attributes(), onSubject)
	if v.config.Content == ContentWithhold {
		v.withhold(record.Body(), redact.Key{})
	} else {
		v.value(record.Body(), redact.Key{}, 0)
	}
}

// withSchemaURL is the group of spans or log records below a resource or scope.
type withSchemaURL interface {
	SchemaUrl() string
	SetSchemaUrl(string)
}

func (v *visitor) instrumentation(scope pcommon.InstrumentationScope, group withSchemaURL) {
	scope.SetName(v.text(scope.Name(), redact.Key{}))
	scope.SetVersion(v.text(scope.Version(), v.scope.Child(redact.Key{}, "version")))
	group.SetSchemaUrl(v.text(group.SchemaUrl(), redact.Key{}))
	v.attributes(scope.Attributes(), onSource)
}

func (v *visitor) resource(resource pcommon.Resource, group withSchemaURL) {
	group.SetSchemaUrl(v.text(group.SchemaUrl(), redact.Key{}))
	v.attributes(resource.Attributes(), onSource)
}
