package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/benchcol/benchcol/internal/show"
)

func newAcceptCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "accept RUN --case ID --reason TEXT",
		Short: "Accept what a case did in a run as an intended change",
		Long: `Write what a case did in a run into otis-benchmark.checks.json, as what it must do
from now on. RUN is a run id, "latest", or the run.age that a CI job left. The
entry holds digests, tool names and your reason, and no case text: commit it with
the change that it belongs to.`,
		Example: `  benchcol accept latest --case rec_0123456789abcdef --reason "Refunds now need a manager"`,
		Args:    withUsage(cobra.ExactArgs(1)),
	}
	flags := addCommonFlags(cmd)
	caseIDs := cmd.Flags().StringSlice("case", nil, "accept the case with this `id` (repeatable)")
	reason := cmd.Flags().String("reason", "", "the `text` that tells a reviewer why the change is right")
	repeat := cmd.Flags().Int("repeat", 0, "take this repeat, counted from 0 (default: the first that failed)")

	cmd.RunE = interruptible(func(ctx context.Context, cmd *cobra.Command, args []string) error {
		if len(*caseIDs) == 0 || *reason == "" {
			return usageError(cmd, errors.New("--case and --reason are required"))
		}
		if !cmd.Flags().Changed("repeat") {
			repeat = nil
		}
		return withRun(ctx, flags, args[0], func(run *show.Run) error {
			accepted, err := run.Accept(ctx, *caseIDs, repeat, *reason)
			if err != nil {
				return err
			}
			return printResult(cmd, flags, accepted)
		})
	})
	return cmd
}
