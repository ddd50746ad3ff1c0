package mcpproxy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/benchcol/benchcol/internal/base/process"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// Listener is a proxy that serves streamable HTTP by itself.
type Listener struct {
	Address string
	Prefix  string
	// PassThrough lets calls reach the server where no run is found.
	PassThrough bool
}

// Serve prints its URL, and serves until ctx ends.
func (l Listener) Serve(ctx context.Context, server *Endpoint, stdout io.Writer) error {
	if host, _, err := net.SplitHostPort(l.Address); err != nil || !isLoopback(host) {
		return fmt.Errorf("--listen is %q, and must be a loopback address with a port, such as 127.0.0.1:8931", l.Address)
	}
	world, err := findWorld()
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", l.Address)
	if err != nil && world != nil {
		return fmt.Errorf(`%w; each worker of a run needs a port of its own, so give port 0, or use the manifest's "mcpServers"`, err)
	}
	if err != nil {
		return err
	}
	h := &handler{server: server, path: "/mcp", world: world, passes: world == nil && l.PassThrough, prefix: l.Prefix, notes: newNotes(os.Stderr)}
	serving := &http.Server{Handler: h, ErrorLog: h.notes, ReadHeaderTimeout: time.Minute}
	defer context.AfterFunc(ctx, func() { _ = serving.Close() })()
	fmt.Fprintf(stdout, "http://%s%s\n", listener.Addr(), h.path)
	if err := serving.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// Hosted is the proxies that a runner serves on one worker's own endpoint, so that each call is known to be that worker's.
type Hosted struct {
	// Env points the worker's clients at them.
	Env []string
	// handlers is by the start of the path. It holds the token, since the client's Authorization is for its server.
	handlers map[string]*handler
}

// Host makes a proxy for each of a manifest's servers.
func Host(servers []benchmark.MCPServer, runner process.Runner, notes io.Writer) (*Hosted, error) {
	hosted := &Hosted{handlers: map[string]*handler{}}
	for i, server := range servers {
		endpoint, err := NewEndpoint(os.Getenv(server.URLVariable), nil)
		if err != nil {
			return nil, fmt.Errorf("%s: mcpServers.%d: set %s in this job's environment: %w", benchmark.ManifestName, i, server.URLVariable, err)
		}
		// The path ends as the server's does, since some clients choose a transport by that.
		secret := fmt.Sprintf("%s-mcp-%d", runner.Token, i)
		path := "/" + secret + cmp.Or(endpoint.url.Path, "/")
		hosted.handlers[secret] = &handler{server: endpoint, path: path, world: newWorld(runner), prefix: server.Prefix, notes: newNotes(notes)}
		hosted.Env = append(hosted.Env, server.URLVariable+"="+runner.URL+(&url.URL{Path: path}).EscapedPath())
	}
	return hosted, nil
}

// Beside serves the proxies, and leaves every other path to next.
func (h *Hosted) Beside(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		secret, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		if proxy := h.handlers[secret]; proxy != nil {
			proxy.ServeHTTP(w, r)
		} else {
			next.ServeHTTP(w, r)
		}
	})
}
