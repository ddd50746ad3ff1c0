package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/benchcol/benchcol/internal/cases/source"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/show/report"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

func newReportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report RUN",
		Short: "Grade a stored run again, or show one of its cases",
		Long: `Grade a stored run from its spans. RUN is a run id, "latest", or the run.age that
a CI job left. With --case it prints the expected and the actual calls, which are
case text: keep that out of CI.`,
		Example: "  benchcol report latest\n  benchcol report latest --case rec_0123456789abcdef",
		Args:    withUsage(cobra.ExactArgs(1)),
	}
	flags := addCommonFlags(cmd)
	caseID := cmd.Flags().String("case", "", "show the expected and actual calls of the case with this `id`")
	baseline := addBaselineFlag(cmd)
	judge := cmd.Flags().Bool("judge", false, "ask the checks file's model judges again")

	cmd.RunE = interruptible(func(ctx context.Context, cmd *cobra.Command, args []string) error {
		if *caseID != "" {
			return printCase(ctx, cmd, flags, args[0], *caseID)
		}
		baselineID, err := baseline.resolve(ctx, flags)
		if err == nil {
			err = vetChecks(cmd, flags.root)
		}
		if err == nil {
			_, err = printReport(ctx, cmd, flags, args[0], reportChoices{baseline: baselineID, judge: *judge})
		}
		return err
	})
	return cmd
}

// baselineFlag is a run id, or "latest".
type baselineFlag struct{ name *string }

func addBaselineFlag(cmd *cobra.Command) baselineFlag {
	return baselineFlag{cmd.Flags().String("baseline", "", "say what changed since this `run`, an id or \"latest\"")}
}

func (b baselineFlag) resolve(ctx context.Context, flags *commonFlags) (string, error) {
	if *b.name == "" {
		return "", nil
	}
	db, runID, err := openRun(ctx, flags, *b.name)
	if err != nil {
		return "", fmt.Errorf("baseline: %w", err)
	}
	return runID, db.Close()
}

// openRun opens the store and resolves the name "latest".
func openRun(ctx context.Context, flags *commonFlags, name string) (*store.Store, string, error) {
	name, err := flags.followArtifact(name)
	if err != nil {
		return nil, "", err
	}
	db, err := flags.openStore(ctx)
	if err != nil || name != "latest" {
		return db, name, err
	}
	runID, err := db.LatestRunID(ctx)
	if err != nil {
		db.Close()
		return nil, "", err
	}
	return db, runID, nil
}

type reportChoices struct {
	baseline string
	judge    bool
}

func (c reportChoices) options(ctx context.Context, db *store.Store, flags *commonFlags) (report.Options, error) {
	grader, err := grade.Load(flags.root)
	options := report.Options{
		Grader: grader, Baseline: c.baseline, Rerun: func(caseID string) string { return flags.command("run", "--case", caseID) },
	}
	if err == nil && c.judge && len(grader.File().Judges) > 0 {
		options.Judging = &report.Judging{Judges: grader.File().Judges, Recordings: findRecordings(ctx, db, flags)}
		options.Judging.Manifest, err = benchmark.LoadManifest(flags.root)
	}
	return options, err
}

func findRecordings(ctx context.Context, db *store.Store, flags *commonFlags) report.Recordings {
	return report.FindRecordings(ctx, db, source.Settings{Root: flags.root, Store: flags.storeLocation()})
}

func printReport(ctx context.Context, cmd *cobra.Command, flags *commonFlags, name string, choices reportChoices) (*report.Report, error) {
	db, runID, err := openRun(ctx, flags, name)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	options, err := choices.options(ctx, db, flags)
	if err != nil {
		return nil, err
	}
	result, err := report.Build(ctx, db, runID, options)
	if err != nil {
		return nil, err
	}
	if flags.json {
		return result, printJSON(cmd, result)
	}
	if err = result.WriteText(cmd.OutOrStdout()); err == nil && result.Failed > 0 {
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "To see a case's expected and actual calls: %s\nIf the change is intended: %s\n",
			flags.command("report", runID, "--case", "ID"), flags.command("accept", runID, "--case", "ID", "--reason", "WHY"))
	}
	return result, err
}

func printCase(ctx context.Context, cmd *cobra.Command, flags *commonFlags, name, caseID string) error {
	db, runID, err := openRun(ctx, flags, name)
	if err != nil {
		return err
	}
	defer db.Close()
	grader, err := grade.Load(flags.root)
	if err != nil {
		return err
	}
	result, err := report.BuildCase(ctx, db, runID, caseID, grader, findRecordings(ctx, db, flags))
	if err != nil {
		return err
	}
	if flags.json {
		return printJSON(cmd, result)
	}
	return result.WriteText(cmd.OutOrStdout())
}
