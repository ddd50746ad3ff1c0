package benchobserveprocessor

import (
	"slices"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
	"github.com/benchcol/benchcol/internal/telemetry/recipe"
)

// batch stamps the items of one request, and counts for the metrics.
type batch struct {
	hasher     *hasher
	tools      *recipe.ToolHasher // holds text, so it ends with the request
	recognized map[string]int64
	cut        map[string]int64
	misses     int64

	found notes // reused from item to item

	// A model call mostly repeats what the one before it showed.
	lastPrompt, lastTools lastHash
	lastModel             lastModel
}

type lastModel struct {
	request, response      string
	settings               []genai.Setting
	name, checkpoint, hash string
}

type lastHash struct {
	from source
	hashed
}

// notes is what has been found out about one item. It is written only when all
// is read, since the view must not take a new attribute for the agent's.
type notes struct {
	texts     []note
	cut       []string
	requested []string
	provided  []string
}

type note struct{ key, value string }

func (n *notes) add(key, value string) {
	if value != "" {
		n.texts = append(n.texts, note{key, value})
	}
}

func (b *batch) stamp(view *genai.View, attrs pcommon.Map, reporter string) {
	found := b.read(view, attrs, reporter)
	b.write(found, view, attrs)
}

// stampLog also reads the answer in a record that holds nothing else.
func (b *batch) stampLog(view *genai.View, attrs pcommon.Map, reporter string) {
	found := b.read(view, attrs, reporter)
	if view.Role == "" {
		found.readAnswer(view)
	}
	b.write(found, view, attrs)
}

func (b *batch) read(view *genai.View, attrs pcommon.Map, reporter string) *notes {
	found := &b.found
	*found = notes{texts: found.texts[:0]}
	if prompt := view.Prompt(); prompt != (genai.Prompt{}) {
		record := ""
		if value, ok := attrs.Get(benchspan.Redaction); ok {
			record = value.Str()
		}
		b.addHash(found, benchspan.PromptHash, source{surface: benchspan.SurfacePrompt, prompt: prompt, record: record}, &b.lastPrompt)
	}
	if tools := view.Toolset(); tools != (genai.Toolset{}) {
		if view.Role == genai.RoleToolList {
			b.addHash(found, benchspan.MCPSurfaceHash, source{surface: benchspan.SurfaceMCP, tools: tools}, &b.lastTools)
		} else {
			b.addHash(found, benchspan.ToolHash, source{surface: benchspan.SurfaceTools, tools: tools}, &b.lastTools)
		}
	}
	role := view.Role
	if view.Tool == genai.ResourceRead { // it only reads, so one that is not held is reported and stops no run
		role = genai.RoleRetriever
	}
	found.add(benchspan.Role, string(role))
	found.add(benchspan.AgentName, benchspan.Identifier(view.Agent))
	switch role {
	case genai.RoleModel:
		found.add(benchspan.Reporter, reporter)
		found.add(benchspan.CallKey, benchspan.ShortDigest(view.ResponseID))
		b.addModel(found, view)
		found.readAnswer(view)
	case genai.RoleTool:
		found.add(benchspan.Reporter, reporter)
		found.add(benchspan.CallKey, benchspan.ShortDigest(view.CallID))
		found.add(benchspan.ToolName, benchspan.Identifier(view.Tool))
		found.add(benchspan.Executor, string(view.Executor()))
		found.add(benchspan.HandOffTo, benchspan.Identifier(view.HandOffTo()))
		if view.MayBeWaiting() {
			found.add(benchspan.Waiting, "true")
		}
	case genai.RoleRetriever:
		found.add(benchspan.ToolName, benchspan.Identifier(view.Tool))
	default:
		if view.IsGuardrail() {
			found.add(benchspan.Guardrail, "true")
		}
	}
	return found
}

func (b *batch) addHash(found *notes, key string, from source, last *lastHash) {
	if from != last.from { // comparing costs less than the cache's fingerprint
		result, cached := b.hasher.hash(from, b.tools)
		if *last = (lastHash{from, result}); !cached {
			b.misses++
		}
	}
	found.add(key, last.hash)
	if last.visibility == genai.CutShort {
		found.cut = append(found.cut, from.surface)
	}
}

func (b *batch) addModel(found *notes, view *genai.View) {
	settings, whole := view.Settings()
	last := &b.lastModel
	if view.RequestModel != last.request || view.ResponseModel != last.response || !slices.Equal(settings, last.settings) {
		*last = lastModel{
			request: view.RequestModel, response: view.ResponseModel, settings: settings,
			name: benchspan.Identifier(view.RequestModel), checkpoint: benchspan.Identifier(view.ResponseModel), hash: recipe.Model(view.RequestModel, settings),
		}
	}
	found.add(benchspan.Model, last.name)
	found.add(benchspan.Checkpoint, last.checkpoint)
	if !whole {
		found.cut = append(found.cut, benchspan.SurfaceModel)
	} else if view.RequestModel != "" {
		found.add(benchspan.ModelHash, last.hash)
	}
}

func (n *notes) readAnswer(view *genai.View) {
	answer := view.Output()
	for _, call := range answer.Calls() {
		n.requested = append(n.requested, benchspan.Identifier(call.Tool))
	}
	for _, call := range answer.ProviderCalls() {
		n.provided = append(n.provided, benchspan.Identifier(call.Tool))
	}
}

// write keeps what another SDK or an OTTL statement has already set.
func (b *batch) write(found *notes, view *genai.View, attrs pcommon.Map) {
	if len(found.texts)+len(found.cut)+len(found.requested)+len(found.provided) == 0 {
		return
	}
	b.recognized[view.Dialect]++
	found.add(benchspan.Dialect, view.Dialect)
	const others = 4 // two counts and two lists
	attrs.EnsureCapacity(attrs.Len() + len(found.texts) + others)
	for _, text := range found.texts {
		if value, existed := attrs.GetOrPutEmpty(text.key); !existed {
			value.SetStr(text.value)
		}
	}
	putCount(attrs, benchspan.InputTokens, view.InputTokens)
	putCount(attrs, benchspan.OutputTokens, view.OutputTokens)
	putList(attrs, benchspan.RequestedTools, found.requested)
	putList(attrs, benchspan.ProviderTools, found.provided)
	putList(attrs, benchspan.CutShort, found.cut)
	for _, surface := range found.cut {
		b.cut[surface]++
	}
}

func putCount(attrs pcommon.Map, key string, count genai.Count) {
	if _, existed := attrs.Get(key); count.Known && !existed {
		attrs.PutInt(key, count.N)
	}
}

func putList(attrs pcommon.Map, key string, items []string) {
	if len(items) == 0 {
		return
	}
	list := attrs.PutEmptySlice(key)
	for _, item := range items {
		list.AppendEmpty().SetStr(item)
	}
}
