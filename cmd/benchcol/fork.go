package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/benchcol/benchcol/replay"
)

func newForkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "fork RECORDING --at STEP",
		Aliases: []string{"fork-matrix"},
		Short:   "Replay a recording up to a step, and go on with the live model",
		Long: `Replay a recording up to a step, and go on with the live model. This needs the
provider's key. Each --model is tried with each --entry, and shown side by side.
A fork is no gate: it exits 0 if any branch got the live model's answer.`,
		Example: "  benchcol fork rec_0123456789abcdef --at 2\n  benchcol fork rec_0123456789abcdef --at 0 --model gpt-4.1 --model gpt-4.1-mini",
		Args:    withUsage(cobra.ExactArgs(1)),
	}
	flags := addCommonFlags(cmd)
	var options replay.ForkOptions
	addRunnerFlags(cmd, &options.Options)
	cmd.Flags().IntVar(&options.At, "at", 0, "the first live `step`, as recordings show numbers them, from 0")
	cmd.Flags().StringSliceVar(&options.Models, "model", nil, "ask for this `model` in place of the agent's (repeatable)")
	cmd.Flags().StringArrayVar(&options.Entries, "entry", nil, "run "+entryUsage+" in place of the manifest's entry (repeatable)")

	cmd.RunE = interruptible(func(ctx context.Context, cmd *cobra.Command, args []string) error {
		if !cmd.Flags().Changed("at") {
			return usageError(cmd, errors.New("--at must name the step at which to go live"))
		}
		options.Root, options.Store, options.Recording = flags.Root, flags.StoreLocation(), args[0]
		result, err := replay.Fork(ctx, options)
		if err == nil {
			err = printSuiteResult(ctx, cmd, flags, result, "")
		}
		if err == nil && !result.Passed {
			err = errors.New("no branch got the live model's answer")
		}
		return err
	})
	return cmd
}
