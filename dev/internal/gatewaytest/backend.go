//go:build unix

package gatewaytest

import (
	"compress/gzip"
	"io"
	"net"
	"net/http"
	"path"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/testkit/porttest"
)

// Request is one that reached the backend.
type Request struct {
	Signal, Body string
	Header       http.Header
}

// Backend answers as a test tells it. Until then its port is closed.
type Backend struct {
	// Attempts counts the requests that have come, whatever their answer.
	Attempts atomic.Int64

	t       testing.TB
	address string

	mu       sync.Mutex
	status   func(Request) int
	accepted []Request
}

func newBackend(t testing.TB) *Backend { return &Backend{t: t, address: porttest.Address(t)} }

// Hang is a status that stands for no answer.
const Hang = 0

// Answer gives every request this status.
func (b *Backend) Answer(status int) { b.AnswerBy(func(Request) int { return status }) }

// AnswerBy asks for the status of each request.
func (b *Backend) AnswerBy(status func(Request) int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.status == nil {
		listener, err := net.Listen("tcp", b.address)
		require.NoError(b.t, err)
		server := &http.Server{Handler: http.HandlerFunc(b.serve)}
		go server.Serve(listener) //nolint:errcheck // it ends when it is closed
		b.t.Cleanup(func() { _ = server.Close() })
	}
	b.status = status
}

func (b *Backend) serve(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost {
		return // a login page
	}
	unzipped, err := gzip.NewReader(r.Body)
	var body []byte
	if err == nil {
		body, err = io.ReadAll(unzipped)
	}
	if err != nil {
		panic(http.ErrAbortHandler) // the gateway was killed while it sent
	}
	request := Request{path.Base(r.URL.Path), string(body), r.Header}
	b.mu.Lock()
	status := b.status(request)
	if status == http.StatusOK {
		b.accepted = append(b.accepted, request)
	}
	b.mu.Unlock()
	b.Attempts.Add(1)
	if status == Hang {
		<-r.Context().Done()
		panic(http.ErrAbortHandler)
	}
	w.Header().Set("Location", "/login")
	w.WriteHeader(status)
}

// Accepted returns the requests that were answered with 200.
func (b *Backend) Accepted() []Request {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.accepted)
}
