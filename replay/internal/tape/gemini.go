package tape

import (
	"cmp"
	"errors"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

const geminiParts = "candidates.0.content.parts"

var gemini = api{
	list: "contents", calls: geminiParts, usage: "usageMetadata", results: "parts",
	read: readGemini, callIn: functionCallIn, said: geminiSaid, items: geminiItems, whole: geminiAnswer, stream: streamGemini, gather: gatherGemini,
}

// The methods that call a model.
const (
	geminiWhole  = "generateContent"
	geminiStream = "streamGenerateContent"
)

// geminiPlace is an endpoint, which names the model that other APIs have in the body.
type geminiPlace struct{ before, model, method string }

var geminiEndpoint = regexp.MustCompile(`^(.*?[mM]odels/)(.+):(\w+)$`)

func geminiPlaceOf(endpoint string) geminiPlace {
	if match := geminiEndpoint.FindStringSubmatch(endpoint); match != nil {
		return geminiPlace{match[1], match[2], match[3]}
	}
	return geminiPlace{}
}

// readGemini reads a request of generateContent. A call with no id has its tool's name for one.
func readGemini(body object) (*Request, error) {
	if !body["contents"].IsArray() && !body["contents"].IsObject() {
		return nil, errors.New(`"contents" must be an array`)
	}
	waiting := unanswered{}
	request := Request{System: waiting.readParts(body.either("systemInstruction", "system_instruction")).Text()}
	for _, item := range body["contents"].Array() {
		role := benchmark.RoleUser
		if item.Get("role").Str == "model" {
			role = benchmark.RoleAssistant
		}
		request.add(role, waiting.readParts(item)...)
	}
	return &request, nil
}

// unanswered has the ids of each tool's calls, for the results that give none.
type unanswered map[string][]string

func (waiting unanswered) readParts(item gjson.Result) (content benchmark.Content) {
	for _, raw := range item.Get("parts").Array() {
		part := objectOf(raw)
		result := objectOf(part.either("functionResponse", "function_response"))
		file := objectOf(gjson.Parse(part.either("inlineData", "inline_data").Raw + part.either("fileData", "file_data").Raw))
		switch call, isCall := functionCallIn(raw); {
		case isCall:
			content, waiting[call.ToolName] = append(content, call), append(waiting[call.ToolName], call.ToolCallID)
		case len(result) > 0:
			id := result["name"].Str
			if ids := waiting[id]; len(ids) > 0 {
				id, waiting[id] = ids[0], ids[1:]
			}
			content = append(content, geminiResult(cmp.Or(result["id"].Str, id), result["response"]))
		case len(file) > 0:
			content = append(content, benchmark.Part{Type: benchmark.PartFile, Data: cmp.Or(file["data"].Str, file.either("fileUri", "file_uri").Str)})
		case part["text"].Exists() && !part["thought"].Bool():
			content = append(content, textPart(part["text"].Str))
		}
	}
	return content
}

// geminiResult opens the object that a client puts a result or a failure in.
func geminiResult(id string, response gjson.Result) benchmark.Part {
	output, members := benchmark.ToolOutput{Type: "json", Value: jsontext.Value(rawOf(response))}, objectOf(response)
	if inner := cmp.Or(members["result"].Raw, members["output"].Raw, members["error"].Raw); inner != "" && len(members) == 1 {
		if output.Value = jsontext.Value(inner); members["error"].Exists() {
			output.Type = errorText
		}
	} else if members["name"].Exists() && members["content"].Exists() && len(members) == 2 { // the AI SDK's
		output.Value = jsontext.Value(members["content"].Raw)
	}
	return benchmark.Part{Type: benchmark.PartToolResult, ToolCallID: id, Output: &output}
}

func functionCallIn(part gjson.Result) (benchmark.Part, bool) {
	call := objectOf(objectOf(part).either("functionCall", "function_call"))
	return callPart(cmp.Or(call["id"].Str, call["name"].Str), call["name"].Str, call["args"]), len(call) > 0
}

func geminiSaid(answer gjson.Result, _ object) []gjson.Result {
	return []gjson.Result{object{"role": parsed("model"), "parts": answer.Get(geminiParts)}.value()}
}

func geminiItems(messages []benchmark.Message) (items []gjson.Result) {
	for _, side := range bySide(messages) {
		var parts []fields
		for _, part := range side.Content {
			parts = append(parts, geminiPart(part))
		}
		items = append(items, parsed(fields{"role": strings.Replace(side.Role, benchmark.RoleAssistant, "model", 1), "parts": parts}))
	}
	return items
}

func geminiPart(part benchmark.Part) fields {
	call := fields{"name": part.ToolName}
	if part.ToolCallID != part.ToolName {
		call["id"] = part.ToolCallID
	}
	switch mediaType, data, isInline := attachmentOf(part); {
	case part.Type == benchmark.PartText:
		return fields{"text": part.Text}
	case part.Type == benchmark.PartToolCall:
		call["args"] = inputOf(part)
		return fields{"functionCall": call}
	case part.Output != nil:
		key, value := "result", part.Output.Value
		if part.Output.IsError() {
			key = "error"
		}
		// A result that was recorded from a tool message is the text of its JSON.
		if inner := jsontext.Value(resultText(part)); (inner.Kind() == '{' || inner.Kind() == '[') && inner.IsValid(jsonvalue.Lenient) {
			value = inner
		}
		call["response"] = fields{key: value}
		return fields{"functionResponse": call}
	case isInline:
		return fields{"inlineData": fields{"mimeType": mediaType, "data": data}}
	default:
		return fields{"fileData": fields{"mimeType": mediaType, "fileUri": data}}
	}
}

// geminiSkipSignature is Google's own word for a call that its model did not make. A fork sends it back.
const geminiSkipSignature = "skip_thought_signature_validator"

func geminiAnswer(a *answer) any {
	var parts []fields
	if a.text != "" || len(a.calls) == 0 {
		parts = append(parts, fields{"text": a.text})
	}
	for i, call := range a.calls {
		if parts = append(parts, geminiPart(call)); i == 0 {
			parts[len(parts)-1]["thoughtSignature"] = geminiSkipSignature
		}
	}
	return fields{
		"responseId": a.serial, "modelVersion": a.model(),
		"candidates":    []fields{{"index": 0, "content": fields{"role": "model", "parts": parts}, "finishReason": "STOP"}},
		"usageMetadata": fields{"promptTokenCount": a.InputTokens, "candidatesTokenCount": a.OutputTokens, "totalTokenCount": a.InputTokens + a.OutputTokens},
	}
}

// streamGemini sends the texts in pieces, and the calls together in the last chunk.
func streamGemini(answer gjson.Result, _ object, stream *events) {
	parts, chunk := answer.Get(geminiParts).Array(), objectOf(answer).without("usageMetadata")
	for len(parts) > 0 && parts[0].Get("text").Str != "" {
		part := objectOf(parts[0])
		send := func(part object) {
			stream.data(chunk.with(fields{"candidates": []fields{{"index": 0, "content": fields{"role": "model", "parts": []any{part}}}}}))
		}
		cut := pieces(part["text"].Str)
		for _, piece := range cut[:len(cut)-1] {
			send(part.without("thoughtSignature").with(fields{"text": piece}))
		}
		if part = part.with(fields{"text": cut[len(cut)-1]}); len(parts) == 1 {
			parts[0] = part.value()
			break
		}
		send(part)
		parts = parts[1:]
	}
	if len(parts) > 0 {
		answer = setAt(answer, geminiParts, listOf(parts))
	}
	stream.data(answer)
}

func gatherGemini(chunks []gjson.Result) (answer gjson.Result, isWhole bool) {
	answer = piled(chunks)
	return answer, answer.Get("candidates.0.finishReason").Exists() || answer.Get("promptFeedback.blockReason").Exists()
}
