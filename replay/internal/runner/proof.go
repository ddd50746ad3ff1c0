package runner

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/telemetry/observe"
	"github.com/benchcol/benchcol/replay/internal/worker"
)

// probeCases is how many cases run alone, at most, until one reaches the tape.
const probeCases = 4

type proof struct {
	reached atomic.Bool
	probing sync.Mutex
	probes  int
	escaped error
}

// run is runCase. With a tape the first case runs alone, so that an agent which
// gets past the tape does so only once.
func (s *slot) run(ctx context.Context, recording *benchmark.Sealed, repeat int) (*Result, error) {
	t := &s.proof
	if s.Tape == nil {
		return s.runCase(ctx, recording, repeat)
	}
	t.probing.Lock()
	if t.escaped == nil && (t.reached.Load() || t.probes == probeCases) {
		t.probing.Unlock()
		return s.runOnTape(ctx, recording, repeat)
	}
	defer t.probing.Unlock()
	var result *Result
	if t.escaped == nil {
		t.probes++
		result, t.escaped = s.runOnTape(ctx, recording, repeat)
	}
	return result, t.escaped
}

func (s *slot) runOnTape(ctx context.Context, recording *benchmark.Sealed, repeat int) (*Result, error) {
	result, err := s.runCase(ctx, recording, repeat)
	if err != nil {
		return nil, err
	}
	if result.tapeRequests > 0 {
		s.proof.reached.Store(true)
		return result, nil
	}
	if !slices.ContainsFunc(recording.Steps, func(step benchmark.Step) bool { return step.Kind == benchmark.StepModel }) {
		return result, nil
	}
	facts, err := s.store.Facts(ctx, result.CaseRun)
	if err != nil {
		return nil, err
	}
	// Once the tape is known to work, an answer without a model call is a
	// missing call, unless something shows that a model was called.
	_, isWorkers := errors.AsType[*worker.Failure](result.Error)
	isUnexplained := result.Output != nil || (result.Error != nil && !isWorkers && providerError.MatchString(result.Error.Error()))
	if observe.Read(facts).ModelCalls > 0 || (isUnexplained && !s.proof.reached.Load()) {
		return nil, fmt.Errorf("in case %s, no model call reached the tape, so the agent may have called a real provider\n"+
			"if it sets its own base URL, remove that, or let OPENAI_BASE_URL and ANTHROPIC_BASE_URL override it\n"+
			"the worker's output is in %s", recording.ID, s.log.Path)
	}
	return result, nil
}

// providerError is how clients word a provider that is out of reach, or that
// turns the dummy key down.
var providerError = regexp.MustCompile(`(?i)\b(40[0134]|429|5\d\d) [a-z{]|(status|code|http|error)\D{0,8}\b[45]\d\d\b|api.?key|unauthori[sz]ed|authentication|` +
	`connection (error|refused|reset)|connecterror|cannot connect|dial tcp|fetch failed|econn|enotfound|getaddrinfo|urlopen error|no such host`)
