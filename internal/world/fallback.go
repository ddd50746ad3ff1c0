package world

import (
	"math"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// Fallbacks answer the calls that the recording cannot.
type Fallbacks struct {
	Fixtures []benchmark.Fixture
	// Accepted are the writes of the case's accepted change.
	Accepted []benchmark.Expectation
	// Remote is nil unless the run opted in. It is asked only for reads, and
	// gives a nil Result where it has none.
	Remote func(tool, canonicalArgs string) RemoteAnswer
}

// RemoteAnswer is a result from outside the case, with the surrogates that it
// may hold.
type RemoteAnswer struct {
	Result     jsontext.Value
	Surrogates []string
	// From is the recording that had it, unless a model made it up.
	From string
}

// FallBackOn must be called before the first call.
func (w *World) FallBackOn(fallbacks Fallbacks) {
	w.fallbacks = fallbacks
}

// Frozen reports whether a run with these counts by tier took every answer from
// its version or from the manifest's live tools, and so can be run again.
func Frozen(tiers map[string]int) bool {
	return tiers[string(Remote)] == 0
}

// fallBack answers a call that the recording missed for the given reason.
func (w *World) fallBack(answer *Answer, r request, reason MissReason) {
	if fixture := w.fixtureFor(r); fixture != nil {
		w.serve(answer, r, match{call: outsideCall(r, fixture.Result, fixture.Error)})
		answer.Tier, answer.Surrogates = Authored, fixture.Surrogates
	} else if w.takeAccepted(*answer) {
		w.serve(answer, r, match{call: w.standIn(r)})
		answer.Tier = Accepted
	} else if remote := w.remoteFor(r, reason); remote.Result != nil {
		w.serve(answer, r, match{call: outsideCall(r, remote.Result, "")})
		answer.Tier, answer.Surrogates = Remote, remote.Surrogates
	} else {
		answer.Tier, answer.MissReason, answer.Error = Miss, reason, missError(answer.Tool, reason)
	}
}

func (w *World) remoteFor(r request, reason MissReason) RemoteAnswer {
	// In these misses the recording knows better than any other could.
	if w.fallbacks.Remote == nil || r.tool.writes || reason == MissWriteNotMade || reason == MissUsedUp {
		return RemoteAnswer{}
	}
	remote := w.fallbacks.Remote(r.question())
	if remote.Result == nil || w.followsWrite(outsideCall(r, remote.Result, "")) {
		return RemoteAnswer{}
	}
	return remote
}

// question is a read in the form that all recordings share.
func (r request) question() (tool, canonicalArgs string) {
	args := r.meant
	if r.tool.Approximate == benchmark.ApproximateOff {
		args = r.filledArgs
	}
	return r.tool.name, jsonvalue.Canonical(r.tool.fromRecorded.args(args))
}

// outsideCall is an answer that no step gave. Such a read is older than every
// write, and such a write newer than every read, so the ledger lays it over.
func outsideCall(r request, result jsontext.Value, failure string) *recordedCall {
	call := &recordedCall{request: r, step: benchmark.Step{Result: result, Error: failure}, index: inPrefix, batch: math.MinInt}
	if r.tool.writes {
		call.batch = math.MaxInt
	}
	return call
}

// followsWrite reports whether an earlier turn wrote something that a read could
// show. The ledger knows nothing of those writes.
func (w *World) followsWrite(read *recordedCall) bool {
	return slices.ContainsFunc(w.prefix, func(write *recordedCall) bool {
		return write.changedSomething() && write.touches(read)
	})
}

// SharedRead is a read that could answer in another case.
type SharedRead struct {
	Tool          string
	CanonicalArgs string
	Result        jsontext.Value
}

// SharedReads lists the turn's reads that succeeded, arrived whole, and show no
// write of their own conversation.
func (w *World) SharedReads() (reads []SharedRead) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, call := range w.turn {
		whole := call.step.Result != nil && !call.step.LossyArgs && !call.step.LossyResult
		if whole && !call.tool.writes && !call.step.Failed() && !w.awaitsWrite(call) && !w.followsWrite(call) {
			tool, args := call.question()
			reads = append(reads, SharedRead{Tool: tool, CanonicalArgs: args, Result: call.step.Result})
		}
	}
	return reads
}
