package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/show"
)

func newViewCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "view [RUN]",
		Short: "Browse the store's runs and suites, and see why a case failed",
		Long: `Serve the store as web pages on this machine, until Ctrl-C. With RUN, the address
that it prints is that run's. RUN is a run id, "latest", or the run.age that a CI
job left. The pages show case text and ask for no key, so they listen on loopback
only: "benchcol serve" shows the same pages to a team.`,
		Example: "  benchcol view\n  benchcol view latest --listen localhost:9000",
		Args:    withUsage(cobra.MaximumNArgs(1)),
	}
	flags := addCommonFlags(cmd)
	options := show.ViewOptions{Release: version(), Failed: func(err error) { cmd.PrintErrln("benchcol:", terminal.Escape(err.Error())) }}
	cmd.Flags().StringVar(&options.Listen, "listen", "localhost:4380", "the loopback `address` to serve on; port 0 takes a free one")
	cmd.Flags().StringVar(&options.BaselineFile, "baseline", "", "the baseline `file` that ci keeps (default .otis-bench/baseline.json in the root)")

	cmd.RunE = interruptible(func(ctx context.Context, cmd *cobra.Command, args []string) error {
		if len(args) > 0 {
			options.Run = args[0]
		}
		options.Ready = func(url string) error {
			if flags.json {
				return printJSON(cmd, map[string]string{"url": url})
			}
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "Open %s in a browser. Ctrl-C stops the viewer.\n", url)
			return err
		}
		return show.View(ctx, flags.Project, options)
	})
	return cmd
}
