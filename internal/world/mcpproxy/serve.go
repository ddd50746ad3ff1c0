package mcpproxy

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/benchcol/benchcol/internal/base/process"
)

// Serve is the server that command starts, on this process's stdin and stdout.
func Serve(ctx context.Context, command []string, prefix string) error {
	server := exec.Command(command[0], command[1:]...)
	if server.Err != nil {
		return fmt.Errorf("start the MCP server: %w", server.Err)
	}
	runner, err := process.FindRunner()
	if err != nil {
		return fmt.Errorf("cannot tell whether this is a run, so the MCP server was not started: %w", err)
	}
	if runner == nil {
		return fmt.Errorf("start the MCP server %s: %w", server.Path, become(server))
	}
	// What reaches the server is live, and a seam of its own must let it run.
	server.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "BENCHCOL_") })
	server.Stderr = os.Stderr
	return relayBetween(ctx, &mcp.StdioTransport{}, &mcp.CommandTransport{Command: server}, newWorld(*runner), prefix)
}
