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
)

// Serve is the server that command starts, on this process's stdin and stdout.
func Serve(ctx context.Context, command []string, prefix string) error {
	server := exec.Command(command[0], command[1:]...)
	if server.Err != nil {
		return fmt.Errorf("start the MCP server: %w", server.Err)
	}
	world, err := findWorld()
	if err != nil {
		return err
	}
	if world == nil {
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
	world.declare(ctx, prefix, nil)
	notes := newNotes(os.Stderr)
	p := &proxy{world: world, prefix: prefix, notes: notes}
	return p.relayBetween(ctx, stdio("client", os.Stdin, os.Stdout, notes), stdio("server", fromServer, toServer, notes))
}

// Bridge is a server on HTTP, on this process's stdin and stdout.
func Bridge(ctx context.Context, server *Endpoint, prefix string) error {
	world, err := findWorld()
	if err != nil {
		return err
	}
	notes := newNotes(os.Stderr)
	p := &proxy{world: world, prefix: prefix, notes: notes}
	return p.relayBetween(ctx, stdio("client", os.Stdin, os.Stdout, notes), &bridge{server: server.declaredTo(world, prefix), notes: notes})
}

func newNotes(to io.Writer) *log.Logger { return log.New(to, "benchcol mcp: ", 0) }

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
