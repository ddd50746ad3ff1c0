package mcpproxy

import (
	"crypto/subtle"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"

	"github.com/benchcol/benchcol/internal/base/process"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// HostedPath follows the runner's token in a hosted proxy's path. The token is
// there because the client's Authorization is for its server.
const HostedPath = "servers/"

// Hosted is the proxies that a runner serves on one worker's own endpoint, so that each call is known to be that worker's.
type Hosted struct {
	// Env points the worker's clients at them.
	Env []string
	// root starts each one's path, and the name of its variable follows.
	root     string
	handlers map[string]*handler
}

// Host makes a proxy for each of a manifest's servers.
func Host(servers []benchmark.MCPServer, runner process.Runner, notes io.Writer) (*Hosted, error) {
	hosted := &Hosted{root: "/" + runner.Token + "/" + HostedPath, handlers: map[string]*handler{}}
	for i, server := range servers {
		endpoint, err := NewEndpoint(os.Getenv(server.URLVariable), nil)
		if err != nil {
			return nil, fmt.Errorf("%s: mcpServers.%d: set %s in this job's environment: %w", benchmark.ManifestName, i, server.URLVariable, err)
		}
		// Some clients choose a transport by the path's end.
		path := hosted.root + server.URLVariable + "/mcp"
		world := newWorld(runner)
		hosted.handlers[server.URLVariable] = &handler{server: endpoint.declaredTo(world, server.Prefix), path: path, world: world, prefix: server.Prefix, notes: newNotes(notes)}
		hosted.Env = append(hosted.Env, server.URLVariable+"="+runner.URL+path)
	}
	return hosted, nil
}

// Beside serves the proxies, and leaves every other path to next.
func (h *Hosted) Beside(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		cut := min(len(r.URL.Path), len(h.root))
		name, _, _ := strings.Cut(r.URL.Path[cut:], "/")
		if proxy := h.handlers[name]; proxy != nil && subtle.ConstantTimeCompare([]byte(r.URL.Path[:cut]), []byte(h.root)) == 1 {
			proxy.ServeHTTP(w, r)
		} else {
			next.ServeHTTP(w, r)
		}
	})
}
