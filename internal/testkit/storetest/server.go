package storetest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"github.com/benchcol/benchcol/internal/testkit/porttest"
)

const startTimeout = 3 * time.Minute

// server is a process with a folder of its own.
type server struct {
	dir    string
	stop   syscall.Signal // ends it at once, with its children
	cmd    *exec.Cmd
	exited chan struct{}
}

func (s *server) makeDir() (err error) {
	if s.dir, err = os.MkdirTemp("", "benchcol-server-"); err != nil {
		return err
	}
	return giveAway(s.dir)
}

func (s *server) writeFile(name, text string) error {
	return os.WriteFile(filepath.Join(s.dir, name), []byte(text), 0o644)
}

func (s *server) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(os.Getenv(programsVariable), program), args...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = s.dir, []string{"HOME=" + s.dir, "TMPDIR=" + s.dir, "PATH=/usr/bin:/bin"}, unprivileged()
	return cmd
}

// start runs the server, and returns once ready succeeds.
func (s *server) start(cmd *exec.Cmd, ready func(context.Context) error) error {
	log, err := os.Create(filepath.Join(s.dir, "log"))
	if err != nil {
		return err
	}
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), startTimeout)
	defer cancel()
	exited := make(chan struct{})
	s.cmd, s.exited = cmd, exited
	go func() {
		_ = cmd.Wait() // it only ever ends by a signal, or with a log that says why
		cancel()
		close(exited)
	}()
	for err = ready(ctx); err != nil; err = ready(ctx) {
		select {
		case <-ctx.Done():
			output, _ := os.ReadFile(log.Name())
			return fmt.Errorf("%s did not start: %w\n%s", filepath.Base(cmd.Path), err, output)
		case <-time.After(100 * time.Millisecond): // neither server announces that it is ready
		}
	}
	return nil
}

func (s *server) kill() {
	if s.cmd != nil {
		_ = s.cmd.Process.Signal(s.stop) // fails if it has ended already
		<-s.exited
	}
}

func (s *server) remove() {
	s.kill()
	_ = os.RemoveAll(s.dir)
}

func freePorts(count int) (ports []string, err error) {
	ports = make([]string, count)
	for i := 0; err == nil && i < count; i++ {
		ports[i], err = porttest.Port()
	}
	return ports, err
}
