package mcpproxy

import (
	"cmp"
	"regexp"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
)

// stockFailure is how the official servers word a failure. Some frameworks'
// spans keep that text, and not that it was a failure.
var stockFailure = regexp.MustCompile(`^(Error executing tool \S+($|: )|MCP error -?\d+: )`)

// toolResult rebuilds a tools/call result from whatever a trace kept of one: the
// whole result, its content, or the value that the model was shown. Output is nil
// for a tool with no schema. It reports whether the structured content had to be mended.
func toolResult(a answer, output *schema, args jsontext.Value) (_ []byte, isMended bool) {
	recorded := a.Result
	if a.Error != nil {
		recorded = jsonvalue.Quote(a.Error.Message)
	}
	value := opened(recorded)
	result, ok := wholeResult(value)
	if !ok {
		content, ok := contentIn(decode(value))
		if !ok {
			content = []object{textBlock(jsonvalue.Text(recorded))}
		}
		result = &callResult{Content: content}
		texts := textsOf(content)
		result.IsError = len(texts) == 1 && stockFailure.MatchString(texts[0])
	}
	result.ResultType, result.IsError = "complete", result.IsError || a.Error != nil
	switch {
	case output == nil:
	case result.Structured != nil:
		isMended = result.fit(output, result.Structured)
	case !result.IsError:
		isMended = result.structure(output, args)
	}
	return encode(result), isMended
}

// resourceResult rebuilds a resources/read result from a whole one, its contents, or the resource's text.
func resourceResult(recorded jsontext.Value, uri string) []byte {
	contents, ok := resourcesIn(decode(opened(recorded)))
	if !ok {
		contents = []object{{"uri": uri, "text": jsonvalue.Text(recorded)}}
	}
	// A client that cached the answer would carry it into the next case.
	return jsonvalue.Encode(object{"resultType": "complete", "contents": asList(contents), "ttlMs": number(0), "cacheScope": "private"})
}

// clientsWording is what the TypeScript client makes of an error's code and message.
var clientsWording = regexp.MustCompile(`(?s)^MCP error (-?\d{1,9}): (.*)`)

// protocolError gives a recorded failure as the server sent it, and says of any other that it is benchcol's.
func protocolError(f *failure) *jsonrpc.Error {
	if f.Kind != "tool" {
		return &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "benchcol: " + f.Message}
	}
	if match := clientsWording.FindStringSubmatch(f.Message); match != nil {
		code, _ := strconv.ParseInt(match[1], 10, 64) // of nine digits at most
		return &jsonrpc.Error{Code: code, Message: match[2]}
	}
	return &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: f.Message}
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
