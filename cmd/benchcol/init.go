package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/benchcol/benchcol/replay"
)

func newInitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write the seam and an entry, and draft a manifest from the recordings",
		Long: `Find the project's language, framework and agent. Write the seam, the
framework's adapter and an entry, draft the manifest from the recordings, and
add .otis-bench/ to .gitignore. A file that exists is left as it is.

Each time, it says which tools are not held yet and would run for real.`,
		Example: "  benchcol init\n  benchcol init --seam python",
		Args:    withUsage(cobra.NoArgs),
	}
	flags, selector := addCommonFlags(cmd), addLabelFlags(cmd, "draft only from")
	language := cmd.Flags().String("seam", "", "go, node, python, or none for an agent whose tools are all MCP (default: the project's `language`)")

	cmd.RunE = interruptible(func(ctx context.Context, cmd *cobra.Command, _ []string) error {
		result, err := flags.Init(ctx, *language, replay.Seams(), *selector)
		if err != nil {
			return err
		}
		if flags.json {
			return printJSON(cmd, result)
		}
		return result.Print(cmd.OutOrStdout())
	})
	return cmd
}
