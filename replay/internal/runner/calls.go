package runner

import (
	"context"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/telemetry/observe"
	"github.com/benchcol/benchcol/internal/world"
	"github.com/benchcol/benchcol/replay/internal/worker"
)

// tracedCalls is the world with a span around each call.
type tracedCalls struct {
	ctx     context.Context // holds the case's span
	run     *caseRun
	running map[int]liveCall
}

type liveCall struct {
	span     trace.Span
	exchange Exchange
}

// Exchange is an answered call, unredacted. Result is nil if it failed.
type Exchange struct {
	Repeat       int
	Tool         string
	Live         bool
	Args, Result jsontext.Value
}

func (t *tracedCalls) show(exchange Exchange, result jsontext.Value) {
	if watch := t.run.slot.Watch; watch != nil {
		exchange.Result = result
		watch(exchange)
	}
}

func (t *tracedCalls) Pause(calls []world.Call) (*world.Decision, error) {
	decision, asks, err := t.run.world.Pause(calls)
	t.run.tracePauses(t.ctx, asks)
	return decision, err
}

func (t *tracedCalls) TrustAgent(tool string) { t.run.world.TrustAgent(tool) }

func (r *caseRun) tracePauses(ctx context.Context, asks []world.Ask) {
	for _, ask := range asks {
		_, span := r.startSpan(ctx, benchspan.KindPause, attribute.String(benchspan.PauseDigest, ask.Digest), attribute.Bool(benchspan.Unchecked, ask.Unchecked))
		if ask.Tool != "" {
			if r.invented(ask.Tool) {
				ask.Tool = observe.UnknownTool
			}
			span.SetAttributes(attribute.String(benchspan.Tool, ask.Tool), attribute.String(benchspan.Args, string(ask.Args)))
		}
		if ask.Twin >= 0 {
			span.SetAttributes(attribute.Int(benchspan.Twin, ask.Twin))
		}
		span.End()
	}
}

func (t *tracedCalls) Call(call world.Call) (world.Answer, error) {
	tool, args := call.Tool, call.Args
	answer, err := t.run.world.Answer(call)
	if err != nil {
		return answer, err
	}
	t.run.tracePauses(t.ctx, answer.Asked)
	t.run.joinSurrogates(t.ctx, answer.Surrogates)
	if t.run.playback != nil {
		answer = t.run.playback.Call(args, answer)
	}
	_, span := t.run.startSpan(t.ctx, benchspan.KindCall, append(evidenceOf(answer), attribute.String(benchspan.Args, string(args)))...)
	span.SetName("call " + tool)
	if t.run.invented(tool) {
		span.SetAttributes(attribute.Bool(benchspan.Invented, true))
	}
	if names := t.run.slot.Manifest.Names(tool); len(names) > 1 {
		span.SetAttributes(attribute.StringSlice(benchspan.OtherNames, names))
	}
	exchange := Exchange{Repeat: t.run.ref().Repeat, Tool: tool, Live: answer.Tier == world.Live, Args: args}
	if exchange.Live {
		span.SetAttributes(attribute.Bool(benchspan.ShouldWork, t.run.shouldWork(answer)))
		t.running[answer.Index] = liveCall{span, exchange}
	} else {
		t.show(exchange, answer.Result)
		endCall(span, worker.Outcome{Value: answer.Result, Error: answer.Error})
	}

	kept := answer
	kept.Result = nil // a turn may make thousands of calls
	t.run.result.Calls = append(t.run.result.Calls, kept)
	return answer, nil
}

// shouldWork is false if the same call failed in the recording. For a new call, it
// is false if any call to its tool did.
func (r *caseRun) shouldWork(answer world.Answer) bool {
	return !slices.ContainsFunc(r.steps, func(step benchmark.PlacedStep) bool {
		return step.Tool == answer.Tool && (answer.Twin < 0 || answer.Twin == step.Index) && step.Failed()
	})
}

// invented reports whether nothing vouches for a name that may be case text.
func (r *caseRun) invented(tool string) bool {
	_, declared := r.slot.Manifest.Tools[tool]
	return !declared && !slices.ContainsFunc(r.steps, func(step benchmark.PlacedStep) bool { return step.Tool == tool }) &&
		observe.LooksInvented(tool, r.recording.Redaction.Surrogates)
}

func (t *tracedCalls) Finish(call int, outcome worker.Outcome) bool {
	live, ok := t.running[call]
	if !ok {
		return false
	}
	delete(t.running, call)
	if outcome.Error != nil {
		outcome.Error.Kind = world.ErrorTool
	}
	endCall(live.span, outcome)
	t.show(live.exchange, outcome.Value)
	return t.run.world.Finish(call, outcome.Value)
}

func (t *tracedCalls) Value(name string) jsontext.Value {
	if t.run.playback != nil {
		return t.run.playback.Value(name)
	}
	return t.run.world.Value(name)
}

// endUnfinished closes the live calls whose outcome never came.
func (t *tracedCalls) endUnfinished() {
	for _, live := range t.running {
		live.span.End()
	}
}

func evidenceOf(answer world.Answer) []attribute.KeyValue {
	attrs := []attribute.KeyValue{
		attribute.String(benchspan.Tool, answer.Tool),
		attribute.Int(benchspan.CallIndex, answer.Index),
		attribute.String(benchspan.Tier, string(answer.Tier)),
	}
	add := func(present bool, attr attribute.KeyValue) {
		if present {
			attrs = append(attrs, attr)
		}
	}
	add(answer.Refusal != "", attribute.String(benchspan.Refusal, string(answer.Refusal)))
	add(answer.RefusalDigest != "", attribute.String(benchspan.RefusalDigest, answer.RefusalDigest))
	add(answer.MissReason != "", attribute.String(benchspan.MissReason, string(answer.MissReason)))
	add(answer.RecordedIndex >= 0, attribute.Int(benchspan.RecordedIndex, answer.RecordedIndex))
	add(answer.Unscored, attribute.Bool(benchspan.Unscored, true))
	add(answer.WriteDigest != "", attribute.String(benchspan.WriteDigest, answer.WriteDigest))
	add(answer.WordingDigest != "", attribute.String(benchspan.WordingDigest, answer.WordingDigest))
	add(answer.Twin >= 0, attribute.Int(benchspan.Twin, answer.Twin))
	add(answer.Delegates, attribute.Bool(benchspan.Delegates, true))
	add(answer.Unapproved >= 0, attribute.Int(benchspan.Unapproved, answer.Unapproved))
	add(answer.HandOffTo != "", attribute.String(benchspan.HandOffTo, answer.HandOffTo))
	add(answer.Unnamed != nil, attribute.StringSlice(benchspan.Unnamed, answer.Unnamed))
	add(answer.ReadDigests != nil, attribute.StringSlice(benchspan.ReadDigests, answer.ReadDigests))
	return attrs
}

// endCall marks only the tool's own error as one: a refusal or a miss is the world's.
func endCall(span trace.Span, outcome worker.Outcome) {
	defer span.End()
	if outcome.Error == nil {
		span.SetAttributes(attribute.String(benchspan.Result, jsonvalue.Text(outcome.Value)))
		return
	}
	span.SetAttributes(attribute.String(benchspan.Error, outcome.Error.Message))
	if outcome.Error.Kind == world.ErrorTool {
		span.SetStatus(codes.Error, "")
	}
}
