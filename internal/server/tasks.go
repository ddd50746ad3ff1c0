package server

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"go.uber.org/zap"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/store"
)

type taskStore interface {
	Schedule(ctx context.Context, task store.Task) error
	Reschedule(ctx context.Context, kind, subject string, due time.Time) error
	Cancel(ctx context.Context, kind, subject string) error
	Claim(ctx context.Context, kind string, lease time.Duration) (*store.Task, error)
	Postpone(ctx context.Context, task *store.Task, due time.Time) (held bool, err error)
	Complete(ctx context.Context, task *store.Task) error
}

// The kinds of task. Each has workers of its own, so a slow GitHub holds up no grading.
const (
	taskGrade    = "grade"    // a closed run
	taskConclude = "conclude" // a result that was handed off
	taskOverdue  = "overdue"  // a job that never reported
	taskPost     = "post"     // a result, to GitHub
)

const (
	idlePause   = time.Second
	taskTimeout = 30 * time.Minute
	// The pause after attempt n is n² seconds, so a task is tried for about 40 minutes.
	maxAttempts = 20
	// settleTimeout limits the write that ends a claim, which outlives a stop.
	settleTimeout = 5 * time.Second
)

type taskFunc func(context.Context, *store.Task) error

type queue struct {
	kind   string
	do     taskFunc
	giveUp taskFunc // may be nil
	wakeup chan struct{}
}

// startWorkers returns the function that stops them and waits.
func (s *Server) startWorkers() (stop func()) {
	s.queues = []*queue{
		{kind: taskGrade, do: s.gradeTask, giveUp: s.giveUpGrading},
		{kind: taskConclude, do: s.concludeTask},
	}
	if s.settings.App != nil {
		s.queues = append(s.queues, &queue{kind: taskOverdue, do: s.overdueTask}, &queue{kind: taskPost, do: s.postTask})
	}
	ctx, cancel := context.WithCancel(context.Background())
	var workers sync.WaitGroup
	for _, q := range s.queues {
		q.wakeup = make(chan struct{}, 1)
		for range s.settings.Workers {
			workers.Go(func() { s.work(ctx, q) })
		}
	}
	return func() {
		cancel()
		workers.Wait()
	}
}

// wake spares a new task the wait for this replica's next poll.
func (s *Server) wake(kind string) {
	for _, q := range s.queues {
		if q.kind == kind {
			select {
			case q.wakeup <- struct{}{}:
			default:
			}
		}
	}
}

func (s *Server) schedule(ctx context.Context, kind, subject string, payload any, delay time.Duration) error {
	encoded, err := json.Marshal(payload, jsonvalue.Lenient)
	if err != nil {
		return err
	}
	defer s.wake(kind)
	return s.db.Schedule(ctx, store.Task{Kind: kind, Subject: subject, Payload: encoded, Due: time.Now().Add(delay)})
}

func (s *Server) work(ctx context.Context, q *queue) {
	for ctx.Err() == nil {
		task, err := s.db.Claim(ctx, q.kind, s.settings.Lease)
		if err == nil && task != nil {
			if err = s.settle(ctx, q, task, s.attempt(ctx, q, task)); err == nil {
				continue
			}
		}
		if err != nil && ctx.Err() == nil {
			s.settings.Logger.Warn("The queue of tasks cannot be reached", zap.String("kind", q.kind), zap.Error(err))
		}
		select {
		case <-q.wakeup:
		case <-time.After(idlePause):
		case <-ctx.Done():
		}
	}
}

// attempt does a task while it renews the claim. A panic counts as a failure:
// otherwise one bad run would end every replica in turn.
func (s *Server) attempt(ctx context.Context, q *queue, task *store.Task) (err error) {
	if task.Attempts > maxAttempts {
		return errors.New("every replica that claimed it went away")
	}
	ctx, cancel := context.WithTimeout(ctx, taskTimeout)
	var renewing sync.WaitGroup
	renewing.Go(func() { s.renew(ctx, task, cancel) })
	defer func() {
		cancel()
		renewing.Wait()
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return q.do(ctx, task)
}

// renew calls lost if another replica, or a newer task, has taken the claim.
func (s *Server) renew(ctx context.Context, task *store.Task, lost func()) {
	for {
		select {
		case <-time.After(s.settings.Lease / 3):
		case <-ctx.Done():
			return
		}
		writing, cancel := context.WithTimeout(context.WithoutCancel(ctx), settleTimeout)
		held, err := s.db.Postpone(writing, task, time.Now().Add(s.settings.Lease))
		if cancel(); err == nil && !held {
			lost()
		}
	}
}

// settle ends a claim according to how its attempt went.
func (s *Server) settle(working context.Context, q *queue, task *store.Task, failure error) (err error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(working), settleTimeout)
	defer cancel()
	log := s.settings.Logger.With(zap.String("kind", task.Kind), zap.String("subject", task.Subject), zap.Error(failure))
	switch {
	case failure == nil:
		s.settings.Metrics.TaskEnded(ctx, task.Kind, "done")
		return s.db.Complete(ctx, task)
	case working.Err() != nil: // this replica is stopping, and another may start at once
		task.Attempts--
		_, err = s.db.Postpone(ctx, task, time.Now())
		return err
	case task.Attempts < maxAttempts && !errors.Is(failure, store.ErrNotFound):
		log.Warn("A task failed, and will be tried again")
		s.settings.Metrics.TaskEnded(ctx, task.Kind, "retried")
		_, err = s.db.Postpone(ctx, task, time.Now().Add(time.Duration(task.Attempts*task.Attempts)*time.Second))
		return err
	}
	log.Error("A task is abandoned")
	s.settings.Metrics.TaskEnded(ctx, task.Kind, "abandoned")
	if q.giveUp != nil {
		if err := q.giveUp(ctx, task); err != nil {
			return err
		}
	}
	return s.db.Complete(ctx, task)
}
