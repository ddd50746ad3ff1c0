package genai

import (
	"math"
	"strconv"

	"go.opentelemetry.io/collector/pdata/pcommon"
)

// A dialect says where one family of instrumentations departs from the GenAI
// conventions. Every function but detect may be nil, and what one leaves
// unanswered is asked of the next dialect that applies.
type dialect struct {
	name string
	// detect reports whether the span is in this dialect, and its role if the
	// dialect can tell.
	detect func(*View) (Role, bool)
	// describe fills the view's fields that are still empty.
	describe func(*View)
	prompt   func(*View) Prompt
	toolset  func(*View) Toolset
	// request returns a JSON object that holds the request's settings.
	request func(*View) string
	input   func(*View) Messages
	output  func(*View) Messages
	// call fills the parts of a tool call that are still empty.
	call func(*View, *ToolCall)
	// executor recognises tool spans behind which no code of the user's runs.
	executor func(*View) Executor
	// showPrompt and showTools tell a user how to make that surface visible.
	showPrompt, showTools string
}

// dialects are tried in order. The conventions apply to every span, last.
var dialects = []*dialect{
	&mcp, &vercel, &openInference, &mastra, &strands, &adk, &pydanticAI, &langSmith, &openLLMetry, &langfuse,
	&mlflow, &anthropic, &logfire, &utilGenAI, &logged,
}

var onlyConventions = []*dialect{&conventions}

func (v *View) identify() {
	// Every dialect asks for keys of its own, and each search passes all the attributes.
	v.absent = math.MaxUint64
	for key := range v.attrs.All() {
		v.absent &^= keyBit(key)
	}
	defer func() { v.absent = 0 }()
	if v.text("logfire.span_type") == "pending_span" { // Logfire's notice that a span has begun
		v.Role = roleOther
	}
	for _, d := range dialects {
		if role, ok := d.detect(v); ok {
			v.dialects = append(v.dialects, d)
			if v.Role == "" {
				v.Role = role
			}
		}
	}
	if v.dialects == nil {
		v.dialects = onlyConventions
	} else {
		v.dialects = append(v.dialects, &conventions)
	}
	v.Dialect = v.dialects[0].name
	if v.Role == "" {
		v.Role, _ = conventions.detect(v)
	}
	if v.Role == roleOther {
		v.Role = ""
	}
	if v.Role == "" {
		return
	}
	for _, d := range v.dialects {
		if d.describe != nil {
			d.describe(v)
		}
	}
	if v.ResponseModel == v.RequestModel && echoesAlias(v) {
		v.ResponseModel = ""
	}
}

// roleOther lets a dialect say that a span, such as an embedding, is none of
// ours, whatever its other attributes suggest.
const roleOther Role = "other"

// HowToShowPrompt names the setting that puts the system prompt on a dialect's
// spans.
func HowToShowPrompt(dialect string) string {
	if d := dialectNamed(dialect); d.showPrompt != "" {
		return d.showPrompt
	}
	return conventions.showPrompt
}

// HowToShowTools names the setting that puts tool definitions on a dialect's
// spans.
func HowToShowTools(dialect string) string {
	if d := dialectNamed(dialect); d.showTools != "" {
		return d.showTools
	}
	return conventions.showTools
}

func dialectNamed(name string) *dialect {
	for _, d := range dialects {
		if d.name == name {
			return d
		}
	}
	return &conventions
}

// fill sets an empty field from the first of the attributes that has a value.
func (v *View) fill(field *string, keys ...string) {
	if *field == "" {
		*field = v.text(keys...)
	}
}

// fillCount is fill for numbers, which some exporters write as text.
func (v *View) fillCount(field *Count, keys ...string) {
	for _, key := range keys {
		value, ok := v.get(key)
		if field.Known || !ok {
			continue
		}
		if value.Type() == pcommon.ValueTypeInt {
			*field = countOf(float64(value.Int()))
		} else if n, err := strconv.ParseFloat(value.AsString(), 64); err == nil {
			*field = countOf(n)
		}
	}
}

// countOf turns away NaN, which JavaScript writes for unknown usage, and other
// numbers that cannot be a count of tokens.
func countOf(n float64) Count {
	if n >= 0 && n <= math.MaxInt32 {
		return Count{N: int64(n), Known: true}
	}
	return Count{}
}
