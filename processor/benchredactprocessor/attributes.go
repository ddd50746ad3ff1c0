package benchredactprocessor

import (
	"slices"
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/privacy/detect"
	"github.com/benchcol/benchcol/internal/privacy/redact"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// place is what a set of attributes belongs to.
type place uint8

const (
	onSubject place = iota // a span or log record, the only place for a record
	onDetail               // an event or link
	onSource               // a resource or scope, which describes a program and not a conversation
)

func (v *visitor) attributes(attrs pcommon.Map, on place) {
	if on != onSubject && v.reading {
		attrs.RemoveIf(func(name string, _ pcommon.Value) bool { return name == benchspan.Redaction })
	}
	for name, value := range attrs.All() {
		if name == benchspan.Redaction {
			continue
		}
		holding := genai.HoldingOf(name)
		key := v.keyOf(name, holding)
		if v.config.Content == ContentWithhold && !key.IsEvidence() && v.isContent(name, value, holding, on) {
			v.withhold(value, key)
		} else {
			v.value(value, key, 0)
		}
	}
	v.names(attrs, redact.Key{})
}

func (v *visitor) keyOf(name string, holding genai.Holding) redact.Key {
	if strings.HasPrefix(name, benchspan.Prefix) && !benchspan.IsContent(name) {
		if name == benchspan.CallKey || name == benchspan.Reporter || name == benchspan.Checks ||
			strings.Contains(name, "digest") || strings.HasSuffix(name, "hash") {
			return redact.Key{Key: detect.DigestKey()}
		}
		return redact.Key{Key: detect.EvidenceKey()}
	}
	if holding == genai.HoldsToolSchema {
		return v.scope.Child(redact.Key{Key: detect.SchemaKey()}, name)
	}
	return v.scope.Child(redact.Key{}, name)
}

// isContent fails closed: on a span, any text that is not known to be metadata is content.
func (v *visitor) isContent(name string, value pcommon.Value, holding genai.Holding, on place) bool {
	switch {
	case slices.Contains(v.config.MetadataKeys, name):
		return false
	case holding == genai.HoldsContent || holding == genai.HoldsToolSchema || benchspan.IsContent(name) || commandLines[name]:
		return true
	case on == onSource:
		return false
	}
	switch value.Type() {
	case pcommon.ValueTypeStr, pcommon.ValueTypeSlice:
		return holding != genai.HoldsMetadata && !generalMetadata[name]
	case pcommon.ValueTypeMap, pcommon.ValueTypeBytes:
		return true
	}
	return false
}

// commandLines can hold a prompt.
var commandLines = setOf("process.command_args process.command_line")

// generalMetadata is the text of the general semantic conventions that quotes no request.
var generalMetadata = setOf(`
	session.id user.id enduser.id event.name error.type exception.type exception.escaped otel.status_code
	code.function code.function.name code.namespace code.filepath code.file.path thread.name
	http.method http.request.method http.route http.scheme http.flavor http.host url.scheme url.template
	server.address network.protocol.name network.protocol.version network.transport net.peer.name peer.service
	user_agent.original http.user_agent rpc.system rpc.service rpc.method jsonrpc.request.id
	db.system db.system.name db.namespace db.operation.name db.collection.name db.response.status_code
	messaging.system messaging.operation.name messaging.operation.type messaging.destination.name
	service.name service.version deployment.environment deployment.environment.name`)

func setOf(names string) map[string]bool {
	set := map[string]bool{}
	for name := range strings.FieldsSeq(names) {
		set[name] = true
	}
	return set
}
