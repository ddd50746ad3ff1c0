//go:build unix

package run_test

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
)

const idleConfig = `
receivers:
  otlp: {protocols: {http: {endpoint: "127.0.0.1:0"}}}
exporters:
  nop:
service:
  telemetry: {metrics: {level: none}}
  pipelines:
    traces/idle: {receivers: [otlp], exporters: [nop]}
`

// A config that is a named pipe holds the collector in its start until the signal is sent.
func TestASignalWhileTheCollectorStartsEndsItInOrder(t *testing.T) {
	for command, flags := range map[string][]string{"collector": nil, "serve": {"--listen", "127.0.0.1:0"}} {
		for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT} {
			t.Run(command+"/"+signal.String(), func(t *testing.T) {
				path := filepath.Join(t.TempDir(), "collector.yaml")
				require.NoError(t, syscall.Mkfifo(path, 0o600))
				collector := projecttest.New(t).Command(append([]string{"benchcol", command, "--config", path}, flags...)...)
				collector.Stderr = t.Output()
				require.NoError(t, collector.Start())
				t.Cleanup(func() { _ = collector.Process.Kill() })

				var pipe *os.File
				require.Eventually(t, func() bool {
					var err error
					pipe, err = os.OpenFile(path, os.O_WRONLY|syscall.O_NONBLOCK, 0)
					return err == nil
				}, patience, 20*time.Millisecond)
				require.NoError(t, collector.Process.Signal(signal))
				_, err := pipe.WriteString(idleConfig)
				require.NoError(t, errors.Join(err, pipe.Close()))

				err = collector.Wait()
				assert.True(t, collector.ProcessState.Exited(), "the signal killed it: %v", err)
				if command == "collector" { // serve may give up on opening its store, and say so
					assert.NoError(t, err)
				}
			})
		}
	}
}
