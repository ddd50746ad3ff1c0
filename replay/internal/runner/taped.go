package runner

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/privacy/surrogate"
	"github.com/benchcol/benchcol/internal/telemetry/observe"
	"github.com/benchcol/benchcol/replay/internal/playback"
	"github.com/benchcol/benchcol/replay/internal/tape"
	"github.com/benchcol/benchcol/replay/internal/worker"
)

// probeCases is how many cases run alone, at most, until one reaches the tape.
const probeCases = 4

// Tape makes a session answer model calls from the recordings too. It serves
// one session.
type Tape struct {
	// Live takes over at step ForkAt. Without it nothing runs live.
	Live   *tape.Live
	ForkAt int
	// SurrogateKey is the store's, or nil.
	SurrogateKey *surrogate.Key

	reached atomic.Bool
	probing sync.Mutex
	probes  int
	escaped error
}

func (s *slot) startTape() (err error) {
	if s.Tape != nil {
		s.tape, err = tape.Start(s.Tape.Live)
	}
	return err
}

func (s *slot) tapeEnvironment() []string {
	if s.tape == nil {
		return nil
	}
	return s.tape.Environment()
}

// run is runCase. With a tape the first case runs alone, so that an agent which
// gets past the tape does so only once.
func (s *slot) run(ctx context.Context, recording *benchmark.Sealed, repeat int) (*Result, error) {
	t := s.Tape
	if t == nil {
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
		s.Tape.reached.Store(true)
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
	if observe.Read(facts).ModelCalls > 0 || (isUnexplained && !s.Tape.reached.Load()) {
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

// loadTape starts the case's playback, if the session has a tape.
func (r *caseRun) loadTape() (err error) {
	t := r.slot.Tape
	if t == nil {
		return nil
	}
	forkAt := playback.Never
	if t.Live != nil {
		forkAt = t.ForkAt
	}
	if r.playback, err = playback.New(r.recording, r.world, t.SurrogateKey, forkAt); err == nil {
		r.tapeTurn = r.slot.tape.Load(r.playback)
	}
	return err
}

// ejectTape adds what the playback found to the result.
func (r *caseRun) ejectTape() {
	if r.playback == nil {
		return
	}
	r.slot.tape.Eject()
	r.result.Replay, r.result.tapeRequests = r.playback.Finish(r.result.Output), r.tapeTurn.Requests()
	if r.result.Output != nil {
		if r.slot.Tape.Live != nil {
			r.result.Replay.Answer = r.slot.Policy.Text(jsonvalue.Text(r.result.Output), r.surrogates()...)
		}
		return
	}
	// The agent's own words may be case text, and stay in the log.
	cause := "the agent's turn ended with an error"
	if failure, ok := errors.AsType[*worker.Failure](r.result.Error); ok {
		cause = failure.Cause
	}
	if r.result.LiveFailed = r.tapeTurn.LiveFailure() != ""; r.result.LiveFailed {
		cause = r.tapeTurn.LiveFailure()
	}
	r.result.Replay.Failure = r.slot.withLog(cause)
}
