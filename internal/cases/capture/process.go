package capture

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"os/exec"
	"slices"
	"time"

	ps "github.com/shirou/gopsutil/v4/process"
	"golang.org/x/term"
)

// stopGrace is how long the agent has to end by itself.
const stopGrace = 3 * time.Second

// agent is the command and all that it starts. It stays in our process group, since only
// the terminal's foreground group may read from it.
type agent struct {
	cmd *exec.Cmd
	// marker is a variable that descendants inherit, by which they are found once their parent has gone.
	marker  string
	exited  chan struct{}
	failure error
	// restore undoes what the agent did to the terminal, which it may have had no time for.
	restore func()
}

func (s *session) start(command, environment []string) (*agent, error) {
	a := &agent{cmd: exec.Command(command[0], command[1:]...), marker: "BENCHCOL_CAPTURE=" + rand.Text(), exited: make(chan struct{})}
	a.cmd.Dir, a.cmd.Env, a.cmd.WaitDelay = s.Root, slices.Concat(environment, []string{a.marker}), stopGrace
	a.cmd.Stdin, a.cmd.Stdout, a.cmd.Stderr = s.Stdin, s.Stdout, s.Stderr
	a.restore = func() {}
	if stdin, isFile := s.Stdin.(*os.File); isFile {
		if state, err := term.GetState(int(stdin.Fd())); err == nil {
			a.restore = func() { _ = term.Restore(int(stdin.Fd()), state) } // fails once the terminal has gone
		}
	}
	if err := a.cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		if err := a.cmd.Wait(); !errors.Is(err, exec.ErrWaitDelay) {
			a.failure = err
		}
		close(a.exited)
	}()
	return a, nil
}

// wait gives the command's failure, unless ctx is what ended it.
func (a *agent) wait(ctx context.Context) error {
	select {
	case <-a.exited:
	case <-ctx.Done():
		return nil
	}
	select {
	case <-time.After(50 * time.Millisecond): // Ctrl-C may reach the agent first
		return a.failure
	case <-ctx.Done():
		return nil
	}
}

// stop ignores errors, which only say that a process has gone already.
func (a *agent) stop() {
	family := a.family()
	for _, member := range family {
		_ = member.Terminate()
	}
	for deadline := time.Now().Add(stopGrace); len(family) > 0 && time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		family = slices.DeleteFunc(family, hasEnded)
	}
	for _, member := range append(family, a.family()...) {
		if !hasEnded(member) {
			_ = member.Kill()
		}
	}
	_ = a.cmd.Process.Kill()
	<-a.exited
	a.restore()
}

// ports lists those on which the agent listens, as far as the system tells.
func (a *agent) ports() (ports []int) {
	for _, member := range a.family() {
		sockets, _ := member.Connections()
		for _, socket := range sockets {
			if socket.Status == "LISTEN" {
				ports = append(ports, int(socket.Laddr.Port))
			}
		}
	}
	slices.Sort(ports)
	return slices.Compact(ports)
}

// hasEnded is also true once a process's id has passed to another.
func hasEnded(process *ps.Process) bool {
	isRunning, _ := process.IsRunning()
	status, _ := process.Status()
	return !isRunning || slices.Contains(status, ps.Zombie)
}

// family lists the command, those that have its marker, and the descendants of both.
func (a *agent) family() (family []*ps.Process) {
	own := int32(a.cmd.Process.Pid)
	select {
	case <-a.exited:
		own = -1
	default:
	}
	all, _ := ps.Processes()
	children := map[int32][]*ps.Process{}
	for _, process := range all {
		if environment, _ := process.Environ(); process.Pid == own || slices.Contains(environment, a.marker) {
			family = append(family, process)
		} else if parent, err := process.Ppid(); err == nil {
			children[parent] = append(children[parent], process)
		}
	}
	for i := 0; i < len(family); i++ {
		family = append(family, children[family[i].Pid]...)
		delete(children, family[i].Pid)
	}
	return family
}
