package runner

import (
	"context"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"go.opentelemetry.io/otel/attribute"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/verdict/answer"
	"github.com/benchcol/benchcol/replay/internal/harness"
)

// answerFacts digests the turn's answer and the recorded one, before redaction
// can change what either says.
func (r *caseRun) answerFacts(ctx context.Context, unheld []benchmark.Step) ([]attribute.KeyValue, error) {
	run := answer.Run{
		Recording: r.recording, Manifest: r.slot.Manifest, Output: r.result.Output, Now: time.Now(),
		Harness: func() *answer.Harness { return r.slot.readHarness(ctx) },
	}
	if r.playback != nil { // it compares the answer itself
		return []attribute.KeyValue{attribute.Bool(benchspan.Answered, run.HasAnswer())}, nil
	}
	for _, call := range r.noted.calls {
		if call.isSource {
			run.Calls = append(run.Calls, benchmark.Step{Kind: benchmark.StepTool, Tool: call.Tool, Args: call.Args, Result: call.Result, Error: call.Error})
		}
	}
	run.Calls, run.RecordedCalls = slices.Concat(run.Calls, unheld, r.world.DeniedCalls()), r.world.RecordedCalls()
	given, recorded := run.Observe()
	facts := []attribute.KeyValue{attribute.Bool(benchspan.Answered, given != nil)}
	for key, said := range map[string]*benchmark.Said{benchspan.AnswerDigests: given, benchspan.RecordedAnswerDigests: recorded} {
		if said == nil {
			continue
		}
		encoded, err := json.Marshal(said)
		if err != nil {
			return nil, err
		}
		facts = append(facts, attribute.String(key, string(encoded)))
	}
	return facts, nil
}

// readHarness gives no files where there is no harness, which a run does not need.
func (s *slot) readHarness(ctx context.Context) *answer.Harness {
	if s.harness == nil {
		s.harness = answer.NewHarness(nil)
		if files, err := harness.ReadFiles(ctx, s.Root, s.Manifest); err == nil {
			s.harness = answer.NewHarness(files.Texts())
		}
	}
	return s.harness
}
