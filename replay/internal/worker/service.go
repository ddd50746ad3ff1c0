package worker

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	ps "github.com/shirou/gopsutil/v4/process"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/world"
	"github.com/benchcol/benchcol/replay/internal/service"
)

const (
	listenPoll = 25 * time.Millisecond
	// deathGrace is how long after a connection breaks its process may take to be gone.
	deathGrace = 200 * time.Millisecond
	// SpanDelay is the longest that a service is told to hold its spans back. No one flushes them at a turn's end.
	SpanDelay = 20 * time.Millisecond
)

// served is the part of a worker that is a service: it is ready when it listens, and
// the runner makes its turn's request.
type served struct {
	*service.Client
	hasListened bool
	// asked is closed once the last request has ended, which hangUp makes it do.
	asked  chan struct{}
	hangUp context.CancelFunc
}

func promptSpans() []string {
	delay := strconv.FormatInt(SpanDelay.Milliseconds(), 10)
	return []string{"OTEL_BSP_SCHEDULE_DELAY=" + delay, "OTEL_BLRP_SCHEDULE_DELAY=" + delay}
}

// prepareService gives the command line and the environment of a new copy.
func (w *Worker) prepareService(entry *benchmark.HTTPEntry, env []string) (command, _ []string, _ error) {
	port, err := service.Port(entry)
	if err != nil {
		return nil, nil, err
	}
	env = slices.Concat(env, promptSpans(), []string{"PORT=" + strconv.Itoa(port)})
	client, err := service.New(entry, port, env)
	if err != nil {
		return nil, nil, err
	}
	if client.Accepts(context.Background()) {
		return nil, nil, &Failure{NeverBegan, fmt.Sprintf("another program listens on %s already, and would get the cases in place of the service: "+
			"stop it, or use ${PORT} in entry.http.url", client.Address())}
	}
	for _, arg := range entry.Start {
		command = append(command, strings.ReplaceAll(arg, benchmark.PlacePort.String(), strconv.Itoa(port)))
	}
	w.service = &served{Client: client}
	return command, env, nil
}

const takePort = `it must listen on the port in PORT, or on one that "start" gives it as ${PORT}, or else have its own in entry.http.url`

// awaitService waits until a service that was started here listens.
func (w *Worker) awaitService(ctx context.Context, timeout time.Duration) error {
	s, timer := w.service, time.NewTimer(timeout)
	defer timer.Stop()
	if s.hasListened {
		if s.Accepts(ctx) {
			return nil
		}
		return &Failure{NeverBegan, "the service stopped listening"}
	}
	for !s.Listens(ctx) {
		select {
		case <-time.After(listenPoll):
		case <-w.exited:
			return &Failure{NeverBegan, fmt.Sprintf("the service exited before it listened on %s (%s); it must stay in the foreground, and %s", s.Address(), w.state, takePort)}
		case cause := <-w.flooded:
			return &Failure{NeverBegan, cause + " before it listened"}
		case <-timer.C:
			cause := fmt.Sprintf("the service did not listen on %s within %s (--start-timeout)", s.Address(), timeout)
			if ports := portsOf(ctx, &ps.Process{Pid: int32(w.group.worker.Pid)}); ports != nil {
				slices.Sort(ports)
				cause += ", but on port " + strings.Join(slices.Compact(ports), " and ")
			}
			return &Failure{NeverBegan, cause + "; " + takePort}
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	s.hasListened = true
	return nil
}

// portsOf lists those on which a process and its descendants listen, as far as the system tells.
func portsOf(ctx context.Context, process *ps.Process) (ports []string) {
	sockets, _ := process.ConnectionsWithContext(ctx)
	for _, socket := range sockets {
		if socket.Status == "LISTEN" {
			ports = append(ports, fmt.Sprint(socket.Laddr.Port))
		}
	}
	children, _ := process.ChildrenWithContext(ctx)
	for _, child := range children {
		ports = append(ports, portsOf(ctx, child)...)
	}
	return ports
}

// ask posts a turn. The request outlasts a job that times out, so that its end can be waited for.
func (w *Worker) ask(job *activeJob) <-chan *Failure {
	ctx, hangUp := context.WithCancel(context.Background())
	asked, died := make(chan struct{}), make(chan *Failure, 1)
	w.service.asked, w.service.hangUp = asked, hangUp
	go func() {
		defer close(asked)
		defer hangUp()
		input, _ := json.Marshal(job.Input, jsonvalue.Lenient) // it was encoded with its job
		answer, err := w.service.Ask(ctx, input, job.Traceparent)
		failed, hasFailed := errors.AsType[*service.Error](err)
		if !hasFailed {
			job.done <- Outcome{Value: answer}
			return
		}
		if ctx.Err() == nil {
			w.log.addLine(failed.Said())
		}
		if death := w.deathBehind(ctx, failed); death != nil {
			died <- death
		} else {
			job.done <- Outcome{Error: &world.Error{Message: failed.Thrown()}, Cause: failed.Cause}
		}
	}()
	return died
}

// deathBehind tells a crash from a handler that threw, at which some servers only hang up.
func (w *Worker) deathBehind(ctx context.Context, failed *service.Error) *Failure {
	if !failed.IsCutOff {
		return nil
	}
	select {
	case <-w.exited:
		return &Failure{Crashed, fmt.Sprintf("the service exited in the middle of its turn (%s)", w.state)}
	case <-ctx.Done():
	case <-time.After(deathGrace):
	}
	if w.service.Listens(ctx) {
		return nil
	}
	return &Failure{Crashed, "the service stopped listening in the middle of its turn"}
}

// endRequest hangs up on a turn that is still under way.
func (s *served) endRequest() {
	if s != nil && s.asked != nil {
		s.hangUp()
		<-s.asked
	}
}

// awaitPort lets a killed service's descendants die, since the next copy may need the same port.
func (s *served) awaitPort() {
	if s == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), exitGrace)
	defer cancel()
	for s.Accepts(ctx) {
		time.Sleep(listenPoll)
	}
}
