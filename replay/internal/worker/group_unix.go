//go:build unix

package worker

import (
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"
)

// processGroup is a worker and all that it starts.
//
// Its leader is a shell that waits on a pipe from this process, and kills the
// group when the pipe closes. So no worker outlives even a kill -9 of ours, and
// the group's id cannot pass to a stranger before we have used it.
type processGroup struct {
	leader   *exec.Cmd
	lifeline io.Closer
	worker   *os.Process
	marker   string
}

// startInGroup starts cmd, whose environment must hold the unique marker.
func startInGroup(cmd *exec.Cmd, marker string) (*processGroup, error) {
	// The trap is for a worker that signals its own group.
	leader := exec.Command("/bin/sh", "-c", "trap '' HUP INT TERM; read line; kill -s KILL 0")
	leader.Env = []string{}
	leader.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := leader.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := leader.Start(); err != nil {
		return nil, err
	}
	group := &processGroup{leader: leader, lifeline: lifeline, marker: marker}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: leader.Process.Pid}
	if err := cmd.Start(); err != nil {
		group.kill()
		return nil, err
	}
	group.worker = cmd.Process
	return group, nil
}

// terminate asks the whole group to exit, and reports whether it could.
func (g *processGroup) terminate() bool {
	return syscall.Kill(-g.leader.Process.Pid, syscall.SIGTERM) == nil
}

// kill ignores errors, which only say that a process has gone already.
func (g *processGroup) kill() {
	_ = syscall.Kill(-g.leader.Process.Pid, syscall.SIGKILL)
	_ = errors.Join(g.lifeline.Close(), g.leader.Wait())
	if g.worker == nil {
		return
	}
	_ = g.worker.Kill()
	if runtime.GOOS == "linux" {
		g.killRunaways()
	}
}

// killRunaways finds the descendants that left the group, as a detached child
// does, by the marker that they inherited.
func (g *processGroup) killRunaways() {
	paths, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, path := range paths {
		if environ, err := os.ReadFile(path); err == nil && bytes.Contains(environ, []byte(g.marker)) {
			if pid, err := strconv.Atoi(filepath.Base(filepath.Dir(path))); err == nil {
				_ = syscall.Kill(pid, syscall.SIGKILL)
			}
		}
	}
}
