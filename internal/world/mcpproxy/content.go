package mcpproxy

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/base/pyvalue"
)

// A trace holds MCP's objects as an SDK or a framework spells them. What is not
// exactly such an object is the tool's own data.

type object = map[string]any

type callResult struct {
	ResultType string         `json:"resultType"`
	Content    []object       `json:"content"`
	Structured jsontext.Value `json:"structuredContent,omitzero"`
	IsError    bool           `json:"isError,omitzero"`
	Meta       jsontext.Value `json:"_meta,omitzero"`
}

// opened gives the object or list in a recorded value that is JSON text or Python's repr.
func opened(recorded jsontext.Value) jsontext.Value {
	if recorded = unquoted(recorded); recorded.Kind() == '"' {
		if converted, ok := pyvalue.ToJSON(jsonvalue.Text(recorded)); ok {
			return jsontext.Value(converted)
		}
	}
	return recorded
}

// decode is nil where there is no value.
func decode(raw jsontext.Value) any {
	value, _ := jsonvalue.Parse(raw)
	return value
}

var wireNames = map[string]string{
	"structured_content": "structuredContent", "is_error": "isError", "result_type": "resultType", "meta": "_meta",
	"mime_type": "mimeType", "mediaType": "mimeType", "base64": "data", "ttl_ms": "ttlMs", "cache_scope": "cacheScope",
}

// onWire respells an object's members as the protocol has them, less the nulls that
// Python writes and clients reject. It is nil unless each is one of the names given.
func onWire(value any, names string) object {
	members, _ := value.(object)
	wire := object{}
	for name, member := range members {
		if respelt, ok := wireNames[name]; ok {
			name = respelt
		}
		if member == nil || name == pyvalue.Class {
			continue
		}
		if name != "_meta" && !slices.Contains(strings.Fields(names), name) {
			return nil
		}
		wire[name] = member
	}
	return wire
}

func hasTexts(members object, names string) bool {
	return !slices.ContainsFunc(strings.Fields(names), func(name string) bool {
		_, isText := members[name].(string)
		return !isText
	})
}

func wholeResult(raw jsontext.Value) (*callResult, bool) {
	members := onWire(decode(raw), "content structuredContent isError resultType")
	result := &callResult{IsError: members["isError"] == true}
	if members["structuredContent"] != nil { // as it was spelt, since a model may be shown it
		result.Structured = jsontext.Value(cmp.Or(gjson.GetBytes(raw, "structuredContent").Raw, gjson.GetBytes(raw, "structured_content").Raw))
	}
	if meta, ok := members["_meta"].(object); ok {
		result.Meta = jsonvalue.Encode(meta)
	}
	var ok bool
	result.Content, ok = each(members["content"], block)
	return result, ok || (members["content"] == nil && result.Structured != nil)
}

// contentIn finds the blocks in a list of them, in one alone, or in the AI SDK's output.
func contentIn(value any) ([]object, bool) {
	if output := onWire(value, "type value"); output["type"] == "content" {
		return each(output["value"], block)
	}
	if one := block(value); one != nil {
		return []object{one}, true
	}
	blocks, ok := each(value, block)
	return blocks, ok && len(blocks) > 0
}

var blockMembers = map[any]struct{ texts, others string }{
	"text":          {"text", "id"}, // LangChain gives each an id
	"image":         {"data mimeType", "id"},
	"audio":         {"data mimeType", "id"},
	"resource":      {"", "resource"},
	"resource_link": {"uri name", "title description mimeType size icons"},
}

// block is nil for what is no content block.
func block(value any) object {
	members, _ := value.(object)
	kind, _ := members["type"].(string)
	members = maps.Clone(members)
	url, _ := members["image_url"].(string)
	switch mimeType, data, isData := strings.Cut(strings.TrimPrefix(url, "data:"), ";base64,"); {
	case isData && (kind == "image" || kind == "input_image"): // the OpenAI Agents SDK's
		return object{"type": "image", "mimeType": mimeType, "data": data}
	case kind == "image-data" || kind == "media": // the AI SDK's
		members["type"] = "image"
	case kind == "input_text":
		members["type"] = "text"
	case kind == "":
		return nil
	}
	form, isKnown := blockMembers[members["type"]]
	members = onWire(members, "type annotations "+form.texts+" "+form.others)
	if !isKnown || members == nil || !hasTexts(members, form.texts) {
		return nil
	}
	delete(members, "id")
	if annotations := onWire(members["annotations"], "audience priority lastModified"); len(annotations) > 0 {
		members["annotations"] = annotations
	} else {
		delete(members, "annotations")
	}
	if kind == "resource" {
		embedded := resource(members["resource"])
		if embedded == nil {
			return nil
		}
		members["resource"] = embedded
	}
	return members
}

// resource is nil for what is not a resource's contents.
func resource(value any) object {
	if members := onWire(value, "uri mimeType text blob"); hasTexts(members, "uri text") || hasTexts(members, "uri blob") {
		return members
	}
	return nil
}

// resourcesIn finds the contents in a whole result, in a list of them, or in one alone.
func resourcesIn(value any) ([]object, bool) {
	if result := onWire(value, "contents resultType ttlMs cacheScope"); result["contents"] != nil {
		return each(result["contents"], resource)
	}
	if one := resource(value); one != nil {
		return []object{one}, true
	}
	contents, ok := each(value, resource)
	return contents, ok && len(contents) > 0
}

// each reports false unless value is a list of which every item can be read.
func each(value any, read func(any) object) ([]object, bool) {
	items, isList := value.([]any)
	objects := make([]object, len(items))
	for i, item := range items {
		if objects[i] = read(item); objects[i] == nil {
			return nil, false
		}
	}
	return objects, isList
}

func textBlock(text string) object { return object{"type": "text", "text": text} }

func textsOf(content []object) (texts []string) {
	for _, block := range content {
		if text, ok := block["text"].(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

func asList[T any](items []T) []any {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = item
	}
	return list
}

func number(n float64) json.Number { return json.Number(strconv.FormatFloat(n, 'f', -1, 64)) }
