// Package worker runs one of the user's processes and speaks the worker
// protocol with it.
package worker

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/base/process"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/world/mcpproxy"
	"github.com/benchcol/benchcol/replay/internal/host"
)

const (
	// exitGrace lets a worker that was told to exit flush its last spans.
	exitGrace = 3 * time.Second
	// drainGrace bounds the wait for a killed worker's last output.
	drainGrace = time.Second
)

// Settings describe the process to start.
type Settings struct {
	Command []string
	// Service takes the place of Command.
	Service *benchmark.HTTPEntry
	Dir     string
	// ModelEndpoint is the URL that Env points model clients at, if it does.
	ModelEndpoint string
	// OTLPEndpoint is the URL of this worker's own receiver. Without one, its
	// telemetry is thrown away.
	OTLPEndpoint string
	Log          *Log
	// Env overrides what the process inherits.
	Env []string
	// MCPServers are proxied on the worker's endpoint.
	MCPServers []benchmark.MCPServer
	// Declared, if set, hears each declaration of its seams.
	Declared func(Declaration)
}

// Worker is one process, its descendants and its own protocol endpoint. Its
// methods are for one goroutine.
type Worker struct {
	log    *Log
	server *http.Server
	group  *processGroup
	output *os.File
	// withdraw removes the note by which descendants find this worker's endpoint.
	withdraw func()
	declared func(Declaration)
	// service is set for one, and front too if it is running already. Then there is no process.
	service *served
	front   *front

	exited  chan struct{}
	state   *os.ProcessState // set once exited is closed
	drained chan struct{}
	closing chan struct{}
	flooded chan string // holds the first cause
	unfit   atomic.Pointer[string]

	polls     atomic.Int32  // requests waiting in /v1/next
	polled    chan struct{} // wakes Ready
	jobs      chan *activeJob
	current   atomic.Pointer[activeJob]
	jobsRun   int
	aftermath aftermath
	printed   atomic.Int64 // bytes since the last job began
}

// Start launches a worker. The caller must Stop or Kill it.
func Start(settings Settings) (*Worker, error) {
	isRunning := settings.Service != nil && settings.Service.Start == nil
	listen := listenOnLoopback
	if isRunning {
		listen = func() (net.Listener, process.Runner, error) { return listenFixed(settings.Service.ListenAddress()) }
	}
	listener, runner, err := listen()
	if err != nil {
		return nil, err
	}
	proxies, err := mcpproxy.Host(settings.MCPServers, runner, logWriter{settings.Log})
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	w := &Worker{
		log: settings.Log, declared: settings.Declared,
		exited: make(chan struct{}), drained: make(chan struct{}), closing: make(chan struct{}),
		flooded: make(chan string, 1), polled: make(chan struct{}, 1), jobs: make(chan *activeJob),
	}
	handler := proxies.Beside(w.routes(runner.Token))
	if isRunning {
		handler, err = w.attach(settings, runner, proxies.Env, handler)
	} else {
		err = w.launch(settings, runner, proxies.Env)
	}
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	w.server = &http.Server{Handler: handler, ErrorLog: log.New(io.Discard, "", 0)}
	go func() { _ = w.server.Serve(listener) }() // ends with Kill
	return w, nil
}

func listenOnLoopback() (net.Listener, process.Runner, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, process.Runner{}, err
	}
	return listener, process.Runner{URL: "http://" + listener.Addr().String(), Token: rand.Text()}, nil
}

func (w *Worker) launch(settings Settings, runner process.Runner, proxies []string) error {
	preloads, err := host.Preloads()
	if err != nil {
		return err
	}
	command, inherited := settings.Command, (&exec.Cmd{Dir: settings.Dir}).Environ()
	env := slices.Concat(environment(inherited, runner.URL, runner.Token, cmp.Or(settings.OTLPEndpoint, runner.URL+discardPath)), preloads, proxies, settings.Env)
	if settings.Service != nil {
		if command, env, err = w.prepareService(settings.Service, env); err != nil {
			return err
		}
	}
	output, input, err := os.Pipe()
	if err != nil {
		return err
	}
	defer input.Close()

	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = settings.Dir, env, input, input
	w.withdraw, err = process.Announce(runner, func() (_ int, err error) {
		if w.group, err = startInGroup(cmd, tokenVariable+"="+runner.Token); err != nil {
			return 0, err
		}
		return cmd.Process.Pid, nil
	})
	if err != nil {
		if w.group != nil {
			w.group.kill()
			_ = cmd.Wait() // it was killed
		}
		return errors.Join(&Failure{NeverBegan, fmt.Sprintf("the worker cannot be started: %v", err)}, output.Close())
	}
	w.output = output
	go w.readOutput()
	go func() {
		_ = cmd.Wait() // the state says how it ended
		w.state = cmd.ProcessState
		close(w.exited)
	}()
	return nil
}

func (w *Worker) readOutput() {
	defer close(w.drained)
	buffer := make([]byte, 64<<10)
	for {
		n, err := w.output.Read(buffer)
		w.log.append(buffer[:n])
		if w.printed.Add(int64(n)) > maxOutputPerJob {
			w.flood(fmt.Sprintf("the worker flooded its output with more than %d MiB", maxOutputPerJob>>20))
		}
		if err != nil {
			return
		}
	}
}

func (w *Worker) flood(cause string) {
	select {
	case w.flooded <- cause:
	default:
	}
}

// HasWorked reports whether the worker was ever given a job.
func (w *Worker) HasWorked() bool {
	return w.jobsRun > 0
}

// CanBeReplaced is false of a service that was running already.
func (w *Worker) CanBeReplaced() bool {
	return w.front == nil
}

// Ready waits until the worker asks for a job, or listens if it is a service.
func (w *Worker) Ready(ctx context.Context, timeout time.Duration) error {
	switch {
	case w.front != nil:
		return w.awaitRunning(ctx, timeout)
	case w.service != nil:
		return w.awaitService(ctx, timeout)
	}
	timer := time.NewTimer(timeout)
	defer timer.Stop()
	for w.polls.Load() == 0 {
		select {
		case <-w.polled:
		case <-w.exited:
			return &Failure{NeverBegan, w.whyExited()}
		case cause := <-w.flooded:
			return &Failure{NeverBegan, cause + " before asking for a job"}
		case <-timer.C:
			return &Failure{NeverBegan, fmt.Sprintf("the worker did not ask for a job within %s (--start-timeout)", timeout)}
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}

// Run hands a job to the worker and waits for its outcome. After an error,
// which is a *Failure or the cause of ctx's end, the worker must be killed if it can be replaced.
func (w *Worker) Run(ctx context.Context, job Job) (Outcome, error) {
	w.jobsRun++
	job.ID = strconv.Itoa(w.jobsRun)
	encoded, err := json.Marshal(job, jsonvalue.Lenient)
	if err != nil {
		return Outcome{}, err
	}
	active := &activeJob{Job: job, encoded: encoded, done: make(chan Outcome, 1)}
	w.printed.Store(0)
	w.aftermath.begin(job)
	w.current.Store(active)
	defer active.end()
	if job.Late != nil {
		defer func() { w.aftermath.turnEnded = time.Now() }()
	}

	handOut, exited := w.jobs, w.exited
	var died <-chan *Failure
	if w.service != nil {
		handOut, exited, died = nil, nil, w.ask(active)
	}
	for ; ; handOut = nil {
		select {
		case handOut <- active:
		case failure := <-died:
			return Outcome{}, failure
		case outcome := <-active.done:
			select {
			case cause := <-w.flooded:
				return Outcome{}, &Failure{Flooded, cause}
			default:
				return outcome, nil
			}
		case cause := <-w.flooded:
			return Outcome{}, &Failure{Flooded, cause}
		case <-ctx.Done():
			return Outcome{}, context.Cause(ctx)
		case <-exited:
			if len(active.done) == 0 {
				return Outcome{}, &Failure{Crashed, fmt.Sprintf("the worker exited in the middle of its job (%s)", w.state)}
			}
		}
	}
}

// Stop tells the worker to exit, and kills whatever is left after a short wait.
func (w *Worker) Stop(ctx context.Context) {
	close(w.closing)
	gone, isTold := w.exited, w.HasWorked()
	if w.service != nil {
		// A wrapper such as npm may exit before the server, which shares its output.
		gone, isTold = w.drained, isTold && w.group != nil && w.group.terminate()
	}
	if isTold {
		select {
		case <-gone:
		case <-ctx.Done():
		case <-time.After(exitGrace):
		}
	}
	w.Kill()
}

// Kill ends the worker and all that it started, and collects its last output.
func (w *Worker) Kill() {
	w.service.endRequest()
	defer w.server.Close()
	if w.front != nil {
		w.front.transport.CloseIdleConnections()
		return
	}
	w.group.kill()
	<-w.exited
	w.withdraw()
	w.service.awaitPort()
	select {
	case <-w.drained:
	case <-time.After(drainGrace):
	}
	_ = w.output.Close()
	w.log.endLine()
}
