package scripted

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"net/http"
)

// openAI is what OpenAI's endpoints share.
type openAI struct{}

func (openAI) failure(r refusal) object {
	kind := map[int]string{http.StatusTooManyRequests: "rate_limit_error", http.StatusInternalServerError: "server_error"}[r.status]
	return object{"error": object{"type": cmp.Or(kind, "invalid_request_error"), "code": r.code, "param": nil, "message": r.message}}
}

type function struct{ Name, Arguments string }

func (f function) call(id string) Message {
	call := Call{ID: id, Name: f.Name}
	_ = json.Unmarshal([]byte(f.Arguments), &call.Args) // the provider takes any text here
	return Message{Role: "call", Call: call}
}

// openAITool is a tool that is offered or chosen, in either API's form.
type openAITool struct {
	Type, Name string
	Function   function
}

func (t openAITool) name() string { return cmp.Or(t.Name, t.Function.Name, t.Type) }

// openAISettings are the fields that Chat Completions and Responses both have.
type openAISettings struct {
	Model      string
	Stream     bool
	Tools      []openAITool
	ToolChoice json.RawMessage `json:"tool_choice"`
}

func (s openAISettings) apply(r *Request) {
	r.model, r.stream = s.Model, s.Stream
	for _, tool := range s.Tools {
		r.Tools = append(r.Tools, tool.name())
	}
	var chosen openAITool
	if json.Unmarshal(s.ToolChoice, &chosen) == nil && chosen.Type == "function" {
		r.choice = choice{forced: true, among: []string{chosen.name()}}
	} else {
		r.choice = choice{forced: string(s.ToolChoice) == `"required"`, forbidden: string(s.ToolChoice) == `"none"`}
	}
}

func (r *Request) addOpenAIMessage(role string, said content) {
	if role == "system" || role == "developer" {
		r.System += said.text
	} else if said.text != "" || said.images != nil {
		r.add(Message{Role: role, Text: said.text, Images: said.images})
	}
}

type embeddings struct{ openAI }

func (embeddings) read(r *Request, _ *http.Request) error {
	var sent struct {
		Model  string
		Input  any
		Format string `json:"encoding_format"`
	}
	err := json.Unmarshal(r.Body, &sent)
	inputs, isList := sent.Input.([]any)
	if !isList {
		inputs = []any{sent.Input}
	}
	for _, input := range inputs {
		text, _ := input.(string) // or token numbers
		r.add(Message{Role: "user", Text: text})
	}
	r.model = sent.Model
	r.held = sent.Format
	return err
}

// reply gives each text the vector of its length in words and in bytes.
func (embeddings) reply(r Request, _ Answer) reply {
	data := []object{}
	for i, message := range r.Messages {
		var vector any = []float32{float32(words(message.Text)), float32(len(message.Text))}
		if r.held == "base64" {
			packed, _ := binary.Append(nil, binary.LittleEndian, vector) // floats have a fixed size
			vector = base64.StdEncoding.EncodeToString(packed)
		}
		data = append(data, object{"object": "embedding", "index": i, "embedding": vector})
	}
	return reply{body: object{"object": "list", "model": r.model, "data": data, "usage": object{"prompt_tokens": r.Billed.In, "total_tokens": r.Billed.In}}}
}
