package mcpproxy

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
)

// outputShape is the structured content that a tool's schema promises. Clients
// reject a result without it, and a trace often holds only the text.
type outputShape int

const (
	unstructured outputShape = iota
	object
	// boxed and boxedText are {"result": …}, as servers wrap what is not an object.
	boxed
	boxedText
)

func outputShapes(list []byte) map[string]outputShape {
	shapes := map[string]outputShape{}
	for _, tool := range gjson.GetBytes(list, "tools").Array() {
		schema, shape := tool.Get("outputSchema"), unstructured
		isBox := len(schema.Get("properties").Map()) == 1 && schema.Get("properties.result").Exists()
		switch {
		case isBox && schema.Get("properties.result.type").Str == "string":
			shape = boxedText
		case isBox:
			shape = boxed
		case schema.IsObject():
			shape = object
		}
		shapes[tool.Get("name").Str] = shape
	}
	return shapes
}

// toolResult rebuilds a tools/call result from whatever a trace kept of one:
// the whole result, its content, or the value that the model was shown.
func toolResult(a answer, shape outputShape) []byte {
	result := map[string]jsontext.Value{"resultType": jsonvalue.Quote("complete")}
	recorded := unquoted(a.Result)
	switch parsed := gjson.ParseBytes(recorded); {
	case a.Error != nil:
		result["content"], result["isError"] = textContent(a.Error.Message), jsontext.Value("true")
	case isWholeResult(parsed):
		for key, value := range parsed.Map() {
			result[key] = jsontext.Value(value.Raw)
		}
	case isContent(parsed) && len(parsed.Array()) > 0:
		result["content"] = recorded
	case parsed.Get("type").Str == "content" && isContent(parsed.Get("value")): // as the AI SDK shows it
		result["content"] = jsontext.Value(parsed.Get("value").Raw)
	default:
		result["content"] = textContent(jsonvalue.Text(a.Result))
	}
	if shape != unstructured && result["structuredContent"] == nil && string(result["isError"]) != "true" {
		if structured := structure(gjson.GetBytes(result["content"], "0.text").Str, shape); structured != nil {
			result["structuredContent"] = structured
		}
	}
	return encode(result)
}

func structure(text string, shape outputShape) jsontext.Value {
	value := jsontext.Value(text)
	if !value.IsValid() {
		value = jsonvalue.Quote(text)
	}
	members := gjson.ParseBytes(value).Map()
	_, hasResult := members["result"]
	switch {
	case value.Kind() == '{' && (shape == object || (hasResult && len(members) == 1)):
		return value
	case shape == object:
		return nil
	case shape == boxedText:
		value = jsonvalue.Quote(text)
	}
	return encode(map[string]jsontext.Value{"result": value})
}

// isWholeResult tells a result from a tool's own object that has a content key.
func isWholeResult(value gjson.Result) bool {
	for key := range value.Map() {
		if !slices.Contains([]string{"content", "structuredContent", "isError", "resultType", "_meta"}, key) {
			return false
		}
	}
	return value.IsObject() && isContent(value.Get("content"))
}

func isContent(value gjson.Result) bool {
	payloads := map[string]string{"text": "text", "image": "data", "audio": "data", "resource": "resource", "resource_link": "uri"}
	return value.IsArray() && !slices.ContainsFunc(value.Array(), func(block gjson.Result) bool {
		payload, known := payloads[block.Get("type").Str]
		return !known || !block.Get(payload).Exists()
	})
}

func textContent(text string) jsontext.Value {
	return encode([]map[string]string{{"type": "text", "text": text}})
}

func encode(value any) jsontext.Value {
	data, _ := json.Marshal(value, jsonvalue.Lenient, json.Deterministic(true)) // of strings and valid JSON only
	return data
}

// unquoted gives the JSON inside a string, if that is an object or an array.
func unquoted(value jsontext.Value) jsontext.Value {
	inner := jsontext.Value(jsonvalue.Text(value))
	if kind := inner.Kind(); (kind == '{' || kind == '[') && inner.IsValid() {
		return inner
	}
	return value
}

// outcomeOf reads a live tool's answer.
func outcomeOf(response *jsonrpc.Response) outcome {
	if response.Error != nil {
		return outcome{Error: &failure{"tool", response.Error.Error()}}
	}
	result := gjson.ParseBytes(response.Result)
	if result.Get("isError").Bool() {
		return outcome{Error: &failure{"tool", cmp.Or(result.Get("content.0.text").Str, "the tool failed")}}
	}
	// The ledger looks for an entity's fields in the tool's own value.
	if structured := result.Get("structuredContent"); structured.Exists() {
		return outcome{Result: jsontext.Value(structured.Raw)}
	}
	if text := result.Get("content.0.text"); text.Exists() && result.Get("content.#").Int() == 1 {
		return outcome{Result: jsontext.Value(text.Raw)}
	}
	return outcome{Result: jsontext.Value(response.Result)}
}
