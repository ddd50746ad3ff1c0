package runner

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/otel/trace"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/verdict/answer"
	"github.com/benchcol/benchcol/replay/internal/pipeline"
	"github.com/benchcol/benchcol/replay/internal/tape"
	"github.com/benchcol/benchcol/replay/internal/worker"
)

const receiverGrace = 5 * time.Second

// slot runs one case at a time, and replaces its worker when that fails. Its
// receiver and log outlast any one worker.
type slot struct {
	*Session
	receiver *pipeline.Receiver
	log      *worker.Log
	timeline timeline
	tape     *tape.Server // nil unless the session has a Tape
	// workers is by command line. It has one entry, unless there are checks, or a
	// reset or the end-state read has a command of its own.
	workers map[string]*worker.Worker
	// sentSpans is set when a worker's telemetry arrives.
	sentSpans atomic.Bool
	spanWait  spanWait
	// harness is nil until an answer has a figure or a field that its case lacks.
	harness *answer.Harness
}

func (s *Session) openSlot(ctx context.Context, number int) (*slot, error) {
	slot := &slot{
		Session: s,
		log:     &worker.Log{Path: filepath.Join(s.Out, "runs", s.RunID, fmt.Sprintf("worker-%d.log", number)), Policy: s.Policy},
		workers: map[string]*worker.Worker{},
	}
	var err error
	if slot.receiver, err = s.pipeline.Listen(ctx, benchspan.Sender{Attribute: slot.attribute}); err != nil {
		return nil, err
	}
	if err := slot.startTape(); err != nil {
		return nil, errors.Join(err, slot.close(ctx))
	}
	return slot, nil
}

func (s *slot) attribute(id pcommon.TraceID, start pcommon.Timestamp) *benchspan.Stamp {
	s.sentSpans.Store(true)
	s.spanWait.noteArrival()
	if stamp := s.stampOf(id); stamp != nil {
		return stamp
	}
	return s.timeline.at(start)
}

// ready returns a worker for function that is waiting for a job of this kind.
func (s *slot) ready(ctx context.Context, function benchmark.Function, kind string) (*worker.Worker, error) {
	command, endpoint := s.commandFor(function), s.receiver.URL
	// Checks get workers of their own, so that none of their spans or state passes for the agent's.
	if kind == worker.KindCheck {
		endpoint = ""
	}
	var declared func(worker.Declaration)
	if kind == worker.KindTurn {
		declared = s.Proof.declare
	}
	key := endpoint + "\x00" + strings.Join(command, "\x00")
	for {
		var err error
		w := s.workers[key]
		if w == nil {
			w, err = worker.Start(worker.Settings{
				Command: command, Dir: s.Root, OTLPEndpoint: endpoint, Log: s.log, Env: s.tapeEnvironment(), Declared: declared,
				Service: function.HTTP, ModelEndpoint: s.tapeURL(), MCPServers: s.Manifest.MCPServers,
			})
			if err != nil {
				return nil, err
			}
			s.workers[key] = w
		}
		if err = w.Ready(ctx, s.StartTimeout); err == nil {
			return w, nil
		}
		if ctx.Err() != nil {
			return nil, err // close will stop it, and let it flush its spans
		}
		s.discard(w)
		// A worker is free to exit between jobs.
		if !w.HasWorked() || !w.CanBeReplaced() {
			return nil, err
		}
	}
}

func (s *slot) discard(w *worker.Worker) {
	w.Kill()
	for key, held := range s.workers {
		if held == w {
			delete(s.workers, key)
		}
	}
}

// do runs one job under the span in ctx. The time limit starts once a worker
// is ready, so a slow start is not held against the case.
func (s *slot) do(ctx context.Context, function benchmark.Function, job worker.Job, limit timeLimit) (worker.Outcome, error) {
	w, err := s.ready(ctx, function, job.Kind)
	if err != nil {
		return worker.Outcome{}, err
	}
	span := trace.SpanContextFromContext(ctx)
	job.Traceparent = fmt.Sprintf("00-%s-%s-01", span.TraceID(), span.SpanID())
	job.Module, job.Export = function.Module, function.Export

	late := &worker.Failure{
		Kind:  worker.TimedOut,
		Cause: fmt.Sprintf("the %s job timed out after %s (%s)", job.Kind, limit.duration, limit.setting),
	}
	ctx, cancel := context.WithTimeoutCause(ctx, limit.duration, late)
	defer cancel()
	outcome, err := w.Run(ctx, job)
	if function.HTTP != nil {
		s.spanWait.noteTurn()
	}
	if err != nil && w.CanBeReplaced() {
		s.discard(w)
	}
	return outcome, err
}

// timeLimit is a job's, with the setting that changes it.
type timeLimit struct {
	duration time.Duration
	setting  string
}

// withLog tells the reader of a cause where to look next.
func (s *slot) withLog(cause string) string {
	return cause + benchspan.CauseLog + s.log.Path
}

// close stops the workers first, since they may send spans as they exit.
func (s *slot) close(ctx context.Context) error {
	for _, w := range s.workers {
		w.Linger(ctx, s.Linger)
		w.Stop(ctx)
	}
	if s.tape != nil {
		defer s.tape.Close()
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), receiverGrace)
	defer cancel()
	return errors.Join(s.receiver.Shutdown(ctx), s.log.Save(worker.Entry{Heading: "at exit"}))
}
