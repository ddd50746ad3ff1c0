package worker

import (
	"context"
	"strconv"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

// LateCall is told of a call that came after its turn, and was not answered.
type LateCall func(tool string, args jsontext.Value)

// aftermath knows whose a late call is.
type aftermath struct {
	mu sync.Mutex
	// byJob has, for each job, the listener of the last turn up to it.
	byJob []LateCall
	// turnEnded is read and written by the worker's one goroutine.
	turnEnded time.Time
}

func (a *aftermath) begin(job Job) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if job.Late == nil && len(a.byJob) > 0 {
		job.Late = a.byJob[len(a.byJob)-1]
	}
	a.byJob = append(a.byJob, job.Late)
}

func (a *aftermath) tell(jobID string, call callBody) {
	a.mu.Lock()
	defer a.mu.Unlock()
	number, _ := strconv.Atoi(jobID)
	if jobID == currentJob {
		number = len(a.byJob)
	}
	if number >= 1 && number <= len(a.byJob) && a.byJob[number-1] != nil {
		a.byJob[number-1](call.Tool, call.Args)
	}
}

// Linger keeps the worker waiting for a job until its last turn is this long past,
// so that what the turn left running can show itself.
func (w *Worker) Linger(ctx context.Context, after time.Duration) {
	select {
	case <-time.After(time.Until(w.aftermath.turnEnded.Add(after))):
	case <-w.exited:
	case <-ctx.Done():
	}
}
