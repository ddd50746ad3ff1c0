// Package genai reads the spans and log records of AI agents, whichever
// instrumentation wrote them, into one neutral view. No other package knows a
// dialect's attribute names.
package genai

import (
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

// Role is the part that a span plays in an agent's run.
type Role string

// The roles. A span that plays none of them has the empty role.
const (
	RoleModel Role = "model"
	RoleTool  Role = "tool"
	RoleAgent Role = "agent"
	// RoleRetriever is a search for documents. Its Tool is the retriever's name.
	RoleRetriever Role = "retriever"
	// RoleChain is a workflow or one of its steps. Only the tree can tell
	// which: the outermost one stands for the agent.
	RoleChain Role = "chain"
	// RoleToolList is the answer of an MCP server to tools/list.
	RoleToolList Role = "tool_list"
)

// Count is a number that a span may leave out.
type Count struct {
	N     int64
	Known bool
}

// View is one span or log record. Its fields cost a few lookups; its methods
// decode content each time they are called. It borrows from the pdata it was
// read from.
type View struct {
	Dialect       string
	Role          Role
	Agent         string
	Tool          string
	CallID        string
	RequestModel  string
	ResponseModel string
	ResponseID    string
	InputTokens   Count
	OutputTokens  Count

	name     string
	scope    string
	attrs    pcommon.Map
	events   []event
	dropped  bool // the SDK discarded attributes at its limit
	failed   bool
	status   string
	absent   uint64     // while identifying, the keyBits that no attribute has
	dialects []*dialect // those that apply, the most specific first
}

// ReadSpan reads a span that the named instrumentation scope produced.
func ReadSpan(scope string, span ptrace.Span) *View {
	v := &View{
		name:    span.Name(),
		scope:   scope,
		attrs:   span.Attributes(),
		events:  spanEvents(span),
		dropped: span.DroppedAttributesCount() > 0,
		failed:  span.Status().Code() == ptrace.StatusCodeError,
		status:  span.Status().Message(),
	}
	v.identify()
	return v
}

// ReadLog reads a log record. Most records hold one piece of a model call, and
// belong with the span whose id they carry.
func ReadLog(scope string, record plog.LogRecord) *View {
	v := &View{
		scope:   scope,
		attrs:   record.Attributes(),
		events:  []event{logEvent(record)},
		dropped: record.DroppedAttributesCount() > 0,
	}
	v.identify()
	return v
}

// Attach adds the content of one of the span's log records to the view.
// Records are attached in the order in which they were emitted.
func (v *View) Attach(record plog.LogRecord) {
	v.events = append(v.events, logEvent(record))
}

// LostAttributes reports whether the SDK discarded attributes at its limit, so
// that what the view lacks may well have been there.
func (v *View) LostAttributes() bool { return v.dropped }

// Prompt returns the system prompt, without decoding it or the history.
func (v *View) Prompt() Prompt {
	if v.Role == RoleTool || v.Role == RoleRetriever {
		return Prompt{}
	}
	for _, d := range v.dialects {
		if d.prompt != nil {
			if prompt := d.prompt(v); prompt != (Prompt{}) {
				return prompt
			}
		}
	}
	return Prompt{}
}

// Toolset returns the tools that were offered to the model or listed by an MCP
// server, without decoding them.
func (v *View) Toolset() Toolset {
	if v.Role == RoleTool || v.Role == RoleRetriever {
		return Toolset{}
	}
	for _, d := range v.dialects {
		if d.toolset != nil {
			if tools := d.toolset(v); tools != (Toolset{}) {
				return tools
			}
		}
	}
	return Toolset{}
}

// Settings returns the request's sampling settings, sorted by name. It reports
// false when some may have been lost.
func (v *View) Settings() ([]Setting, bool) {
	for _, d := range v.dialects {
		if d.request == nil {
			continue
		}
		if request := d.request(v); request != "" {
			return requestSettings(request)
		}
	}
	return attributeSettings(v.attrs), !v.dropped
}

// Input returns the messages sent to the model, less the system prompt.
func (v *View) Input() Messages {
	return v.messages(func(d *dialect) func(*View) Messages { return d.input }).withoutPrompt()
}

func (m Messages) withoutPrompt() Messages {
	for len(m.List) > 0 && m.List[0].Role == System {
		m.List = m.List[1:]
	}
	return m
}

// Output returns the messages that the model or agent answered with.
func (v *View) Output() Messages {
	return v.withProvidersApart(v.messages(func(d *dialect) func(*View) Messages { return d.output }))
}

func (v *View) messages(reader func(*dialect) func(*View) Messages) Messages {
	for _, d := range v.dialects {
		if read := reader(d); read != nil {
			if messages := read(v); len(messages.List) > 0 || messages.Cut {
				return messages.mended()
			}
		}
	}
	return Messages{Cut: v.dropped}
}

// text returns the first of the attributes that is not empty.
func (v *View) text(keys ...string) string {
	for _, key := range keys {
		if value, ok := v.get(key); ok {
			if text := valueText(value); text != "" {
				return text
			}
		}
	}
	return ""
}

func (v *View) has(key string) bool {
	_, ok := v.get(key)
	return ok
}

func (v *View) get(key string) (pcommon.Value, bool) {
	if v.absent&keyBit(key) != 0 {
		return pcommon.Value{}, false
	}
	return v.attrs.Get(key)
}

// keyBit is a rough hash of an attribute's key.
func keyBit(key string) uint64 {
	if key == "" {
		return 0
	}
	return 1 << ((uint(len(key)) + 5*uint(key[0])) % 64)
}

// valueText renders structured values as JSON, and bytes as the text they hold.
func valueText(value pcommon.Value) string {
	if value.Type() == pcommon.ValueTypeBytes {
		return string(value.Bytes().AsRaw())
	}
	return value.AsString()
}
