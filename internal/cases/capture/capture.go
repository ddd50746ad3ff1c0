// Package capture starts an agent behind a proxy before its model, and hands the
// recorder each call. With a port, it also stands before the agent's service, and
// learns how that is called.
package capture

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/cases/record"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// Relay starts the proxy before the model, which shows see each call that was answered.
// It returns the variables that send an agent's clients there.
type Relay func(see func(request, response []byte, start, end time.Time)) (environment []string, stop func(), err error)

// Settings say what to start.
type Settings struct {
	Root    string
	Command []string
	// Port is where the service is offered, with 0 for a free one. It is nil for an agent that is left as it is.
	Port  *int
	Relay Relay
	// The command has these as its own. Progress goes to Stderr too.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

type session struct {
	Settings
	listener *record.Listener
	learner  *learner

	mu                        sync.Mutex
	calls, answers, toolCalls int
}

// Run returns once ctx or the command has ended, and all that the command started is gone.
func Run(ctx context.Context, settings Settings, listener *record.Listener) (notes Notes, err error) {
	s := &session{Settings: settings, listener: listener}
	var front *door
	if s.Port != nil {
		s.learner = &learner{delivered: listener.Delivered}
		if front, err = openDoor(*s.Port, s.learner); err != nil {
			return notes, err
		}
	}
	exit, err := s.runAgent(ctx, front)
	notes.Command = s.Command
	if front != nil {
		front.close()
		notes.Service = s.learner.finish()
	}
	if err != nil {
		return notes, err
	}
	return notes, s.explain(exit, front, notes)
}

// runAgent gives the command's own failure apart from any of ours.
func (s *session) runAgent(ctx context.Context, front *door) (exit, err error) {
	environment, stopRelay, err := s.Relay(s.see)
	if err != nil {
		return nil, err
	}
	defer stopRelay()
	command := slices.Clone(s.Command)
	if front != nil {
		port := strconv.Itoa(front.servicePort)
		environment = append(environment, "PORT="+port)
		for i := range command {
			command[i] = strings.ReplaceAll(command[i], benchmark.PlacePort.String(), port)
		}
	}
	s.say("starting %s. ITS TOOLS RUN FOR REAL. Talk to it as a customer would, then press Ctrl-C", command[0])
	agent, err := s.start(command, slices.Concat(os.Environ(), unproxied(), environment))
	if err != nil {
		return nil, fmt.Errorf("the command cannot be started: %w", err)
	}
	defer agent.stop()
	if front != nil {
		front.await(s.say, agent.ports)
	}
	return agent.wait(ctx), nil
}

// unproxied keeps the agent's calls to this machine away from a company's proxy.
func unproxied() []string {
	hosts := "127.0.0.1"
	for _, name := range []string{"NO_PROXY", "no_proxy"} {
		if value := os.Getenv(name); value == "*" { // which clients honour only on its own
			return nil
		} else if value != "" {
			hosts += "," + value
		}
	}
	return []string{"NO_PROXY=" + hosts, "no_proxy=" + hosts}
}

func (s *session) see(request, response []byte, start, end time.Time) {
	call := s.listener.Exchange(string(request), string(response), start, end)
	view := genai.ReadExchange(string(request), string(response))
	if s.learner != nil {
		s.learner.hear(call, view, start)
	}
	asked := view.Output().Calls()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls++
	if len(asked) > 0 && !carriesAnswer(view, asked) {
		s.toolCalls += len(asked)
		return
	}
	s.answers++
	s.say("heard %s and %s so far", terminal.Count(s.answers, "answer"), terminal.Count(s.toolCalls, "tool call"))
}

func (s *session) say(format string, args ...any) {
	fmt.Fprintln(s.Stderr, "capture:", terminal.Escape(fmt.Sprintf(format, args...)))
}

// explain warns of what went wrong, and gives an error if that left nothing to record.
func (s *session) explain(exit error, front *door, notes Notes) error {
	var causes []string
	if exit != nil {
		causes = append(causes, fmt.Sprintf("the command failed: %v", exit))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case front != nil && !front.isServed():
		causes = append(causes, front.advice())
	case s.calls == 0 && front != nil && front.requests.Load() == 0:
		causes = append(causes, "nobody called the service at "+front.url())
	case s.calls == 0:
		causes = append(causes, "no model call was answered through capture. If the agent did answer, its client has a base URL of its own: "+
			"remove that, or let OPENAI_BASE_URL, ANTHROPIC_BASE_URL or GOOGLE_GEMINI_BASE_URL override it. A .env file that is loaded with override does this too")
	case front != nil && notes.Service == nil:
		causes = append(causes, "no request showed how the service is called: capture looks for a POST of JSON that holds the user's message. "+
			"`benchcol init --url` can name the route")
	}
	if s.calls == 0 {
		return errors.New("nothing was recorded\n" + strings.Join(causes, "\n"))
	}
	for _, cause := range causes {
		s.say("%s", cause)
	}
	return nil
}
