//go:build unix

package recording_test

import (
	"net/http"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/testkit/genaitest"
	"github.com/benchcol/benchcol/internal/testkit/porttest"
	"github.com/benchcol/benchcol/internal/testkit/repotest"
)

// withContentInLogs returns a run whose spans are of no use without its log records.
func withContentInLogs(t *testing.T) (traces, logs string) {
	folders := genaitest.Folders(t)
	at := slices.IndexFunc(folders, func(f genaitest.Folder) bool { return f.Name == "otel-openai" })
	return encode(t, folders[at].Variants["base"])
}

// capture starts the documented config, sends it one request, and stops it.
func capture(t *testing.T, p *projecttest.Project, exporter, signal, body string) {
	address := porttest.Address(t)
	collector := p.Command("CAPTURE_HTTP="+address, "CAPTURE_GRPC=127.0.0.1:0", "benchcol", "collector",
		"--config", repotest.Path("docs/capture.yaml"), "--config", "yaml:exporters::file: "+exporter)
	collector.Stderr = t.Output()
	require.NoError(t, collector.Start())
	t.Cleanup(func() { _ = collector.Process.Kill() })
	require.Eventually(t, func() bool {
		response, err := http.Post("http://"+address+"/v1/"+signal, "application/json", strings.NewReader(body))
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	}, 3*time.Minute, 20*time.Millisecond)
	require.NoError(t, collector.Process.Signal(syscall.SIGTERM))
	require.NoError(t, collector.Wait())
}

func TestTheCaptureConfigKeepsARunAcrossARestart(t *testing.T) {
	traces, logs := withContentInLogs(t)
	for _, exporter := range []string{"{format: json}", "{format: proto}", "{format: proto, compression: zstd}"} {
		t.Run(exporter, func(t *testing.T) {
			p := projecttest.New(t)
			capture(t, p, exporter, "traces", traces)
			assert.Contains(t, p.Benchcol(2, "record", "traces").Stderr, "log records")
			capture(t, p, exporter, "logs", logs)
			captured := record(p, "traces")
			assert.Empty(t, captured.Skipped)

			p.Write("sent.jsonl", traces+"\n"+logs)
			assert.Equal(t, record(p, "sent.jsonl").Recordings, captured.Recordings)
		})
	}
}
