package storetest

import (
	"syscall"
	"testing"
)

func unprivileged() *syscall.SysProcAttr { return nil }

func giveAway(string) error { return nil }

// Pause skips the test, since Windows has no signal that freezes a process.
func (*Objects) Pause(tb testing.TB) (resume func()) {
	tb.Skip("it needs SIGSTOP")
	return nil
}
