package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"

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
		Long: `Replay a suite against today's code. No model and no tool runs. Exits 1 if more
recordings diverge or abort than the suite allows, or if none is comparable.`,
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
			err = printResult(cmd, flags, gate)
		}
		if err != nil || gate.Passed {
			return err
		}
		if first := gate.FirstDiverged(); first != nil && !flags.json {
			fork := []string{"fork", first.Recording, "--at", strconv.Itoa(first.FirstDivergence.Step)}
			if gate.Entry != "" {
				fork = append(fork, "--entry", gate.Entry)
			}
			fmt.Fprintln(cmd.OutOrStdout(), "To see what the live model does:", flags.Command(fork...))
		}
		return show.ErrGateFailed
	})
	return cmd
}

func newSuiteCompareCommand(flags *commonFlags) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "compare NAME",
		Short:   "Replay a suite under two entries, and exit 1 if the second regresses or replays nothing",
		Example: "  benchcol suite compare nightly --entry-a agent:run_turn --entry-b rewrite:run_turn --label-a v4 --label-b v5",
		Args:    withUsage(cobra.ExactArgs(1)),
	}
	var options replay.CompareOptions
	addSuiteRunFlags(cmd, &options.SuiteOptions)
	cmd.Flags().StringVar(&options.EntryA, "entry-a", "", "the baseline, as "+entryUsage+" (default: the suite's entry)")
	cmd.Flags().StringVar(&options.EntryB, "entry-b", "", "the candidate, as "+entryUsage+" (default: the suite's entry)")
	cmd.Flags().StringVar(&options.LabelA, "label-a", "A", "what to call the baseline")
	cmd.Flags().StringVar(&options.LabelB, "label-b", "B", "what to call the candidate")
	cmd.MarkFlagsOneRequired("entry-a", "entry-b")

	cmd.RunE = interruptible(func(ctx context.Context, cmd *cobra.Command, args []string) error {
		comparison, err := withProgress(flags, args[0], &options.SuiteOptions, func() (*replay.SuiteComparison, error) {
			return replay.CompareSuite(ctx, options)
		})
		if err == nil {
			err = printResult(cmd, flags, comparison)
		}
		if err != nil || comparison.Passed {
			return err
		}
		return show.ErrGateFailed
	})
	return cmd
}
