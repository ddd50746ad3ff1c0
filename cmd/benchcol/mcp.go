package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/benchcol/benchcol/internal/world/mcpproxy"
)

func newMCPCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mcp [flags] -- SERVER...",
		Short: "Start an MCP server whose tools a run answers from the recordings",
		Long: `Start an MCP server on stdio. Outside a run, everything passes through. Inside
one, the recordings answer its tools, and only live tools reach the server.`,
		Example: "  benchcol mcp -- node server.js",
		Args:    withUsage(cobra.MinimumNArgs(1)),
	}
	cmd.Flags().SetInterspersed(false) // the server's flags are its own
	prefix := cmd.Flags().String("prefix", "", "the `text` that your framework puts before this server's tool names")

	cmd.RunE = interruptible(func(ctx context.Context, _ *cobra.Command, server []string) error {
		return mcpproxy.Serve(ctx, server, *prefix)
	})
	return cmd
}
