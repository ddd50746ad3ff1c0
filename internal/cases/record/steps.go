package record

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// maxParallelCalls bounds the pairing of one answer's calls, whose cost is quadratic.
const maxParallelCalls = 1000

// addRound appends a round's steps to the draft.
func (d *draft) addRound(r *round) error {
	if len(r.results) > 0 && len(r.uses) == 0 && !r.loose {
		return errors.New("it shows tool results without the calls that they answer; give each tool a span, " +
			"or instrument the provider's client with a version that records tool calls")
	}
	type timed struct {
		step benchmark.Step
		span *node
	}
	var steps []timed
	var calls benchmark.Content
	asked, provided := map[*toolUse]benchmark.Step{}, r.providerSteps()
	position := len(d.messages) + len(benchmark.Transcript(d.Steps))
	for i, use := range r.uses {
		step := use.step(inventedCallID(position, i))
		if step.Tool == "" {
			return errors.New("a tool span has no name, and no model call shows it; set gen_ai.tool.name on tool spans")
		}
		// Where the answer is incomplete, a span is the evidence of what it asked for.
		if use.asked.Kind != "" || (r.call != nil && (r.lossy || (r.call.asksForTools() && len(r.call.answer().Calls()) == 0))) {
			calls = append(calls, benchmark.Part{Type: benchmark.PartToolCall, ToolCallID: step.CallID, ToolName: step.Tool, Input: step.Args})
		}
		if asked[use] = step; use.isEdited {
			step.Args, step.FilledArgs = namedLike(step.Args, argsJSON(use.span.Args)), nil
		}
		if use.reason != "" && (step.LossyResult || (step.Result == nil && step.Error == "")) {
			step.Result, step.LossyResult, step.Error = nil, false, use.reason
		}
		step.SubAgent = d.subAgentOf(use)
		// What the framework ran by itself never reaches the seam.
		switch {
		case use.isAnswer || use.isVoid:
		case use.handsOffTo != "":
			step.Kind, step.To, step.Command, step.SubAgent = benchmark.StepHandOff, use.handsOffTo, nil, nil
			steps = append(steps, timed{step: step})
		case use.span == nil:
			steps = append(steps, timed{step: step})
		case use.span.Executor() == genai.ExecutorProvider:
			step.Kind = benchmark.StepProvider
			provided = append(provided, step)
		case use.span.Executor() == "" || use.isStopped:
			steps = append(steps, timed{step, use.span.node})
		}
	}
	for _, n := range r.values {
		step, isWhole := valueStep(n), true
		if n.Role == genai.RoleRetriever {
			step, isWhole = retrieverStep(n)
		}
		if !isWhole {
			continue
		}
		at := slices.IndexFunc(steps, func(s timed) bool { return s.span != nil && s.span.start > n.start })
		if at < 0 {
			at = len(steps)
		}
		steps = slices.Insert(steps, at, timed{step, n})
	}
	// A span that lasts through its tools' calls, and has text as its answer, stands for the whole loop.
	for len(steps) > 0 && len(calls) == 0 && r.call != nil && !r.call.isSilent() && len(r.written) == 0 &&
		steps[0].span != nil && steps[0].span.start < r.call.end && steps[0].span.end <= r.call.end && steps[0].step.Kind == benchmark.StepTool {
		d.Steps, steps = append(d.Steps, steps[0].step), steps[1:]
	}
	if d.Steps = append(d.Steps, provided...); r.call != nil || len(r.answer) > 0 {
		d.Steps = append(d.Steps, d.modelStep(r, calls))
	}
	for _, s := range r.stops {
		d.Steps = append(d.Steps, s.steps(asked)...)
	}
	for _, s := range steps {
		d.Steps = append(d.Steps, s.step)
	}
	return nil
}

func (u *toolUse) step(spareID string) benchmark.Step {
	span, seen := u.span, u.result
	if span == nil || (u.isGuessed && seen != nil) {
		span = &toolSpan{node: &node{View: &genai.View{}}}
	}
	if seen == nil {
		seen = &genai.Part{}
	}
	args := u.asked.Value
	if span.Args.Visibility > args.Visibility || (u.isWritten && span.Args.Visibility == genai.Shown) {
		args = span.Args
	}
	if args.Visibility == genai.Hidden && u.span != nil && span.TookNoArguments() {
		args = genai.Value{Text: "{}", Visibility: genai.Shown}
	}
	step := benchmark.Step{
		Kind: benchmark.StepTool, Tool: u.asked.Tool, CallID: cmp.Or(seen.CallID, u.asked.CallID, span.CallID, spareID),
		Args: argsJSON(args), LossyArgs: args.Visibility != genai.Shown,
	}
	if !step.LossyArgs && span.Args.Visibility == genai.Shown {
		step.FilledArgs = filledArgs(step.Args, argsJSON(span.Args))
	}
	result := span.Result
	if seen.Value.Visibility > result.Visibility || genai.IsLesserCopy(result, seen.Value) {
		result = seen.Value
	}
	switch {
	case span.Failed || seen.Failed:
		// A span's message may be a stock phrase, where the model was told the cause.
		if step.Error = span.Error; result.Visibility == genai.Shown && (step.Error == "" || (span.Result == result && !strings.Contains(result.Text, step.Error))) {
			step.Error = result.Text
		}
		step.Error = cmp.Or(step.Error, "the tool failed")
	case result.Visibility != genai.Hidden:
		step.Result, step.LossyResult = valueJSON(result.Text), result.Visibility == genai.CutShort
		step.Command = commandOf(span)
	}
	return step
}

// namedLike gives its name back to the one argument of a tool, which LangChain logs bare.
func namedLike(asked, ran jsontext.Value) jsontext.Value {
	if names := slices.Collect(maps.Keys(gjson.ParseBytes(asked).Map())); len(names) == 1 && ran.Kind() != '{' {
		return slices.Concat([]byte("{"), jsonvalue.Quote(names[0]), []byte(":"), ran, []byte("}"))
	}
	return ran
}

// filledArgs gives what a tool ran with, if that is what the model asked for and
// more. An added null says nothing, since it matches an absent argument anyway.
func filledArgs(asked, ran jsontext.Value) jsontext.Value {
	before, _ := jsonvalue.Parse(asked) // argsJSON made both
	after, _ := jsonvalue.Parse(ran)
	added, _ := jsonvalue.Additions(before, after)
	if !slices.ContainsFunc(added, func(a jsonvalue.Addition) bool { return a.Value != nil }) {
		return nil
	}
	return ran
}

// commandOf adds the graph, which LangGraph in JavaScript leaves out of a Command's JSON.
func commandOf(span *toolSpan) jsontext.Value {
	if span.Role != genai.RoleTool {
		return nil
	}
	command := span.Command()
	if command == "" {
		return nil
	}
	if span.parent != nil && span.parent.LeftGraph() && !gjson.Get(command, "graph").Exists() {
		command = strings.TrimSuffix(command, "}") + `,"graph":"__parent__"}`
	}
	return valueJSON(command)
}

// providerSteps goes by the spans of the provider's tools, where those have any.
func (r *round) providerSteps() (steps []benchmark.Step) {
	var calls []genai.ProviderCall
	for _, n := range r.provided {
		calls = append(calls, genai.ProviderCall{Tool: n.Tool, CallID: n.CallID, ToolCall: n.ToolCall()})
	}
	if calls == nil {
		calls = genai.Messages{List: []genai.Message{{Parts: r.answer}}}.ProviderCalls()
	}
	for _, call := range calls {
		step := benchmark.Step{Kind: benchmark.StepProvider, Tool: call.Tool, CallID: call.CallID, Args: argsJSON(call.Args)}
		if call.Result.Visibility == genai.Shown {
			step.Result = valueJSON(call.Result.Text)
		}
		steps = append(steps, step)
	}
	return steps
}

// retrieverStep reports false for a span that lacks content. Such a retriever can only run for real, as it does if it is not wrapped.
func retrieverStep(n *node) (benchmark.Step, bool) {
	call := n.Retrieval()
	step := benchmark.Step{Kind: benchmark.StepTool, Retriever: true, Tool: n.Tool, Args: argsJSON(call.Args)}
	if call.Failed {
		step.Error = cmp.Or(call.Error, "the retriever failed")
	} else {
		step.Result = valueJSON(call.Result.Text)
	}
	return step, n.Tool != "" && call.Args.Visibility == genai.Shown && (call.Failed || call.Result.Visibility == genai.Shown)
}

func valueStep(n *node) benchmark.Step {
	step := benchmark.Step{Kind: benchmark.StepValue, Value: jsontext.Value("null"), LossyResult: true}
	if name, ok := n.span.Attributes().Get(benchspan.ValueName); ok {
		step.Name = name.AsString()
	}
	if value, ok := n.span.Attributes().Get(benchspan.ValueJSON); ok && jsontext.Value(value.AsString()).IsValid(jsonvalue.Lenient) {
		step.Value, step.LossyResult = jsontext.Value(value.AsString()), false
	}
	return step
}

func (d *draft) modelStep(r *round, calls benchmark.Content) benchmark.Step {
	step := benchmark.Step{Kind: benchmark.StepModel, LossyResponse: r.lossy}
	var content benchmark.Content
	for _, part := range r.answer {
		if part.Kind == genai.PartText {
			content = append(content, textContent(part.Value.Text)...)
		}
		if part.Kind == genai.PartText || part.Kind == genai.PartCall {
			step.LossyResponse = step.LossyResponse || part.Value.Visibility != genai.Shown
		}
	}
	if content = append(content, calls...); len(content) > 0 || !r.lossy {
		step.Response = &benchmark.Message{Role: benchmark.RoleAssistant, Content: content}
	}
	if r.call == nil {
		return step
	}
	var shown genai.Visibility
	step.System, shown = r.call.prompt()
	step.LossySystem, step.Tools = shown == genai.CutShort, definitionsOf(r.call.definitions())
	for _, report := range r.call.reports {
		step.Model, step.ResponseModel = cmp.Or(step.Model, report.RequestModel), cmp.Or(step.ResponseModel, report.ResponseModel)
		if step.Usage == nil && report.InputTokens.Known && report.OutputTokens.Known {
			step.Usage = &benchmark.Usage{InputTokens: report.InputTokens.N, OutputTokens: report.OutputTokens.N}
		}
	}
	if around := r.call.model; around != nil && around.Dialect == r.call.Dialect {
		step.Model = cmp.Or(step.Model, around.RequestModel)
	}
	step.Input, step.LossyInput = d.inputOf(r.call.request())
	return step
}

// inputOf says how a request departs from the transcript so far, if it does.
func (d *draft) inputOf(request genai.Messages) (input *benchmark.ModelInput, lossy bool) {
	sent, lossy := convert(request.List)
	if lossy || request.Cut || len(sent) == 0 {
		return nil, true
	}
	transcript := slices.Concat(d.messages, benchmark.Transcript(d.Steps))
	shared := 0
	for shared < min(len(sent), len(transcript)) && sameMessage(sent[shared], transcript[shared]) {
		shared++
	}
	if shared == len(sent) && shared == len(transcript) {
		return nil, false
	}
	return &benchmark.ModelInput{Shared: shared, Messages: sent[shared:]}, false
}

// sameMessage disregards call ids, which may have been invented.
func sameMessage(a, b benchmark.Message) bool {
	return a.Role == b.Role && slices.EqualFunc(a.Content, b.Content, func(a, b benchmark.Part) bool {
		if a.Output != nil && b.Output != nil {
			return a.Output.IsError() == b.Output.IsError() && sameValue(string(a.Output.Value), string(b.Output.Value))
		}
		return a.Type == b.Type && a.Text == b.Text && a.ToolName == b.ToolName && a.Image+a.Data == b.Image+b.Data &&
			sameValue(string(a.Input), string(b.Input))
	})
}
