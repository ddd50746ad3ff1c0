package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/benchcol/benchcol/internal/show"
	"github.com/benchcol/benchcol/internal/show/report"
)

func newAcceptCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "accept RUN (--case ID | --cause CAUSE | --all) --reason TEXT",
		Short: "Accept what a case did in a run as an intended change",
		Long: `Write what a case did in a run into otis-benchmark.checks.json, as what it must do
from now on. RUN is a run id, "latest", or the run.age that a CI job left. The
entry holds digests, tool names and your reason, and no case text: commit it with
the change that it belongs to.

--cause takes the cases that failed for that cause alone, as the report names it,
and --all takes every failing case. Both leave out a case that also passed. With
--case, --cause looks at those cases only.`,
		Example: `  benchcol accept latest --case rec_0123456789abcdef --reason "Refunds now need a manager"
  benchcol accept latest --cause write:refundOrder --reason "Refunds now keep a fee"`,
		Args: withUsage(cobra.ExactArgs(1)),
	}
	flags := addCommonFlags(cmd)
	caseIDs := cmd.Flags().StringSlice("case", nil, "accept the case with this `id` (repeatable)")
	causes := cmd.Flags().StringArray("cause", nil, "accept the cases that failed for this `cause` (repeatable)")
	all := cmd.Flags().Bool("all", false, "accept every case that failed")
	reason := cmd.Flags().String("reason", "", "the `text` that tells a reviewer why the change is right")
	repeat := cmd.Flags().Int("repeat", 0, "take this repeat, counted from 0 (default: the first that failed)")

	cmd.RunE = interruptible(func(ctx context.Context, cmd *cobra.Command, args []string) error {
		many := *all || len(*causes) > 0
		switch {
		case len(*caseIDs) == 0 && !many:
			return usageError(cmd, errors.New("--case and --reason are required; --cause or --all can take the place of --case"))
		case *reason == "":
			return usageError(cmd, errors.New("--reason is required: tell a reviewer why the change is right"))
		case many && cmd.Flags().Changed("repeat"), *all && len(*caseIDs)+len(*causes) > 0:
			return usageError(cmd, errors.New("--all goes with neither --case nor --cause, and --repeat with --case alone"))
		case !cmd.Flags().Changed("repeat"):
			repeat = nil
		}
		return withRun(ctx, flags, args[0], func(run *show.Run) (err error) {
			var accepted report.Acceptances
			if many {
				accepted, err = run.AcceptMany(ctx, *causes, *caseIDs, *reason)
			} else {
				accepted, err = run.Accept(ctx, *caseIDs, repeat, *reason)
			}
			if err != nil {
				return err
			}
			return printResult(cmd, flags, accepted)
		})
	})
	return cmd
}
