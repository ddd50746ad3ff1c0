package mcpproxy

import (
	"os"
	"os/exec"
)

// become is as near as Windows comes to exec. It returns only on failure.
func become(server *exec.Cmd) error {
	server.Stdin, server.Stdout, server.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := server.Run(); server.ProcessState == nil {
		return err
	}
	os.Exit(server.ProcessState.ExitCode())
	return nil
}
