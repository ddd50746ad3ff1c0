package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/verdict/grade"
	"github.com/benchcol/benchcol/replay"
)

func newRunCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Run the pinned cases against today's agent",
		Long: `Run the pinned cases against today's agent, answering its tool calls from the
recordings. Exits 0 if every blocking case passed, 1 if one failed, and 2 if the
run proved neither.`,
		Example: "  benchcol run\n  benchcol run --case rec_0123456789abcdef --repeats 5",
		Args:    withUsage(cobra.NoArgs),
	}
	flags := addCommonFlags(cmd)
	var options replay.RunOptions
	addRunnerFlags(cmd, &options.Options)
	addAppURLFlag(cmd, &options.AppURL)
	cmd.Flags().StringSliceVar(&options.Cases, "case", nil, "run only the case with this `id` (repeatable)")
	addRemoteFlags(cmd, &options.Remote)
	cmd.Flags().BoolVar(&options.Smoke, "smoke", false, "run only the smoke subset")
	baseline := addBaselineFlag(cmd)
	cmd.Flags().IntVar(&options.Repeats, "repeats", 1, "how often to run each case")
	cmd.Flags().IntVar(&options.Concurrency, "concurrency", 4, "workers at once; 1 if the manifest has stores")

	cmd.RunE = interruptible(func(ctx context.Context, cmd *cobra.Command, _ []string) error {
		if options.Repeats < 1 || options.Concurrency < 1 {
			return errors.New("--repeats and --concurrency must be at least 1")
		}
		options.Root, options.Store = flags.root, flags.storeLocation()
		err := vetChecks(cmd, flags.root)
		if err != nil {
			return err
		}
		if options.Baseline, err = baseline.resolve(ctx, flags); err != nil {
			return err
		}
		progress := startProgress()
		options.Progress = progress.update
		runID, runErr := replay.Run(ctx, options)
		progress.stop()
		if runID == "" {
			return runErr
		}

		// What ran before an interruption is still worth reading.
		if runErr != nil {
			ctx = context.WithoutCancel(ctx)
		}
		result, err := printReport(ctx, cmd, flags, runID, reportChoices{judge: true})
		switch {
		case runErr != nil:
			return errors.Join(fmt.Errorf("the run stopped: %w", runErr), err)
		case err != nil:
			return err
		case result.Gate.Verdict == grade.Failed:
			return errGateFailed
		case result.Gate.Verdict == grade.Unknown:
			return fmt.Errorf("the run proves nothing: %s", result.Gate.Reason)
		}
		return nil
	})
	return cmd
}

// vetChecks finds a fault in the checks file before a model call is paid for.
func vetChecks(cmd *cobra.Command, root string) error {
	grader, err := grade.Load(root)
	if err != nil {
		return err
	}
	// The run explains a lockfile or a manifest that cannot be read.
	var slips []string
	if lockfile, err := benchmark.LoadLockfile(root); err == nil {
		slips = grader.File().Idle(lockfile.Cases)
	}
	if manifest, err := benchmark.LoadManifest(root); err == nil {
		slips = append(slips, grader.File().Undeclared(manifest)...)
	}
	for _, slip := range slips {
		cmd.PrintErrf("warning: %s: %s\n", benchmark.ChecksFileName, terminal.Escape(slip))
	}
	return nil
}

func addRunnerFlags(cmd *cobra.Command, options *replay.Options) {
	cmd.Flags().StringVar(&options.Out, "out", "", "the `folder` for workers' logs (default .otis-bench in the root)")
	cmd.Flags().StringVar(&options.CollectorConfig, "collector-config", "", "take the bench processors' settings from this collector config `file`")
	cmd.Flags().Var(minutes{&options.CaseTimeout}, "case-timeout", "limit on one turn, in minutes or as 90s (default 10)")
	cmd.Flags().Var(minutes{&options.StartTimeout}, "start-timeout", "limit on a worker's start (default: the case's, within 10s and 2m)")
}

func addRemoteFlags(cmd *cobra.Command, options *replay.RemoteOptions) {
	cmd.Flags().BoolVar(&options.Enabled, "remote", false, "before a read misses, look for the same read in other recordings")
	cmd.Flags().StringVar(&options.Model, "remote-model", "", "as --remote, and then let the model of this `name` invent a result (needs $BENCHCOL_MODEL_URL)")
}
