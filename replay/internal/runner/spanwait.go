package runner

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/benchcol/benchcol/replay/internal/worker"
)

const (
	spansQuiet = 5 * worker.SpanDelay
	// firstSpansWait allows for an exporter that has yet to load and connect.
	firstSpansWait = 300 * time.Millisecond
	mostSpansWait  = 2 * time.Second
)

// spanWait gives a service's spans time to follow its reply. Other workers flush theirs first.
type spanWait struct {
	lastArrival atomic.Pointer[time.Time]
	turnEnded   time.Time
	turns       int
}

func (w *spanWait) noteArrival() { w.lastArrival.Store(new(time.Now())) }

func (w *spanWait) noteTurn() { w.turnEnded, w.turns = time.Now(), w.turns+1 }

// settle returns once spans have stopped coming. A service that sends none is waited for only once.
func (w *spanWait) settle(ctx context.Context) {
	for w.turns > 0 && ctx.Err() == nil {
		var wait time.Duration
		if last := w.lastArrival.Load(); last != nil {
			wait = spansQuiet - min(time.Since(*last), time.Since(w.turnEnded))
		} else if w.turns == 1 {
			wait = firstSpansWait - time.Since(w.turnEnded)
		}
		if wait <= 0 || time.Since(w.turnEnded) > mostSpansWait {
			return
		}
		time.Sleep(min(wait, worker.SpanDelay))
	}
}
