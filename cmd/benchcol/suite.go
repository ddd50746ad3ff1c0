package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/benchcol/benchcol/internal/format/suite"
	"github.com/benchcol/benchcol/internal/show"
	"github.com/benchcol/benchcol/replay"
)

const (
	entryUsage    = "`MODULE:FUNCTION`, or a command as a JSON array"
	intendedUsage = "a change at or under this `path` does not count, such as system or calls.TOOL.args.KEY (repeatable)"
	maxRateUsage  = "the highest `fraction` of comparable recordings that may diverge or abort"
)

func newSuiteCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "suite",
		Short:   "Replay recordings offline, model calls too, with no key",
		Example: "  benchcol suite create nightly --workflow support\n  benchcol suite run nightly",
		Args:    withUsage(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return usageError(cmd, errors.New("say create, list, show, run or compare"))
		},
	}
	flags := addCommonFlags(cmd)
	cmd.AddCommand(newSuiteCreateCommand(flags), newSuiteListCommand(flags), newSuiteShowCommand(flags),
		newSuiteRunCommand(flags), newSuiteCompareCommand(flags))
	return cmd
}

func newSuiteCreateCommand(flags *commonFlags) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "create NAME [RECORDING...]",
		Short: "Save a corpus and a recipe under a name",
		Long: `Save a corpus and a recipe under a name. The corpus is the recordings named, or
else all that have the given labels when the suite runs.`,
		Example: `  benchcol suite create nightly --workflow support --version v4 --max-divergence 0.01
  benchcol suite create refunds rec_0123456789abcdef --entry agent:run_turn --intended system`,
		Args: withUsage(cobra.MinimumNArgs(1)),
	}
	var definition replay.Suite
	selector := addLabelFlags(cmd, "take the recordings with")
	cmd.Flags().StringSliceVar(&definition.Recordings, "recording", nil, "take the recording with this `id` (repeatable)")
	cmd.Flags().StringVar(&definition.Entry, "entry", "", entryUsage+" (default: the manifest's entry)")
	cmd.Flags().StringSliceVar(&definition.Intended, "intended", nil, intendedUsage)
	cmd.Flags().Float64Var(&definition.MaxDivergence, "max-divergence", 0, maxRateUsage)
	cmd.Flags().StringVar(&definition.Description, "description", "", "what the suite is for")
	replace := cmd.Flags().Bool("replace", false, "replace a suite that has this name")

	cmd.RunE = interruptible(func(ctx context.Context, cmd *cobra.Command, args []string) error {
		definition.FormatVersion, definition.Name, definition.Selector = suite.FormatVersion, args[0], *selector
		definition.Recordings = slices.Concat(args[1:], definition.Recordings)
		save := replay.CreateSuite
		if *replace {
			save = replay.ReplaceSuite
		}
		switch err := save(ctx, replay.Options{Root: flags.Root, Store: flags.StoreLocation()}, definition); {
		case errors.Is(err, replay.ErrSuiteExists):
			return fmt.Errorf("%w; choose another, or add --replace", err)
		case err != nil:
			return err
		case flags.json:
			return printJSON(cmd, definition)
		}
		if err := show.WriteUnmatched(ctx, cmd.ErrOrStderr(), flags.Project, definition.Name); err != nil {
			return err
		}
		_, err := fmt.Fprintf(cmd.OutOrStdout(), "Saved suite %s.\nNext: %s\n", definition.Name, flags.Command("suite", "run", definition.Name))
		return err
	})
	return cmd
}

func newSuiteListCommand(flags *commonFlags) *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "List the suites, each with its last gate",
		Example: "  benchcol suite list",
		Args:    withUsage(cobra.NoArgs),
		RunE: interruptible(func(ctx context.Context, cmd *cobra.Command, _ []string) error {
			listings, err := replay.ListSuites(ctx, replay.Options{Root: flags.Root, Store: flags.StoreLocation()})
			if err != nil {
				return err
			}
			return printResult(cmd, flags, show.Suites{Suites: listings})
		}),
	}
}

func newSuiteShowCommand(flags *commonFlags) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show NAME|RESULT",
		Short: "Show a suite and list its results, or show one gate, comparison or fork",
		Long: `Show a suite and list its results, or show one gate, comparison or fork with what
changed. That is case text, so it is left out in CI and from --json.`,
		Example: "  benchcol suite show nightly\n  benchcol suite show gate_20260102T030405_0a1b2c3d",
		Args:    withUsage(cobra.ExactArgs(1)),
	}
	recording := addDiffFlag(cmd)
	cmd.RunE = interruptible(func(ctx context.Context, cmd *cobra.Command, args []string) error {
		found, err := show.Suite(ctx, flags.Project, args[0])
		switch result, isResult := found.(suite.Result); {
		case err != nil:
			return err
		case isResult:
			return printSuiteResult(ctx, cmd, flags, result, *recording)
		case *recording != "":
			return usageError(cmd, errors.New("--recording goes with a result's id, and not with a suite's name"))
		}
		return printResult(cmd, flags, found)
	})
	return cmd
}

func addDiffFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("recording", "", "show all that changed in the recording with this `id`")
}

func printSuiteResult(ctx context.Context, cmd *cobra.Command, flags *commonFlags, result suite.Result, recording string) error {
	if flags.json {
		return printJSON(cmd, result)
	}
	return show.WriteResult(ctx, cmd.OutOrStdout(), flags.Project, result, show.ResultOptions{Recording: recording, HideText: inCI()})
}
