package mcpproxy

import (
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
	h := &handler{server: server.declaredTo(world, l.Prefix), path: "/mcp", world: world, passes: world == nil && l.PassThrough, prefix: l.Prefix, notes: newNotes(os.Stderr)}
	serving := &http.Server{Handler: h.forThisMachine(), ErrorLog: h.notes, ReadHeaderTimeout: time.Minute}
	defer context.AfterFunc(ctx, func() { _ = serving.Close() })()
	fmt.Fprintf(stdout, "http://%s%s\n", listener.Addr(), h.path)
	if err := serving.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// forThisMachine turns away web pages, even one whose name was made to resolve to loopback.
func (h *handler) forThisMachine() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origin, err := url.Parse(r.Header.Get("Origin"))
		if err == nil && isLoopback((&url.URL{Host: r.Host}).Hostname()) && (r.Header.Get("Origin") == "" || isLoopback(origin.Hostname())) {
			h.ServeHTTP(w, r)
		} else {
			h.refuse(w, http.StatusForbidden, "the request's Host and Origin must be a loopback address")
		}
	})
}

func isLoopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}
