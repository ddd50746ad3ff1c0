package projecttest

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/stretchr/testify/require"
)

// Measure runs a program that must succeed. Its peak memory is read from Linux's
// /proc, since rusage would count this process's pages too.
func (p *Project) Measure(args ...string) (stdout string, elapsed time.Duration, megabytes float64) {
	p.t.Helper()
	var printed strings.Builder
	cmd := p.Command(args...)
	cmd.Stdout, cmd.Stderr = &printed, os.Stderr
	start := time.Now()
	require.NoError(p.t, cmd.Start())
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	for {
		select {
		case err := <-ended:
			require.NoError(p.t, err)
			return printed.String(), time.Since(start), megabytes
		case <-time.After(10 * time.Millisecond):
			megabytes = max(megabytes, PeakMegabytes(cmd.Process.Pid))
		}
	}
}

// PeakMegabytes is 0 for a process that is not there.
func PeakMegabytes(pid int) (megabytes float64) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	_, _ = fmt.Sscan(peak, &megabytes)
	return megabytes / 1024
}
