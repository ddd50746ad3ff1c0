package input

import (
	"encoding/base64"
	"encoding/hex"
	"errors"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

var errUnknownFormat = errors.New(`it is not OTLP, an export of Tempo, Jaeger or Langfuse, or a conversation, {"messages":[...]}`)

// document hands on one valid JSON value.
func (r *reader) document(text []byte) error {
	if err := checkEncoding(text); err != nil {
		return err
	}
	return r.value(gjson.ParseBytes(text))
}

func (r *reader) value(value gjson.Result) error {
	if !value.IsObject() {
		return errUnknownFormat
	}
	o := membersOf(value)
	switch {
	case o.has("messages"):
		r.failure = r.handler.Chat(r.place, []byte(value.Raw))
	case o.has("resourceSpans", "resource_spans"):
		return r.otlpTraces(value.Raw)
	case o.has("batches"): // Tempo
		return r.otlpTraces(`{"resourceSpans":` + o["batches"].Raw + `}`)
	case o.has("resourceLogs", "resource_logs"):
		return r.otlpLogs(value.Raw)
	case o.has("resourceMetrics", "resource_metrics"): // a capture of every signal has these too
	case o.has("traceID") && o.has("spans"):
		r.failure = r.handler.Traces(r.place, jaegerTrace(o))
	case isObservation(o):
		r.failure = r.handler.Traces(r.place, langfuseTraces(nil, value))
	case o.has("observations") || isLangfuseTrace(o):
		return r.langfuseTrace(o)
	case o["data"].IsArray(): // a page of Jaeger's or Langfuse's API
		var first error
		for _, item := range o["data"].Array() {
			if err := r.value(item); first == nil {
				first = err
			}
			if !r.going() {
				break
			}
		}
		return first
	case o.get("trace", "result").IsObject(): // version 2 of Tempo's API, and 3 of Jaeger's
		return r.value(o.get("trace", "result"))
	case len(o) > 0: // {} is an export of nothing
		return errUnknownFormat
	}
	return nil
}

// object is the members of a JSON object that are not null.
type object map[string]gjson.Result

func membersOf(value gjson.Result) object {
	o := object{}
	value.ForEach(func(name, member gjson.Result) bool {
		if member.Type != gjson.Null {
			o[name.Str] = member
		}
		return true
	})
	return o
}

// get returns the first of the named members that is there.
func (o object) get(names ...string) gjson.Result {
	for _, name := range names {
		if member, ok := o[name]; ok {
			return member
		}
	}
	return gjson.Result{}
}

func (o object) has(names ...string) bool { return o.get(names...).Exists() }

// The library's errors quote the input, so they are not passed on.
var errBadOTLP = errors.New("it is not valid OTLP JSON: a field has the wrong type, or an id the wrong length")

func (r *reader) otlpTraces(text string) error {
	decode := (&ptrace.JSONUnmarshaler{}).UnmarshalTraces
	traces, err := decode([]byte(text))
	if err != nil || traces.SpanCount() == 0 {
		if traces, err = decode(standardOTLP(text)); err != nil {
			return errBadOTLP
		}
	}
	r.failure = r.handler.Traces(r.place, traces)
	return nil
}

func (r *reader) otlpLogs(text string) error {
	decode := (&plog.JSONUnmarshaler{}).UnmarshalLogs
	logs, err := decode([]byte(text))
	if err != nil {
		if logs, err = decode(standardOTLP(text)); err != nil {
			return errBadOTLP
		}
	}
	r.failure = r.handler.Logs(r.place, logs)
	return nil
}

// Within a string the closing quote of a name is escaped, so these match only
// the document's own members.
var (
	idMember   = regexp.MustCompile(`"(?:trace|span|parentSpan|parent_span)(?:Id|_id)"\s*:\s*"[^"]+"`)
	olderNames = strings.NewReplacer(`"instrumentationLibrarySpans"`, `"scopeSpans"`, `"instrumentationLibrary"`, `"scope"`)
)

// standardOTLP undoes what protobuf's generic JSON and older versions do
// differently, as in Tempo's answers: ids in base64, and the names of scopes.
func standardOTLP(text string) []byte {
	return []byte(idMember.ReplaceAllStringFunc(olderNames.Replace(text), func(member string) string {
		start := strings.LastIndexByte(member[:len(member)-1], '"') + 1
		id := gjson.Parse(member[start-1:]).Str
		if raw, err := base64.StdEncoding.DecodeString(id); err == nil && strings.HasSuffix(id, "=") {
			id = hex.EncodeToString(raw)
		}
		size := 8
		if strings.HasPrefix(member, `"trace`) {
			size = 16
		}
		return member[:start] + hex.EncodeToString(idBytes(id, size)) + `"`
	}))
}
