package runner

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/benchcol/benchcol/internal/world"
	"github.com/benchcol/benchcol/replay/internal/worker"
)

// remoteWait is the time that a turn spent on the remote tier, which is not the agent's.
type remoteWait struct {
	// interrupt ends a wait that is under way. It is nil without a remote tier.
	interrupt context.CancelFunc
	spent     time.Duration
	gaveUp    bool
}

func (r *caseRun) askRemote(ctx context.Context) func(tool, args string) world.RemoteAnswer {
	ctx, r.remote.interrupt = context.WithCancel(ctx)
	return func(tool, args string) world.RemoteAnswer {
		began := time.Now()
		answer, err := r.slot.Remote.Answer(ctx, r.recording, tool, args)
		r.remote.spent += time.Since(began)
		if err != nil {
			r.remote.gaveUp = r.remote.gaveUp || errors.Is(err, context.DeadlineExceeded)
			r.notes.Said = append(r.notes.Said, fmt.Sprintf("benchcol: no answer was generated for %s: %v", tool, err))
		}
		return answer
	}
}

// heldUp reports a turn that waited in vain, or timed out after it lost a tenth of its time.
func (w remoteWait) heldUp(turnError error, limit time.Duration) bool {
	failure, _ := errors.AsType[*worker.Failure](turnError)
	return w.gaveUp || (failure != nil && failure.Kind == worker.TimedOut && w.spent >= limit/10)
}
