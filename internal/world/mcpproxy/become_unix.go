//go:build unix

package mcpproxy

import (
	"os"
	"os/exec"
	"syscall"
)

// become leaves nothing of benchcol in production: the server takes this
// process over, with its signals and exit status. It returns only on failure.
func become(server *exec.Cmd) error {
	return syscall.Exec(server.Path, server.Args, os.Environ())
}
