package mcpproxy

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/benchcol/benchcol/internal/base/process"
)

// Serve is the server that command starts, on this process's stdin and stdout.
func Serve(ctx context.Context, command []string, prefix string) error {
	server := exec.Command(command[0], command[1:]...)
	if server.Err != nil {
		return fmt.Errorf("start the MCP server: %w", server.Err)
	}
	runner, err := process.FindRunner()
	if err != nil {
		return fmt.Errorf("cannot tell whether this is a run, so the MCP server was not started: %w", err)
	}
	if runner == nil {
		return fmt.Errorf("start the MCP server %s: %w", server.Path, become(server))
	}
	// What reaches the server is live, and a seam of its own must let it run.
	server.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "BENCHCOL_") })
	server.Stderr = os.Stderr
	fromServer, toServer, stop, err := start(server)
	if err != nil {
		return fmt.Errorf("start the MCP server: %w", err)
	}
	defer stop()
	notes := log.New(os.Stderr, "benchcol mcp: ", 0)
	p := &proxy{world: newWorld(*runner), prefix: prefix, notes: notes}
	return p.relayBetween(ctx, stdio("client", os.Stdin, os.Stdout, notes), stdio("server", fromServer, toServer, notes))
}

// exitWait is how long a server has to exit at each step of being stopped.
const exitWait = 5 * time.Second

// start starts a server. As MCP prescribes, stop closes its stdin, then terminates it, then kills it.
func start(server *exec.Cmd) (stdout io.Reader, stdin io.WriteCloser, stop func(), err error) {
	if stdout, err = server.StdoutPipe(); err != nil {
		return nil, nil, nil, err
	}
	if stdin, err = server.StdinPipe(); err != nil {
		return nil, nil, nil, err
	}
	// Each step fails only if the server has gone already.
	stop = func() {
		_ = stdin.Close()
		defer time.AfterFunc(exitWait, func() { _ = server.Process.Signal(syscall.SIGTERM) }).Stop()
		defer time.AfterFunc(2*exitWait, func() { _ = server.Process.Kill() }).Stop()
		_ = server.Wait()
	}
	return stdout, stdin, stop, server.Start()
}
