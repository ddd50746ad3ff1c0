package benchredactprocessor

import (
	"cmp"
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
	onDetail               // an event, link, data point or exemplar
	onSource               // a resource or scope, which describes a program and not a conversation
)

func (v *visitor) attributes(attrs pcommon.Map, on place) {
	if on != onSubject && v.reading {
		attrs.RemoveIf(func(name string, _ pcommon.Value) bool { return name == benchspan.Redaction })
	}
	visit := func(name string, value pcommon.Value) {
		if name != benchspan.Redaction {
			v.attribute(name, value, on)
			v.account(name)
		}
	}
	if isInOrder(attrs) {
		for name, value := range attrs.All() {
			visit(name, value)
		}
	} else {
		for _, each := range inOrder(attrs) {
			visit(each.name, each.value)
		}
	}
	v.names(attrs, redact.Key{})
	v.account("attribute.key")
}

func (v *visitor) attribute(name string, value pcommon.Value, on place) {
	known := v.meaningOf(name)
	holding, key := known.holding, v.keyOf(name, value, known.holding)
	switch {
	case v.scope.Spares(key):
	case v.config.Content == ContentWithhold && !key.IsEvidence() && v.isContent(name, value, holding, on):
		if holding != genai.HoldsSettings || !v.settings(value, key) {
			v.withhold(value, key)
		}
	case known.isInfrastructure:
		v.infrastructure(value, key)
	default:
		v.value(value, key, 0)
	}
}

// meaning is what an attribute's name says about its value.
type meaning struct {
	name             string
	holding          genai.Holding
	isInfrastructure bool
}

// meanings remembers a batch's recent names, which its spans repeat. Each has two places.
type meanings [64][2]meaning

func (v *visitor) meaningOf(name string) meaning {
	n := len(name)
	places := &v.meanings[0]
	if n > 0 {
		places = &v.meanings[(31*n+7*int(name[n/2])+int(name[n-1]))%len(v.meanings)]
	}
	for i := range places {
		if places[i].name == name {
			return places[i]
		}
	}
	known := meaning{name: name, holding: genai.HoldsMetadata}
	known.isInfrastructure = infrastructure[name] && (v.config.DefaultAllowKeys == nil || *v.config.DefaultAllowKeys)
	if !known.isInfrastructure {
		known.holding = cmp.Or(generalHoldings[name], genai.HoldingOf(name))
	}
	places[0], places[1] = known, places[0]
	return known
}

// programKey is for what a programmer named. As in a tool's schema, Ida and
// Claude are no people there, but an e-mail address or a secret still counts.
var programKey = redact.Key{Key: detect.SchemaKey()}

func (v *visitor) keyOf(name string, value pcommon.Value, holding genai.Holding) redact.Key {
	if strings.HasPrefix(name, benchspan.Prefix) && !benchspan.IsContent(name) {
		if name == benchspan.CallKey || name == benchspan.Reporter || name == benchspan.Checks ||
			strings.Contains(name, "digest") || strings.HasSuffix(name, "hash") {
			return redact.Key{Key: detect.DigestKey()}
		}
		return redact.Key{Key: detect.EvidenceKey()}
	}
	if holding == genai.HoldsToolSchema || holding == genai.HoldsMetadata && isShortName(value.Str()) {
		return v.scope.Child(programKey, name)
	}
	key := v.scope.Child(redact.Key{}, name)
	if name == "enduser.id" && !strings.Contains(value.Str(), "@") {
		return v.scope.OfAccount(key) // the conventions call it personal, and an address is found as one
	}
	return key
}

// isShortName is false of a sentence or a document in the place of a name.
func isShortName(text string) bool {
	const maxWords = 4
	return text != "" && !strings.Contains(text, "{") && strings.Count(text, " ") < maxWords
}

// isContent fails closed: on a span, any text that is not known to be metadata is content.
func (v *visitor) isContent(name string, value pcommon.Value, holding genai.Holding, on place) bool {
	switch {
	case slices.Contains(v.config.MetadataKeys, name):
		return false
	case holding == genai.HoldsContent || holding == genai.HoldsToolSchema || holding == genai.HoldsSettings || benchspan.IsContent(name):
		return true
	case on == onSource:
		return false
	}
	switch value.Type() {
	case pcommon.ValueTypeStr, pcommon.ValueTypeSlice:
		// Some name a trace after the question that began it.
		isSentence := holding == genai.HoldsLabel && strings.Count(value.AsString(), " ") >= maxSpanNameWords
		return isSentence || holding != genai.HoldsMetadata && holding != genai.HoldsLabel
	case pcommon.ValueTypeMap, pcommon.ValueTypeBytes:
		return true
	}
	return false
}

// generalHoldings has the attributes of the general semantic conventions.
var generalHoldings = func() map[string]genai.Holding {
	all := map[string]genai.Holding{}
	for holding, names := range map[genai.Holding]string{
		genai.HoldsMetadata: `
			event.name error.type exception.type exception.escaped otel.status_code
			code.function code.function.name code.namespace
			http.method http.request.method http.route http.scheme http.flavor url.scheme url.template
			user_agent.original http.user_agent
			network.protocol.name network.protocol.version network.transport network.type network.io.direction
			peer.service rpc.system rpc.service rpc.method jsonrpc.request.id
			db.system db.system.name db.operation.name db.collection.name db.response.status_code
			db.client.connection.state messaging.system messaging.operation.name messaging.operation.type
			service.name service.version deployment.environment deployment.environment.name
			cpu.mode system.device system.memory.state system.filesystem.state disk.io.direction
			jvm.memory.type jvm.memory.pool.name jvm.gc.name jvm.gc.action jvm.thread.state go.memory.type`,
		genai.HoldsLabel: `
			session.id session.previous_id user.id user.hash user.roles enduser.id enduser.pseudo.id enduser.role
			code.filepath code.file.path thread.name http.host server.address net.peer.name db.namespace
			messaging.destination.name`,
		genai.HoldsContent: "process.command_args process.command_line container.command_args container.command_line", // they can hold a prompt
	} {
		for name := range strings.FieldsSeq(names) {
			all[name] = holding
		}
	}
	return all
}()

func setOf(names string) map[string]bool {
	set := map[string]bool{}
	for name := range strings.FieldsSeq(names) {
		set[name] = true
	}
	return set
}
