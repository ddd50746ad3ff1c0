package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/show"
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
		options.Root, options.Store = flags.Root, flags.StoreLocation()
		err := vetChecks(cmd, flags.Root)
		if err != nil {
			return err
		}
		if options.Baseline, err = findBaseline(ctx, flags, *baseline); err != nil {
			return err
		}
		progress := terminal.StartProgress()
		options.Progress = progress.Update
		options.Warn = func(text string) { warn(cmd, "warning", []string{text}) }
		runID, runErr := replay.Run(ctx, options)
		progress.Stop()
		if runID == "" {
			return runErr
		}

		// What ran before an interruption is still worth reading.
		if runErr != nil {
			ctx = context.WithoutCancel(ctx)
		}
		verdict, err := printReport(ctx, cmd, flags, runID, show.ReportOptions{JustEnded: true})
		if runErr != nil {
			return errors.Join(fmt.Errorf("the run stopped: %w", runErr), err)
		}
		return cmp.Or(err, verdict)
	})
	return cmd
}

func addRunnerFlags(cmd *cobra.Command, options *replay.Options) {
	cmd.Flags().StringVar(&options.Out, "out", "", "the `folder` for workers' logs (default .otis-bench in the root)")
	addPolicyFlag(cmd, &options.CollectorConfig)
	cmd.Flags().Var(minutes{&options.CaseTimeout}, "case-timeout", "limit on one turn, in minutes or as 90s (default 10)")
	cmd.Flags().Var(minutes{&options.StartTimeout}, "start-timeout", "limit on a worker's start (default: the case's, within 10s and 2m)")
}

func addRemoteFlags(cmd *cobra.Command, options *replay.RemoteOptions) {
	cmd.Flags().BoolVar(&options.Enabled, "remote", false, "before a read misses, look for the same read in other recordings")
	cmd.Flags().StringVar(&options.Model, "remote-model", "", "as --remote, and then let the model of this `name` invent a result (needs $BENCHCOL_MODEL_URL)")
}
