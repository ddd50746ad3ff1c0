package runner

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/replay/internal/worker"
)

// startAttempts is how often in a row a slot tries to start a worker before it
// leaves the remaining cases to the other slots.
const startAttempts = 3

// Work is a list of case runs to execute.
type Work struct {
	Count       int
	Concurrency int
	// Load gives the recording and the repeat of the i-th case run.
	// Every case comes once before any comes twice.
	Load func(ctx context.Context, i int) (*benchmark.Sealed, int, error)
	// Begin, if set, is told of each case run that starts.
	Begin func()
	// Done receives each result, one at a time.
	Done func(*Result)
	// Check, if set, follows each Done, and its error stops the run. Once it has called
	// flush, the store has the case run's spans.
	Check func(ctx context.Context, done benchspan.CaseRun, flush func(context.Context) error) error
}

type pool struct {
	Work
	session *Session
	stop    context.CancelCauseFunc
	// allTaken ends the wait for workers that are no longer needed.
	allTaken context.CancelFunc

	// alone is held by a case that runs before the proof is settled. It guards
	// isSettled, and until then ahead, which has the results of such cases by position.
	alone     sync.Mutex
	isSettled bool
	ahead     map[int]*Result

	mu    sync.Mutex
	taken int
	// anyStarted is whether any worker has ever asked for a job. Until then,
	// untried counts the slots that have not failed yet.
	anyStarted bool
	untried    int
	working    int
}

// Run executes all of the work, or returns why it had to stop.
func (s *Session) Run(ctx context.Context, work Work) error {
	slots := min(work.Concurrency, work.Count)
	if len(s.Manifest.Stores) > 0 {
		slots = 1 // the stores are shared, and a reset would hit another case
	}
	if service := s.Manifest.Entry.HTTP; service != nil && !service.TakesPort() {
		slots = 1 // its one port has room for one copy
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	needed, allTaken := context.WithCancel(ctx)
	defer allTaken()

	p := &pool{Work: work, session: s, stop: stop, allTaken: allTaken, ahead: map[int]*Result{}, untried: slots, working: slots}
	var running sync.WaitGroup
	for number := 1; number <= slots; number++ {
		running.Go(func() { p.serve(ctx, needed, number) })
	}
	running.Wait()
	return context.Cause(ctx)
}

func (p *pool) serve(ctx, needed context.Context, number int) {
	slot, err := p.session.openSlot(ctx, number)
	if err != nil {
		p.stop(err)
		return
	}
	if err := p.work(ctx, needed, slot); err != nil {
		p.stop(err)
	}
	if err := slot.close(ctx); err != nil {
		p.stop(err)
	}
}

// work takes a case only once a worker is ready for it, so a worker that never
// starts costs no case while another can run it.
func (p *pool) work(ctx, needed context.Context, slot *slot) error {
	for failures := 0; needed.Err() == nil; {
		err := slot.readyAll(needed)
		if failure, ok := errors.AsType[*worker.Failure](err); ok && needed.Err() == nil {
			if err := slot.log.Save(worker.Entry{Heading: "at start", Causes: []string{failure.Cause}}); err != nil {
				return err
			}
			if failures++; p.isHopeless(failures) {
				return fmt.Errorf("no worker can start: %s", slot.withLog(failure.Cause))
			}
			if failures == startAttempts {
				return nil
			}
			continue
		}
		if needed.Err() != nil {
			return nil
		}
		if err == nil {
			failures, err = 0, p.runNext(ctx, slot)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// isHopeless notes a slot's nth failed start in a row.
func (p *pool) isHopeless(failures int) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if failures == 1 {
		p.untried--
	}
	if failures == startAttempts {
		p.working--
	}
	return p.working == 0 || (!p.anyStarted && p.untried == 0)
}

func (p *pool) take() (int, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.taken++; p.taken == p.Count {
		p.allTaken()
	}
	return p.taken - 1, p.taken <= p.Count
}

func (p *pool) runNext(ctx context.Context, slot *slot) error {
	p.mu.Lock()
	p.anyStarted = true
	p.mu.Unlock()
	if !p.settle(ctx, slot) {
		return nil
	}
	for {
		i, ok := p.take()
		if !ok {
			return nil
		}
		// A case that ran ahead is checked in its own place, so that its going first changes nothing.
		result, ranAhead := p.ahead[i]
		var err error
		if !ranAhead {
			result, err = p.run(ctx, slot, i)
		}
		if err == nil {
			err = p.check(ctx, result)
		}
		if err != nil || !ranAhead {
			return err
		}
	}
}

// settle reports whether cases may run together. If not, it has run one alone or stopped the run.
func (p *pool) settle(ctx context.Context, slot *slot) bool {
	p.alone.Lock()
	defer p.alone.Unlock()
	if p.isSettled || ctx.Err() != nil {
		return ctx.Err() == nil
	}
	i, err := p.session.nextAlone(ctx, p.Work, p.ahead)
	if err == nil && i >= 0 {
		p.ahead[i], err = p.run(ctx, slot, i)
	}
	if err == nil && len(p.ahead) == p.Count { // no slot comes here again
		_, err = p.session.nextAlone(ctx, p.Work, p.ahead)
	}
	if err != nil {
		p.stop(err) // before another slot has the lock
	}
	if len(p.ahead) == p.Count {
		p.allTaken()
	}
	p.isSettled = err == nil && i < 0
	return p.isSettled
}

func (p *pool) run(ctx context.Context, slot *slot, i int) (*Result, error) {
	recording, repeat, err := p.Load(ctx, i)
	if err != nil {
		return nil, err
	}
	if p.Begin != nil {
		p.Begin()
	}
	result, err := slot.run(ctx, recording, repeat)
	if err != nil {
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.Done(result)
	return result, nil
}

func (p *pool) check(ctx context.Context, result *Result) error {
	if p.Check == nil {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.Check(ctx, result.CaseRun, p.session.provider.ForceFlush)
}
