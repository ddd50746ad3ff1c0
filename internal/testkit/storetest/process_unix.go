//go:build unix

package storetest

import (
	"os"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// nobody runs the servers for root, whom PostgreSQL refuses.
const nobody = 65534

func unprivileged() *syscall.SysProcAttr {
	if os.Geteuid() != 0 {
		return nil
	}
	return &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
}

func giveAway(dir string) error {
	if os.Geteuid() != 0 {
		return nil
	}
	return os.Chown(dir, nobody, nobody)
}

// Pause freezes the object store: it takes connections, and answers nothing
// until resume is called or the test ends.
func (o *Objects) Pause(tb testing.TB) (resume func()) {
	tb.Helper()
	require.NoError(tb, o.cmd.Process.Signal(syscall.SIGSTOP))
	resume = func() { require.NoError(tb, o.cmd.Process.Signal(syscall.SIGCONT)) }
	tb.Cleanup(resume)
	return resume
}
