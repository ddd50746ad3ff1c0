//go:build linux

// Package record_test measures `benchcol record` on traces of growing size. The
// peer is the collector's own decoder, reading the same lines and keeping nothing.
package record_test

import (
	"bufio"
	"bytes"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/testkit/genaitest"
)

func BenchmarkRecord(b *testing.B) {
	for _, megabytes := range []int{100, 1000} {
		b.Run(fmt.Sprintf("%d MB", megabytes), func(b *testing.B) {
			path := filepath.Join(b.TempDir(), "traces.jsonl")
			runs := writeTraces(b, path, megabytes*1e6)
			for b.Loop() {
				peer := decode(b, path)
				stdout, elapsed, peak := projecttest.New(b).Measure("benchcol", "record", path)
				require.Contains(b, stdout, fmt.Sprintf("(%d new)", runs))
				b.ReportMetric(float64(runs), "recordings")
				b.ReportMetric(elapsed.Seconds()*1000/float64(megabytes), "ms/MB")
				b.ReportMetric(elapsed.Seconds()/peer.Seconds(), "x-decode")
				b.ReportMetric(peak, "peak-MB")
			}
		})
	}
}

// writeTraces repeats a run of each instrumentation that needs no logs, every
// time with a new trace id, order and e-mail address.
func writeTraces(b *testing.B, path string, size int) (runs int) {
	var templates [][]byte
	for _, folder := range genaitest.Folders(b) {
		if capture := folder.Variants["base"]; capture.Logs.LogRecordCount() == 0 {
			line, err := (&ptrace.JSONMarshaler{}).MarshalTraces(capture.Traces)
			require.NoError(b, err)
			line = regexp.MustCompile(`"traceId":"\w+"`).ReplaceAll(line, []byte(`"traceId":"<trace>"`))
			line = regexp.MustCompile(`ORD-\d+`).ReplaceAll(line, []byte("ORD-<n>"))
			templates = append(templates, append(bytes.ReplaceAll(line, []byte("@example.com"), []byte("<n>@example.com")), '\n'))
		}
	}
	file, err := os.Create(path)
	require.NoError(b, err)
	for written := 0; written < size; runs++ {
		line := bytes.ReplaceAll(templates[runs%len(templates)], []byte("<n>"), fmt.Append(nil, 10000+runs))
		n, err := file.Write(bytes.ReplaceAll(line, []byte("<trace>"), hex.AppendEncode(nil, fmt.Appendf(nil, "%016d", runs))))
		require.NoError(b, err)
		written += n
	}
	require.NoError(b, file.Close())
	return runs
}

func decode(b *testing.B, path string) time.Duration {
	start := time.Now()
	file, err := os.Open(path)
	require.NoError(b, err)
	defer file.Close()
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, 1<<20)
	for lines.Scan() {
		_, err := (&ptrace.JSONUnmarshaler{}).UnmarshalTraces(lines.Bytes())
		require.NoError(b, err)
	}
	require.NoError(b, lines.Err())
	return time.Since(start)
}
