package runner

import (
	"cmp"
	"context"
	"time"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/privacy/surrogate"
	"github.com/benchcol/benchcol/replay/internal/playback"
	"github.com/benchcol/benchcol/replay/internal/tape"
)

// Tape makes a session answer model calls from the recordings too. It serves
// one session.
type Tape struct {
	// Live takes over at step ForkAt. Without it nothing runs live.
	Live   *tape.Live
	ForkAt int
	// SurrogateKey and Erased are the store's, or nil.
	SurrogateKey *surrogate.Key
	Erased       *surrogate.Erased
}

func (s *slot) startTape() (err error) {
	switch {
	case s.Tape != nil && s.holdsAtModel():
		s.tape, err = tape.StartHolding(s.Tape.Live)
	case s.Tape != nil:
		s.tape, err = tape.Start(s.Tape.Live)
	case s.providers != nil:
		s.tape, err = tape.StartHolding(s.providers)
	}
	return err
}

func (s *slot) tapeURL() string {
	if s.tape == nil {
		return ""
	}
	return s.tape.URL()
}

func (s *slot) tapeEnvironment() []string {
	if s.tape == nil {
		return nil
	}
	return s.tape.Environment()
}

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
	if r.playback, err = playback.New(r.recording, r.world, t.SurrogateKey, forkAt); err == nil && !r.slot.holdsAtModel() {
		r.tapeTurn = r.slot.tape.Load(r.playback)
	}
	return err
}

// awaitAsides lets a service make the recorded calls that follow its reply, as for a title. They
// would be missing from this case and new in the next.
func (r *caseRun) awaitAsides(ctx context.Context) {
	const most, step = time.Second, 5 * time.Millisecond
	if r.playback == nil || r.slot.Manifest.Entry.HTTP == nil {
		return
	}
	for start := time.Now(); r.playback.AwaitsAside() && ctx.Err() == nil && time.Since(start) < most; {
		time.Sleep(step)
	}
}

// ejectTape adds what the playback found to the result.
func (r *caseRun) ejectTape() {
	if r.playback == nil {
		return
	}
	if r.tapeTurn == nil { // the case run ended before its turn, which would have loaded the tape
		r.tapeTurn = &tape.Turn{}
	}
	r.slot.tape.Eject()
	r.result.Replay, r.result.tapeRequests = r.playback.Finish(r.result.Output), r.tapeTurn.Requests()
	r.result.Replay.Diffs = r.playback.Diffs(r.slot.Policy, r.slot.Tape.Erased)
	if r.result.Output != nil {
		if r.slot.Tape.Live != nil {
			r.result.Replay.Answer = r.slot.Policy.Text(jsonvalue.Text(r.result.Output), r.surrogates()...)
		}
		return
	}
	cause := cmp.Or(r.result.cause, agentFailed)
	if r.result.LiveFailed = r.tapeTurn.LiveFailure() != ""; r.result.LiveFailed {
		cause = r.tapeTurn.LiveFailure()
	}
	r.result.Replay.Failure = r.slot.withLog(cause)
}
