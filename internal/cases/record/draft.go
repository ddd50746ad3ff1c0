package record

import (
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/privacy/redact"
)

// draft is a recording before it is sealed. Drafts of one conversation share
// their messages, so none is changed in place.
type draft struct {
	benchmark.Recording
	messages  []benchmark.Message
	source    fragment
	lastTrace *trace
	// lastResponse is the provider's id for the answer.
	lastResponse string
	// depth counts the sub-agents that the draft is within.
	depth int
	// rewordsText says that Output is a service's form of the last step's text, which is what the model remembers.
	rewordsText bool
}

// rewriter is the one visitor over every text of a draft.
type rewriter struct {
	text func(string) string
	// dropsFiles replaces images and documents by a marker.
	dropsFiles bool
}

func (w rewriter) draft(d *draft) *draft {
	out := *d
	out.messages, out.Trigger, out.Output = w.messages(d.messages), w.json(d.Trigger), w.json(d.Output)
	out.Context = maps.Clone(d.Context)
	for _, name := range slices.Sorted(maps.Keys(d.Context)) {
		out.Context[name] = w.named(name, d.Context[name])
	}
	out.Agent, out.Steps = w.agent(d.Agent), w.steps(d.Steps)
	return &out
}

func (w rewriter) steps(steps []benchmark.Step) []benchmark.Step {
	steps = slices.Clone(steps)
	for i := range steps {
		w.step(&steps[i])
	}
	return steps
}

func (w rewriter) step(step *benchmark.Step) {
	step.System, step.Error = w.plain(step.System), w.plain(step.Error)
	step.Args, step.Result, step.Value = w.json(step.Args), w.json(step.Result), w.named(step.Name, step.Value)
	step.FilledArgs, step.Tools = w.json(step.FilledArgs), slices.Clone(step.Tools)
	for i, tool := range step.Tools {
		step.Tools[i].Description, step.Tools[i].Schema = w.plain(tool.Description), w.json(tool.Schema)
	}
	step.Command, step.To = w.json(step.Command), w.agent(step.To)
	if sub := step.SubAgent; sub != nil {
		step.SubAgent = &benchmark.SubAgent{Name: w.agent(sub.Name), Messages: w.messages(sub.Messages), Steps: w.steps(sub.Steps), Incomplete: sub.Incomplete}
	}
	if step.Input != nil {
		step.Input = &benchmark.ModelInput{Shared: step.Input.Shared, Messages: w.messages(step.Input.Messages)}
	}
	if step.Response != nil {
		step.Response = &w.messages([]benchmark.Message{*step.Response})[0]
	}
}

func (w rewriter) messages(messages []benchmark.Message) []benchmark.Message {
	messages = slices.Clone(messages)
	for i := range messages {
		messages[i].Content = slices.Clone(messages[i].Content)
		for j := range messages[i].Content {
			w.part(&messages[i].Content[j])
		}
	}
	return messages
}

func (w rewriter) part(part *benchmark.Part) {
	if w.dropsFiles && (part.Type == benchmark.PartImage || part.Type == benchmark.PartFile) {
		*part = benchmark.Part{Type: benchmark.PartText, Text: fileMarker}
		return
	}
	part.Text, part.Filename, part.Input = w.plain(part.Text), w.plain(part.Filename), w.json(part.Input)
	if strings.HasPrefix(part.Image+part.Data, "http") {
		part.Image, part.Data = w.plain(part.Image), w.plain(part.Data)
	}
	if part.Output != nil {
		part.Output = &benchmark.ToolOutput{Type: part.Output.Type, Value: w.json(part.Output.Value)}
	}
}

func (w rewriter) plain(text string) string {
	if text == "" {
		return ""
	}
	return w.text(text)
}

func (w rewriter) agent(name string) string {
	if benchmark.IsCodeName(name) {
		return name
	}
	return w.text(name)
}

func (w rewriter) json(raw jsontext.Value) jsontext.Value {
	if len(raw) == 0 {
		return raw
	}
	if raw.Kind() == '"' {
		return jsonvalue.Quote(w.plain(jsonvalue.Text(raw)))
	}
	rewritten := w.text(string(raw))
	if rewritten == string(raw) {
		return raw
	}
	if !jsontext.Value(rewritten).IsValid(jsonvalue.Lenient) {
		return jsonvalue.Quote(redact.KindContent.Marker())
	}
	return jsontext.Value(rewritten)
}

// named rewrites a value under its name, which may be what gives it away.
func (w rewriter) named(name string, raw jsontext.Value) jsontext.Value {
	if len(raw) == 0 {
		return raw
	}
	rewritten := w.json(slices.Concat([]byte("{"), jsonvalue.Quote(name), []byte(":"), raw, []byte("}")))
	gjson.ParseBytes(rewritten).ForEach(func(_, value gjson.Result) bool {
		rewritten = jsontext.Value(value.Raw)
		return false
	})
	return rewritten
}

// visit shows every text of the draft to see.
func (d *draft) visit(see func(string)) {
	rewriter{text: func(text string) string {
		see(text)
		return text
	}}.draft(d)
}

func (d *draft) texts() (texts []string) {
	d.visit(func(text string) { texts = append(texts, text) })
	return texts
}

// seal marks what holds a destroyed value, and encodes the recording.
func (d *draft) seal() (*benchmark.Sealed, error) {
	recording := d.Recording
	var err error
	if recording.Messages, err = benchmark.EncodeMessages(d.messages); err != nil {
		return nil, err
	}
	recording.Steps = withLossesMarked(d.Steps)
	return benchmark.Seal(recording)
}

func withLossesMarked(steps []benchmark.Step) []benchmark.Step {
	steps = slices.Clone(steps)
	for i := range steps {
		step := &steps[i]
		step.LossyArgs = step.LossyArgs || benchmark.IsLossy(step.Args)
		step.LossyResult = step.LossyResult || benchmark.IsLossy(step.Result) || benchmark.IsLossy(step.Value)
		step.LossySystem = step.LossySystem || benchmark.IsLossy([]byte(step.System))
		step.LossyResponse = step.LossyResponse || (step.Response != nil && holdsMarker(*step.Response))
		step.LossyInput = step.LossyInput || (step.Input != nil && slices.ContainsFunc(step.Input.Messages, holdsMarker))
		if step.SubAgent != nil {
			step.SubAgent = new(*step.SubAgent)
			step.SubAgent.Steps = withLossesMarked(step.SubAgent.Steps)
		}
	}
	return steps
}

func holdsMarker(message benchmark.Message) bool {
	return slices.ContainsFunc(message.Content, func(part benchmark.Part) bool {
		return benchmark.IsLossy([]byte(part.Text)) || benchmark.IsLossy(part.Input) || (part.Output != nil && benchmark.IsLossy(part.Output.Value))
	})
}
