package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/base/terminal"
)

func newChannelsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "channels",
		Short:   "List the team server's open isolation channels, or close one",
		Example: "  benchcol channels\n  benchcol channels --close listNotes",
		Args:    withUsage(cobra.NoArgs),
	}
	var appURL string
	addAppURLFlag(cmd, &appURL)
	tool := cmd.Flags().String("close", "", "close the channel of this `tool`, which needs the scope admin")
	asJSON := cmd.Flags().Bool("json", false, "print one JSON value and nothing else on stdout")

	cmd.RunE = interruptible(func(ctx context.Context, cmd *cobra.Command, _ []string) error {
		if appURL = api.AppURL(appURL); appURL == "" {
			return usageError(cmd, errors.New("name the team server with --app-url or "+api.URLVariable))
		}
		client, err := api.NewClient(appURL, os.Getenv)
		if err != nil {
			return err
		}
		defer client.Close()
		var open api.ChannelList
		if cmd.Flags().Changed("close") {
			open, err = client.CloseChannel(ctx, *tool)
		} else {
			open, err = client.Channels(ctx)
		}
		switch {
		case err != nil:
			return err
		case *asJSON:
			return printJSON(cmd, open)
		case len(open.Channels) == 0:
			_, err = fmt.Fprintln(cmd.OutOrStdout(), "No isolation channel is open.")
			return err
		}
		table := terminal.NewTable(cmd.OutOrStdout())
		table.Row("TOOL", "FIELDS", "WRITERS", "CASE")
		for _, channel := range open.Channels {
			table.Row(channel.Tool, strings.Join(channel.Fields, ","), strings.Join(channel.Writers, ","), channel.CaseID)
		}
		return table.Flush()
	})
	return cmd
}
