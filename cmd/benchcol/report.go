package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/show"
	"github.com/benchcol/benchcol/replay"
)

func newReportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report RUN",
		Short: "Grade a stored run again, or show one of its cases",
		Long: `Grade a stored run from its spans, by today's checks, and say so if the verdict at
the time was another. A run of a CI job gets the verdict of the whole job. RUN is a
run id, "latest", or the run.age that a job left. With --case it prints the expected
and the actual calls, which are case text: keep that out of CI.`,
		Example: "  benchcol report latest\n  benchcol report latest --case rec_0123456789abcdef",
		Args:    withUsage(cobra.ExactArgs(1)),
	}
	flags := addCommonFlags(cmd)
	caseID := cmd.Flags().String("case", "", "show the expected and actual calls of the case with this `id`")
	baseline := addBaselineFlag(cmd)
	judge := cmd.Flags().Bool("judge", false, "ask the checks file's model judges again, and store what they say")

	cmd.RunE = interruptible(func(ctx context.Context, cmd *cobra.Command, args []string) error {
		if *caseID != "" {
			return withRun(ctx, flags, args[0], func(run *show.Run) error {
				result, err := run.Case(ctx, *caseID)
				if err != nil {
					return err
				}
				return printResult(cmd, flags, result)
			})
		}
		baselineID, err := findBaseline(ctx, flags, *baseline)
		if err == nil {
			err = vetChecks(cmd, flags.Root)
		}
		if err == nil && *judge {
			err = withRun(ctx, flags, args[0], func(run *show.Run) error {
				return replay.Judge(ctx, replay.Options{Root: flags.Root, Store: run.Project.StoreLocation()}, run.ID)
			})
		}
		if err == nil {
			_, err = printReport(ctx, cmd, flags, args[0], show.ReportOptions{Baseline: baselineID})
		}
		return err
	})
	return cmd
}

// withRun opens a run by name. An artifact's store becomes the command's.
func withRun(ctx context.Context, flags *commonFlags, name string, use func(*show.Run) error) error {
	run, err := show.Open(ctx, flags.Project, name)
	if err != nil {
		return err
	}
	defer run.Close()
	flags.Project = run.Project
	return use(run)
}

func addBaselineFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("baseline", "", "say what changed since this `run`, an id or \"latest\"")
}

func findBaseline(ctx context.Context, flags *commonFlags, name string) (runID string, _ error) {
	if name == "" {
		return "", nil
	}
	if err := withRun(ctx, flags, name, func(run *show.Run) error { runID = run.ID; return nil }); err != nil {
		return "", fmt.Errorf("baseline: %w", err)
	}
	return runID, nil
}

func vetChecks(cmd *cobra.Command, root string) error {
	slips, err := show.Slips(root)
	for _, slip := range slips {
		cmd.PrintErrln("warning:", terminal.Escape(slip))
	}
	return err
}

// printReport gives the verdict apart from what went wrong in showing it.
func printReport(ctx context.Context, cmd *cobra.Command, flags *commonFlags, name string, options show.ReportOptions) (verdict, err error) {
	err = withRun(ctx, flags, name, func(run *show.Run) error {
		result, err := run.Report(ctx, options)
		if err != nil {
			return err
		}
		verdict = show.GateError(result)
		if err = printResult(cmd, flags, result); err == nil && !flags.json && result.Failed > 0 {
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "To see a case's expected and actual calls: %s\nIf the change is intended, add your --reason to: %s\n",
				flags.Command("report", run.ID, "--case", "ID"), flags.Command("accept", run.ID, "--case", "ID"))
		}
		return err
	})
	return verdict, err
}
