package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/format/suite"
	"github.com/benchcol/benchcol/internal/telemetry/observe"
	"github.com/benchcol/benchcol/internal/world"
	"github.com/benchcol/benchcol/replay/internal/playback"
	"github.com/benchcol/benchcol/replay/internal/tape"
	"github.com/benchcol/benchcol/replay/internal/worker"
)

const agentFailed = "the agent's turn ended with an error"

// Result is what the runner saw of a case run. Grading never reads it: the
// same facts are on the spans.
type Result struct {
	CaseRun benchspan.CaseRun
	Calls   []world.Answer
	Output  jsontext.Value
	// Error is the agent's own failure, or its worker's.
	Error         error
	Ledger        []world.EntityState
	Touched       []world.Touched
	EndState      []world.EntityState
	EndStateError error
	// cause tells of Error without the agent's own words, which may be case text.
	cause string

	// Replay is what a session with a Tape found, and LiveFailed says that the
	// turn ended because the provider did not answer.
	Replay       suite.Branch
	LiveFailed   bool
	tapeRequests int
	// onlySideCalls says that the model requests which arrived offered no tool, and did not give the turn its answer.
	onlySideCalls bool
}

// caseRun is one repeat of one case, while it runs.
type caseRun struct {
	slot      *slot
	recording *benchmark.Sealed
	steps     []benchmark.PlacedStep
	world     *world.World
	playback  *playback.Playback // nil without a tape
	tapeTurn  *tape.Turn
	result    Result
	spans     int
	remote    remoteWait
	noted     notedCalls
	// joined is the redaction record, once a remote answer has widened it.
	joined []string
	// notes go to the worker's log, which is redacted, and nowhere else.
	notes worker.Entry
}

type caseRef struct {
	ID     string `json:"id"`
	Repeat int    `json:"repeat"`
}

// runCase runs a case in this slot. A failure of the agent or its worker is
// part of the result; an error means that the whole run must stop.
func (s *slot) runCase(ctx context.Context, recording *benchmark.Sealed, repeat int) (*Result, error) {
	answers, err := world.New(s.Manifest, recording)
	if err != nil {
		return nil, err
	}
	stamp := s.newStamp(recording, repeat)
	run := &caseRun{slot: s, recording: recording, steps: recording.AllSteps(), world: answers, result: Result{CaseRun: stamp.CaseRun}}
	if err := run.loadTape(); err != nil {
		return nil, err
	}

	// The caller may be tracing too, and a case run is a trace of its own.
	ctx = trace.ContextWithSpanContext(ctx, trace.SpanContext{})
	ctx, root := run.startSpan(ctx, benchspan.KindCase)
	s.stamps.Store(pcommon.TraceID(root.SpanContext().TraceID()), stamp)
	s.timeline.begin(stamp, time.Now())
	run.setFallbacks(ctx)
	err = run.play(ctx, root)
	s.timeline.end(time.Now())
	run.ejectTape()
	checks, _ := json.Marshal(answers.Checks(), jsonvalue.Lenient) // names and digests always encode
	root.SetAttributes(attribute.String(benchspan.Checks, string(checks)))
	if err == nil {
		// Without its count, a case run that was cut off grades as unknown.
		root.SetAttributes(attribute.Int(benchspan.SpanCount, run.spans))
	}
	root.End()
	if err == nil {
		err = run.runFunctions(ctx)
	}

	run.notes.Heading, run.notes.Surrogates = fmt.Sprintf("case %s, repeat %d", recording.ID, repeat), run.surrogates()
	if err := errors.Join(err, s.log.Save(run.notes), s.lost()); err != nil {
		return nil, err
	}
	return &run.result, s.checkSeam(ctx, stamp.CaseRun)
}

func (r *caseRun) startSpan(ctx context.Context, kind string, attrs ...attribute.KeyValue) (context.Context, trace.Span) {
	r.spans++
	return r.slot.tracer.Start(ctx, kind, trace.WithAttributes(append(attrs, attribute.String(benchspan.Kind, kind))...))
}

func (r *caseRun) surrogates() []string {
	return slices.Concat(r.recording.Redaction.Surrogates, r.joined)
}

func (r *caseRun) ref() caseRef {
	return caseRef{ID: r.recording.ID, Repeat: r.result.CaseRun.Repeat}
}

func (r *caseRun) play(ctx context.Context, root trace.Span) error {
	err := r.resetStores(ctx)
	if err == nil {
		err = r.takeTurn(ctx, root)
	}
	r.result.Ledger, r.result.Touched = r.world.Ledger(), r.world.Touched()
	if failure, ok := errors.AsType[*worker.Failure](err); ok {
		r.result.Error = failure
		r.markFailed(root, string(failure.Kind), failure.Cause)
		return nil
	}
	if err != nil {
		return err
	}
	return r.readEndState(ctx)
}

func (r *caseRun) markFailed(span trace.Span, kind, cause string) {
	r.notes.Causes, r.result.cause = append(r.notes.Causes, cause), cmp.Or(r.result.cause, cause)
	span.SetStatus(codes.Error, "")
	span.SetAttributes(attribute.String(benchspan.Failure, kind), attribute.String(benchspan.Cause, r.slot.withLog(cause)))
}

func (r *caseRun) caseLimit() timeLimit {
	return timeLimit{r.slot.CaseTimeout, "--case-timeout"}
}

func (r *caseRun) resetStores(ctx context.Context) error {
	for _, declared := range r.slot.Manifest.Stores {
		input := map[string]any{"store": declared.Name, "caseId": r.ref().ID, "repeat": r.ref().Repeat}
		ctx, span := r.startSpan(ctx, benchspan.KindReset)
		outcome, err := r.slot.do(ctx, *declared.Reset, worker.Job{Kind: worker.KindReset, Input: input}, r.caseLimit())
		span.End()
		if err != nil {
			return err
		}
		if outcome.Error != nil {
			r.notes.Said = append(r.notes.Said, outcome.Error.Message)
			return &worker.Failure{Kind: worker.ResetFailed, Cause: fmt.Sprintf("the reset of store %q failed", declared.Name)}
		}
	}
	return nil
}

type turnInput struct {
	Messages jsontext.Value            `json:"messages"`
	Trigger  jsontext.Value            `json:"trigger"`
	Context  map[string]jsontext.Value `json:"context"`
	Agent    string                    `json:"agent,omitzero"`
	Case     caseRef                   `json:"case"`
}

func (r *caseRun) takeTurn(ctx context.Context, root trace.Span) error {
	calls := &tracedCalls{ctx: ctx, run: r, running: map[int]liveCall{}}
	messages, err := r.world.Messages()
	if err != nil {
		return err
	}
	input := turnInput{Messages: messages, Trigger: r.recording.Trigger, Context: r.recording.Context, Agent: r.recording.Agent, Case: r.ref()}
	tools, endTurn, err := r.holdTools(ctx, r.noting(calls), messages)
	if err != nil {
		return err
	}
	job := worker.Job{Kind: worker.KindTurn, Input: input, Tools: tools, Late: r.lateWrites(ctx), Interrupt: r.remote.interrupt}
	outcome, err := r.slot.do(ctx, r.slot.Manifest.Entry, job, r.caseLimit())
	if err == nil && outcome.Error == nil {
		r.awaitAsides(ctx)
	}
	err = endTurn(outcome.Value, err)
	calls.endUnfinished()
	if r.remote.heldUp(err, r.slot.CaseTimeout) {
		root.SetAttributes(attribute.Bool(benchspan.RemoteHeldUp, true))
	}
	var seen unheld
	if err == nil {
		seen, err = r.readUnheld(ctx)
	}
	if names := r.world.Toolless(); len(names) > 0 {
		root.SetAttributes(attribute.StringSlice(benchspan.Toolless, names))
	}
	if seen.notResumed && outcome.Error == nil {
		outcome.Warnings = append(outcome.Warnings, benchspan.NotResumed)
	}
	if len(outcome.Warnings) > 0 {
		root.SetAttributes(attribute.StringSlice(benchspan.Warnings, outcome.Warnings))
	}
	switch {
	case err != nil:
		return err
	case outcome.Error == nil:
		r.result.Output = outcome.Value
		facts, err := r.answerFacts(ctx, seen.reads)
		root.SetAttributes(append(facts, attribute.String(benchspan.Output, jsonvalue.Text(outcome.Value)))...)
		return err
	}
	root.SetAttributes(attribute.String(benchspan.Error, outcome.Error.Message))
	if r.slot.holdsAtModel() { // the agent could not tell a refusal from an answer
		outcome.Error.Kind = ""
	}
	if !causedByWorld(*outcome.Error, r.result.Calls) {
		r.result.Error = errors.New(outcome.Error.Message)
		r.notes.Said = append(r.notes.Said, outcome.Error.Message)
		cause := cmp.Or(outcome.Cause, agentFailed)
		if r.slot.providers != nil && r.tapeTurn.LiveFailure() != "" {
			cause += ", after " + r.tapeTurn.LiveFailure()
		}
		r.markFailed(root, benchspan.FailureAgent, cause)
	}
	return nil
}

// causedByWorld reports whether a turn ended on a refusal or a miss that it was
// really given. A plain worker names no kind, and the abort that follows a
// refusal has whatever wording its language gives it.
func causedByWorld(thrown world.Error, calls []world.Answer) bool {
	return slices.ContainsFunc(calls, func(call world.Answer) bool {
		switch call.Tier {
		case world.Refused:
			return thrown.Kind == world.ErrorRefused || thrown.Kind == ""
		case world.Miss:
			return thrown.Kind == world.ErrorMiss || (thrown.Kind == "" && strings.Contains(thrown.Message, call.Error.Message))
		}
		return false
	})
}

// checkSeam stops the run if the agent's spans show a tool that ran without
// asking the world: the next case would run it for real again.
func (s *slot) checkSeam(ctx context.Context, caseRun benchspan.CaseRun) error {
	if s.spanWait.settle(ctx); !s.sentSpans.Swap(false) {
		return nil
	}
	if err := s.provider.ForceFlush(ctx); err != nil {
		return err
	}
	facts, err := s.store.Facts(ctx, caseRun)
	if err != nil {
		return err
	}
	if tools := observe.Bypassed(facts); len(tools) > 0 {
		return fmt.Errorf("in case %s, %q bypassed the seam and may have run for real; wrap every tool before running again",
			caseRun.CaseID, tools)
	}
	return nil
}
