package scripted

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// gemini is generateContent and streamGenerateContent. As at Google, the calls of
// a model named gemini-2… have no ids.
type gemini struct{ model *Model }

type geminiContent struct {
	Role  string
	Parts []struct {
		Text, ThoughtSignature string
		Thought                bool
		FunctionCall           *Call
		FunctionResponse       *struct {
			ID, Name string
			Response object
		}
	}
}

// geminiForm is how a request wants its reply.
type geminiForm struct{ asEvents, withThoughts bool }

func (gemini) failure(r refusal) object {
	status := map[int]string{http.StatusNotFound: "NOT_FOUND", http.StatusTooManyRequests: "RESOURCE_EXHAUSTED", http.StatusInternalServerError: "INTERNAL"}[r.status]
	return object{"error": object{"code": r.status, "status": cmp.Or(status, "INVALID_ARGUMENT"), "message": r.message}}
}

func (gemini) read(r *Request, h *http.Request) error {
	var method string
	r.model, method, _ = strings.Cut(h.PathValue("action"), ":")
	if r.stream = method == "streamGenerateContent"; !r.stream && method != "generateContent" {
		return refusal{status: http.StatusNotFound, message: "no method " + method}
	}
	var sent struct {
		SystemInstruction geminiContent
		Contents          []geminiContent
		Tools             []struct{ FunctionDeclarations []struct{ Name string } }
		ToolConfig        struct {
			FunctionCallingConfig struct {
				Mode                 string
				AllowedFunctionNames []string
			}
		}
		GenerationConfig struct{ ThinkingConfig map[string]any }
	}
	if err := json.Unmarshal(r.Body, &sent); err != nil {
		return err
	}
	thinking := sent.GenerationConfig.ThinkingConfig
	r.held = geminiForm{asEvents: h.URL.Query().Get("alt") == "sse", withThoughts: thinking["includeThoughts"] == true || thinking["include_thoughts"] == true}
	for _, part := range sent.SystemInstruction.Parts {
		r.System += part.Text
	}
	for _, tool := range sent.Tools {
		for _, declaration := range tool.FunctionDeclarations {
			r.Tools = append(r.Tools, declaration.Name)
		}
	}
	config := sent.ToolConfig.FunctionCallingConfig
	r.choice = choice{forced: config.Mode == "ANY", forbidden: config.Mode == "NONE", among: config.AllowedFunctionNames}
	for i, content := range sent.Contents {
		// A client keeps each chunk of a streamed answer as a content of its own.
		if i == 0 || content.Role != "model" || sent.Contents[i-1].Role != "model" {
			r.nextMessage()
		}
		if err := r.addParts(content); err != nil {
			return fmt.Errorf("contents[%d]: %w", i, err)
		}
	}
	return nil
}

func (r *Request) addParts(content geminiContent) error {
	role := map[string]string{"": "user", "user": "user", "model": "assistant"}[content.Role]
	if role == "" || len(content.Parts) == 0 {
		return errors.New("a content needs parts, and the role user or model")
	}
	for _, part := range content.Parts {
		switch result := part.FunctionResponse; {
		case part.FunctionCall != nil:
			r.thought = part.ThoughtSignature
			r.add(Message{Role: "call", Call: *part.FunctionCall})
		case result != nil && (result.Name == "" || result.Response == nil):
			return errors.New("a function response needs a name and a response")
		case result != nil:
			r.add(Message{Role: "tool", Text: encode(result.Response), Call: Call{ID: result.ID, Name: result.Name}})
		case !part.Thought:
			r.addText(role, part.Text)
		}
	}
	return nil
}

// checkSignatures wants the first call of each of this turn's rounds signed. Google
// documents two values that stand in for a signature, on calls that its model did
// not make.
func (r *Request) checkSignatures() error {
	place := 0
	for _, call := range r.Messages[r.turnStart():] {
		if !r.reasons || call.Role != "call" || call.place == place {
			continue
		}
		place = call.place
		isExcused := call.thought == "skip_thought_signature_validator" || call.thought == "context_engineering_is_the_way_to_go"
		// Bytes may come in either base64 alphabet.
		if !isExcused && strings.NewReplacer("-", "+", "_", "/").Replace(call.thought) != sign(call.Name) {
			return fmt.Errorf("the function call %q is missing its thought_signature", call.Name)
		}
	}
	return nil
}

func (g gemini) reply(r Request, answer Answer) reply {
	form := r.held.(geminiForm)
	chunks := geminiChunks(r, answer, form.withThoughts)
	id := g.model.newID("")
	response := func(parts []object, isLast bool) object {
		candidate := object{"index": 0, "content": object{"role": "model", "parts": parts}}
		usage := object{"promptTokenCount": r.Billed.In, "totalTokenCount": r.Billed.In}
		if isLast {
			candidate["finishReason"] = "STOP"
			// Thoughts are billed as output, but counted apart from it.
			usage["candidatesTokenCount"], usage["totalTokenCount"] = r.Billed.Out-words(answer.thought), r.Billed.In+r.Billed.Out
			if answer.thought != "" {
				usage["thoughtsTokenCount"] = words(answer.thought)
			}
		}
		return object{"candidates": []object{candidate}, "usageMetadata": usage, "modelVersion": r.model, "responseId": id}
	}
	if !r.stream {
		return reply{body: response(slices.Concat(chunks...), true)}
	}
	var list []object
	var stream reply
	for i, parts := range chunks {
		list = append(list, response(parts, i == len(chunks)-1))
		stream.events = append(stream.events, "data: "+encode(list[i])+"\r\n\r\n")
	}
	if form.asEvents {
		return stream
	}
	return reply{body: list}
}

// geminiChunks has an answer's parts, grouped as a stream would send them.
func geminiChunks(r Request, answer Answer, withThoughts bool) (chunks [][]object) {
	addText := func(text string, fields object) {
		cut := pieces(text)
		if !r.stream && text != "" {
			cut = []string{text}
		}
		for _, piece := range cut {
			chunks = append(chunks, []object{with(fields, object{"text": piece})})
		}
	}
	if withThoughts {
		addText(answer.thought, object{"thought": true})
	}
	addText(answer.Text, object{})
	var calls []object
	for _, call := range answer.Calls {
		made := object{"name": call.Name, "args": call.Args}
		if !strings.HasPrefix(r.model, "gemini-2") {
			made["id"] = call.ID
		}
		calls = append(calls, object{"functionCall": made})
	}
	if calls != nil {
		chunks = append(chunks, calls)
	} else if r.stream || chunks == nil {
		chunks = append(chunks, []object{{"text": ""}})
	}
	// The signature is on the first call, or else on the last text.
	if signed := chunks[len(chunks)-1][0]; answer.thought != "" && calls != nil {
		signed["thoughtSignature"] = sign(answer.Calls[0].Name)
	} else if answer.thought != "" {
		signed["thoughtSignature"] = sign(answer.thought)
	}
	return chunks
}
