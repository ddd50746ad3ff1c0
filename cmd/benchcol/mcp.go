package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/benchcol/benchcol/internal/world/mcpproxy"
)

func newMCPCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mcp [flags] {-- SERVER... | URL}",
		Short: "Stand before an MCP server, so that a run answers its tools from the recordings",
		Long: `Serve on stdio an MCP server that a command starts, or one on streamable HTTP.
Outside a run, everything passes through. Inside one, the recordings answer its
tools, and only live tools reach the server.

For a client that takes only a URL, name the server in the manifest's
"mcpServers", or start this command with --listen from the agent's process.`,
		Example: `  benchcol mcp -- node server.js
  benchcol mcp --url https://example.com/mcp --header 'Authorization: Bearer ${SHOP_TOKEN}'`,
	}
	var listener mcpproxy.Listener
	flags := cmd.Flags()
	flags.SetInterspersed(false) // the server's flags are its own
	prefix := flags.String("prefix", "", "the `text` that your framework puts before this server's tool names")
	url := flags.String("url", "", "the `URL` of a server on streamable HTTP")
	headers := flags.StringArray("header", nil, "a `header` for that server, as 'Name: value'; ${NAME} is read from the environment")
	flags.StringVar(&listener.Address, "listen", "", "serve streamable HTTP on this loopback `address`, and print the URL")
	flags.BoolVar(&listener.PassThrough, "pass-through", false, "with --listen, run real tools unless a run's worker started this command")

	cmd.Args = withUsage(func(_ *cobra.Command, server []string) error {
		if *url == "" && len(server) > 0 && mcpproxy.IsURL(server[0]) {
			if *url = server[0]; len(server) > 1 {
				return errors.New("put the flags before the URL")
			}
			server = nil
		}
		switch {
		case (*url == "") == (len(server) == 0):
			return errors.New("give either a server's command or its URL")
		case *url == "" && (len(*headers) > 0 || listener.Address != ""):
			return errors.New("--header and --listen are for a server with a URL")
		case listener.PassThrough && listener.Address == "":
			return errors.New("--pass-through needs --listen")
		}
		return nil
	})
	cmd.RunE = interruptible(func(ctx context.Context, cmd *cobra.Command, command []string) error {
		if *url == "" {
			return mcpproxy.Serve(ctx, command, *prefix)
		}
		server, err := mcpproxy.NewEndpoint(*url, *headers)
		if err != nil {
			return err
		}
		if listener.Address == "" {
			return mcpproxy.Bridge(ctx, server, *prefix)
		}
		listener.Prefix = *prefix
		return listener.Serve(ctx, server, cmd.OutOrStdout())
	})
	return cmd
}
