package runner

import (
	"context"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
	"github.com/benchcol/benchcol/internal/telemetry/observe"
	"github.com/benchcol/benchcol/internal/world"
)

// unheld is what a turn did past the seam, as the agent's own spans show it.
type unheld struct {
	// reads are the searches of the provider, and of retrievers that ran for real.
	reads []benchmark.Step
	// notResumed says that the turn ended at a pause from which production went on.
	notResumed bool
}

// readUnheld reads the spans only for a recording that has such work in it.
func (r *caseRun) readUnheld(ctx context.Context) (seen unheld, _ error) {
	hasUnheld := slices.ContainsFunc(r.steps, func(step benchmark.PlacedStep) bool {
		return step.Kind == benchmark.StepProvider || step.Retriever || step.SubAgent != nil
	})
	if !hasUnheld && !r.world.AwaitsPause() {
		return seen, nil
	}
	r.slot.spanWait.settle(ctx)
	if r.slot.providers != nil { // the model's spans are the runner's
		if err := r.slot.provider.ForceFlush(ctx); err != nil {
			return seen, err
		}
	}
	facts, err := r.slot.store.Facts(ctx, r.result.CaseRun)
	if err != nil {
		return seen, err
	}
	for _, tool := range observe.Delegating(facts) {
		r.world.SawDelegate(tool)
	}
	telemetry, err := r.slot.store.Telemetry(ctx, r.result.CaseRun)
	if err != nil {
		return seen, err
	}
	spans := agentSpans(telemetry)
	for _, span := range spans {
		seen.reads = append(seen.reads, r.unheldReads(span.View)...)
	}
	if r.world.AwaitsPause() {
		var asks []world.Ask
		asks, seen.notResumed = r.world.EndAtPause(waitingCalls(spans))
		r.tracePauses(ctx, asks)
		if seen.notResumed && r.playback != nil {
			r.playback.EndAtPause(asks[0].Twin)
		}
	}
	return seen, nil
}

type agentSpan struct {
	*genai.View
	start pcommon.Timestamp
}

// agentSpans gives the spans that play a part, by start time and with their log records.
func agentSpans(telemetry store.Telemetry) (spans []agentSpan) {
	byID := map[pcommon.SpanID]*genai.View{}
	for _, resource := range telemetry.Traces.ResourceSpans().All() {
		for _, scope := range resource.ScopeSpans().All() {
			for _, span := range scope.Spans().All() {
				if view := genai.ReadSpan(scope.Scope().Name(), span); view.Role != "" {
					spans, byID[span.SpanID()] = append(spans, agentSpan{view, span.StartTimestamp()}), view
				}
			}
		}
	}
	for _, resource := range telemetry.Logs.ResourceLogs().All() {
		for _, scope := range resource.ScopeLogs().All() {
			for _, record := range scope.LogRecords().All() {
				if view := byID[record.SpanID()]; view != nil {
					view.Attach(record)
				}
			}
		}
	}
	slices.SortStableFunc(spans, func(a, b agentSpan) int { return a.start.AsTime().Compare(b.start.AsTime()) })
	return spans
}

func (r *caseRun) unheldReads(span *genai.View) (reads []benchmark.Step) {
	add := func(kind benchmark.StepKind, tool string, call genai.ToolCall) {
		step := benchmark.Step{Kind: kind, Tool: tool, Args: asJSON(call.Args), Retriever: kind == benchmark.StepTool}
		if call.Result.Visibility != genai.Hidden {
			step.Result = asJSON(call.Result)
		}
		reads = append(reads, step)
	}
	switch {
	case span.Role == genai.RoleModel:
		for _, use := range span.Output().ProviderCalls() {
			add(benchmark.StepProvider, use.Tool, use.ToolCall)
		}
	case span.Role == genai.RoleTool && span.Executor() == genai.ExecutorProvider:
		add(benchmark.StepProvider, span.Tool, span.ToolCall())
	case span.Role == genai.RoleRetriever && !slices.ContainsFunc(r.noted.calls, func(call checkedCall) bool { return call.Tool == span.Tool }):
		add(benchmark.StepTool, span.Tool, span.Retrieval())
	}
	return reads
}

// waitingCalls gives the calls of the last answer, to which the model was told nothing,
// and whether a span after that answer says that it paused.
func waitingCalls(spans []agentSpan) (calls []world.Call, isPaused bool) {
	for _, span := range slices.Backward(spans) {
		if isPaused = isPaused || span.Paused(); span.Role != genai.RoleModel {
			continue
		}
		answer := span.Output()
		for _, call := range answer.Calls() {
			calls = append(calls, world.Call{Tool: call.Tool, Args: asJSON(call.Value)})
		}
		if len(answer.List) > 0 {
			break
		}
	}
	return calls, isPaused
}

func asJSON(value genai.Value) jsontext.Value {
	if raw := jsontext.Value(value.Text); len(raw) == 0 || raw.IsValid(jsonvalue.Lenient) {
		return raw
	}
	return jsonvalue.Quote(value.Text)
}
