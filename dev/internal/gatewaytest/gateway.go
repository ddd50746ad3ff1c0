//go:build unix

// Package gatewaytest runs the shipped gateway config through the binary, with a
// backend on loopback.
package gatewaytest

import (
	"bytes"
	"context"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/testkit/porttest"
	"github.com/benchcol/benchcol/internal/testkit/repotest"
)

// Token is the one that senders have.
const Token = "the-senders-own-token"

// Gateway is a project whose variables are set for the gateway.
type Gateway struct {
	*projecttest.Project
	Args                        []string
	Backend                     *Backend
	HTTP, GRPC, Health, Metrics string

	t       testing.TB
	log     string
	process *exec.Cmd
	ended   chan error
}

// New prepares a gateway whose backend is down.
func New(t testing.TB) *Gateway {
	g := &Gateway{
		Project: projecttest.New(t), Backend: newBackend(t), t: t, log: filepath.Join(t.TempDir(), "log"),
		Args: []string{"benchcol", "collector", "--config", repotest.Path("configs/gateway.yaml")},
		HTTP: porttest.Address(t), GRPC: porttest.Address(t), Health: porttest.Address(t), Metrics: porttest.Address(t),
	}
	host, port, err := net.SplitHostPort(g.Metrics)
	require.NoError(t, err)
	g.Setenv("BENCHCOL_BACKEND", "http://"+g.Backend.address)
	for name, value := range map[string]string{
		"TOKEN": Token, "HTTP": g.HTTP, "GRPC": g.GRPC, "HEALTH": g.Health, "METRICS_HOST": host, "METRICS_PORT": port,
	} {
		g.Setenv("BENCHCOL_GATEWAY_"+name, value)
	}
	t.Cleanup(func() {
		if g.process != nil {
			g.Kill()
		}
		if t.Failed() {
			t.Log(g.Log())
		}
	})
	return g
}

// Set overrides a key of the config.
func (g *Gateway) Set(assignment string) { g.Args = append(g.Args, "--set", assignment) }

// Start returns once the pipelines run.
func (g *Gateway) Start() {
	g.t.Helper()
	log, err := os.OpenFile(g.log, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	require.NoError(g.t, err)
	defer log.Close()
	process, ended := g.Command(g.Args...), make(chan error, 1)
	process.Stderr = log
	require.NoError(g.t, process.Start())
	g.process, g.ended = process, ended
	go func() { ended <- process.Wait() }()
	Await(g.t, "the start", func() bool { return len(ended) > 0 || g.Probe("/") == http.StatusOK })
	require.Empty(g.t, ended, "the gateway ended")
}

// Kill is kill -9.
func (g *Gateway) Kill() {
	_ = g.process.Process.Kill() // it may have ended
	<-g.ended
	g.process = nil
}

// Stop sends SIGTERM, which must end it with status 0.
func (g *Gateway) Stop() {
	require.NoError(g.t, g.process.Process.Signal(syscall.SIGTERM))
	err := <-g.ended
	g.process = nil
	require.NoError(g.t, err)
}

// PeakMegabytes is the most that has been resident.
func (g *Gateway) PeakMegabytes() float64 { return projecttest.PeakMegabytes(g.process.Process.Pid) }

// Log is what every start has printed.
func (g *Gateway) Log() string {
	text, _ := os.ReadFile(g.log) // there is none before the first start
	return string(text)
}

// Probe returns the status of a path on the health port, or 0.
func (g *Gateway) Probe(path string) int {
	response, err := http.Get("http://" + g.Health + path)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	return response.StatusCode
}

// Post sends protobuf with the token and these names and values of headers. It
// returns the status, or 0.
func (g *Gateway) Post(signal string, body []byte, headers ...string) int {
	request, err := http.NewRequest(http.MethodPost, "http://"+g.HTTP+"/v1/"+signal, bytes.NewReader(body))
	if !assert.NoError(g.t, err) {
		return 0
	}
	request.Header.Set("Content-Type", "application/x-protobuf")
	request.Header.Set("Authorization", "Bearer "+Token)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	_, _ = io.Copy(io.Discard, response.Body) // so that the connection is used again
	return response.StatusCode
}

// Dial returns a gRPC connection, and a context with the token and these headers.
func (g *Gateway) Dial(headers ...string) (context.Context, *grpc.ClientConn) {
	connection, err := grpc.NewClient(g.GRPC, grpc.WithTransportCredentials(insecure.NewCredentials()))
	require.NoError(g.t, err)
	g.t.Cleanup(func() { _ = connection.Close() })
	return metadata.AppendToOutgoingContext(g.t.Context(), append(headers, "authorization", "Bearer "+Token)...), connection
}

// Await fails the test if a condition has not come true after a long time.
func Await(t testing.TB, what string, isTrue func() bool) {
	t.Helper()
	require.Eventually(t, isTrue, time.Minute, 10*time.Millisecond, "waiting for %s", what)
}
