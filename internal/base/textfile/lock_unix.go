//go:build unix

package textfile

import (
	"errors"
	"os"
	"syscall"
)

// LockFolder waits for others who have locked a folder, in any process, so that one at
// a time reads a file in it and writes it back. Where there are no locks, it goes on without.
func LockFolder(path string) (unlock func()) {
	folder, err := os.Open(path)
	if err != nil {
		return func() {}
	}
	for errors.Is(syscall.Flock(int(folder.Fd()), syscall.LOCK_EX), syscall.EINTR) {
		continue
	}
	return func() { folder.Close() }
}
