package projecttest

import (
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"go.opentelemetry.io/collector/pdata/plog/plogotlp"
	"go.opentelemetry.io/collector/pdata/ptrace/ptraceotlp"
)

// Backend stands for a production tracing backend.
type Backend struct {
	*httptest.Server
	mu    sync.Mutex
	lines []string
}

type exportRequest interface {
	UnmarshalProto([]byte) error
	MarshalJSON() ([]byte, error)
}

// NewBackend takes any request until the test ends, and keeps OTLP's as JSON.
func NewBackend(t testing.TB) *Backend {
	b := &Backend{}
	b.Server = httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, err := readExport(r)
		assert.NoError(t, err)
		b.mu.Lock()
		defer b.mu.Unlock()
		b.lines = append(b.lines, string(body)+"\n")
	}))
	t.Cleanup(b.Close)
	return b
}

func readExport(r *http.Request) (body []byte, err error) {
	reader := r.Body
	if r.Header.Get("Content-Encoding") == "gzip" {
		if reader, err = gzip.NewReader(reader); err != nil {
			return nil, err
		}
	}
	body, err = io.ReadAll(reader)
	request := map[string]exportRequest{"/v1/traces": ptraceotlp.NewExportRequest(), "/v1/logs": plogotlp.NewExportRequest()}[r.URL.Path]
	if err != nil || request == nil || r.Header.Get("Content-Type") != "application/x-protobuf" {
		return body, err
	}
	if err := request.UnmarshalProto(body); err != nil {
		return nil, err
	}
	return request.MarshalJSON()
}

// Drain returns what has arrived since it was last called, a request a line.
func (b *Backend) Drain() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	text := strings.Join(b.lines, "")
	b.lines = nil
	return text
}
