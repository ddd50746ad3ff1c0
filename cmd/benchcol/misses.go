package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/benchcol/benchcol/internal/show"
)

func newMissesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "misses RUN",
		Short: "List the reads that had no answer in a run, and pin answers for them",
		Long: `List the reads that missed in a run, and why. RUN is a run id, "latest", or the
run.age that a CI job left. Their arguments are case text: keep that out of CI.

--pin adds a fixture for each to otis-benchmark.cases.json, and takes that file
into the version. The fixture has the answer of another recording that made the
same read, or else waits for you to fill it in. The file is not encrypted, and
then holds redacted case text.`,
		Example: "  benchcol misses latest\n  benchcol misses latest --pin",
		Args:    withUsage(cobra.ExactArgs(1)),
	}
	flags := addCommonFlags(cmd)
	addAppURLFlag(cmd, &flags.AppURL)
	addPolicyFlag(cmd, &flags.CollectorConfig)
	pin := cmd.Flags().Bool("pin", false, "write fixtures for them, and update the lockfile")

	cmd.RunE = interruptible(func(ctx context.Context, cmd *cobra.Command, args []string) error {
		list, err := show.Misses(ctx, flags.Project, args[0])
		if err != nil {
			return err
		}
		if *pin {
			if err := list.Pin(ctx); err != nil {
				return err
			}
			warn(cmd, "warning", list.Pinned.Warnings)
		}
		return printResult(cmd, flags, list)
	})
	return cmd
}
