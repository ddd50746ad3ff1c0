package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/show"
	"github.com/benchcol/benchcol/replay"
)

func addSuiteRunFlags(cmd *cobra.Command, options *replay.SuiteOptions) {
	addRunnerFlags(cmd, &options.Options)
	cmd.Flags().IntVar(&options.Concurrency, "concurrency", 4, "workers at once; 1 if the manifest has stores")
	cmd.Flags().StringSliceVar(&options.Intended, "intended", nil, "this time, "+intendedUsage)
}

// withProgress completes the options, and runs a suite under a progress bar.
func withProgress[Result any](flags *commonFlags, name string, options *replay.SuiteOptions, run func() (*Result, error)) (*Result, error) {
	if options.Concurrency < 1 {
		return nil, errors.New("--concurrency must be at least 1")
	}
	progress := terminal.StartProgress()
	defer progress.Stop()
	options.Root, options.Store, options.Name, options.Progress = flags.Root, flags.StoreLocation(), name, progress.Update
	return run()
}

func newSuiteRunCommand(flags *commonFlags) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run NAME",
		Short: "Replay a suite against today's code",
		Long: `Replay a suite against today's code. No model runs, and no tool that benchcol holds.
Exits 1 if more recordings diverge or abort than the suite allows, or if none is
comparable. It shows what changed, except in CI and with --json.`,
		Example: "  benchcol suite run nightly\n  benchcol suite run nightly --intended system",
		Args:    withUsage(cobra.ExactArgs(1)),
	}
	var options replay.SuiteOptions
	addSuiteRunFlags(cmd, &options)
	cmd.Flags().StringVar(&options.Entry, "entry", "", "this time, run "+entryUsage)
	maxDivergence := cmd.Flags().Float64("max-divergence", 0, "this time, "+maxRateUsage)

	cmd.RunE = interruptible(func(ctx context.Context, cmd *cobra.Command, args []string) error {
		if cmd.Flags().Changed("max-divergence") {
			options.MaxDivergence = maxDivergence
		}
		gate, err := withProgress(flags, args[0], &options, func() (*replay.SuiteGate, error) { return replay.RunSuite(ctx, options) })
		if err == nil {
			err = printSuiteResult(ctx, cmd, flags, gate, "")
		}
		if err != nil || gate.Passed {
			return err
		}
		return show.ErrGateFailed
	})
	return cmd
}

func newSuiteCompareCommand(flags *commonFlags) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare NAME|GATE_A GATE_B",
		Short: "Compare two entries or two past gates, and exit 1 if the second regresses or proves nothing",
		Long: `Replay a suite under two entries, or compare two of its past gates, which replays
nothing. Exits 1 if a recording regressed under the second, or if nothing was proved.`,
		Example: `  benchcol suite compare nightly --entry-a agent:run_turn --entry-b rewrite:run_turn --label-a v4 --label-b v5
  benchcol suite compare gate_20260102T030405_0a1b2c3d gate_20260103T030405_4e5f6a7b`,
		Args: withUsage(cobra.RangeArgs(1, 2)),
	}
	var options replay.CompareOptions
	addSuiteRunFlags(cmd, &options.SuiteOptions)
	cmd.Flags().StringVar(&options.EntryA, "entry-a", "", "the baseline, as "+entryUsage+" (default: the suite's entry)")
	cmd.Flags().StringVar(&options.EntryB, "entry-b", "", "the candidate, as "+entryUsage+" (default: the suite's entry)")
	cmd.Flags().StringVar(&options.LabelA, "label-a", "A", "what to call the baseline")
	cmd.Flags().StringVar(&options.LabelB, "label-b", "B", "what to call the candidate")
	recording := addDiffFlag(cmd)

	cmd.RunE = interruptible(func(ctx context.Context, cmd *cobra.Command, args []string) error {
		comparison, err := compareSuite(ctx, cmd, flags, args, options)
		if err == nil {
			err = printSuiteResult(ctx, cmd, flags, comparison, *recording)
		}
		if err != nil || comparison.Passed {
			return err
		}
		return show.ErrGateFailed
	})
	return cmd
}

func compareSuite(ctx context.Context, cmd *cobra.Command, flags *commonFlags, args []string, options replay.CompareOptions) (*replay.SuiteComparison, error) {
	given := cmd.Flags().Changed
	if len(args) == 2 {
		for _, name := range []string{"entry-a", "entry-b", "label-a", "label-b", "intended"} {
			if given(name) {
				return nil, usageError(cmd, errors.New("--"+name+" is for a replay, and two past gates are compared as they ran"))
			}
		}
		return show.PastGates(ctx, flags.Project, args[0], args[1])
	}
	if !given("entry-a") && !given("entry-b") {
		return nil, usageError(cmd, errors.New("give --entry-a or --entry-b, or the ids of two past gates"))
	}
	return withProgress(flags, args[0], &options.SuiteOptions, func() (*replay.SuiteComparison, error) { return replay.CompareSuite(ctx, options) })
}
