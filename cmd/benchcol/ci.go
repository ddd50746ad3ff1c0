package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/show"
	"github.com/benchcol/benchcol/replay"
)

func newCICommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ci",
		Short: "Gate a commit: run what is due, compare with the baseline, and post the result",
		Long: `Gate a commit. A pull request runs the smoke subset; a push, a schedule and a
manual run take every case, and the default branch sets the baseline. On GitHub
Actions the event decides, and GITHUB_TOKEN posts the comment and the status.
Elsewhere, pass --kind and --trigger, and read comment.md and junit.xml in --out.

Exits 0 for a pass or a skipped fork, 1 if blocking cases failed more than chance
explains, and 2 if the job proved neither.`,
		Example: `  benchcol ci
  benchcol ci --kind full --trigger push --baseline cache/baseline.json
  benchcol ci --shard 2/4`,
		Args: withUsage(cobra.NoArgs),
	}
	flags := addCommonFlags(cmd)
	var options replay.CIOptions
	addRunnerFlags(cmd, &options.Options)
	addRemoteFlags(cmd, &options.Remote)
	addAppURLFlag(cmd, &options.AppURL)
	addCIFlags(cmd, &options)

	prepare := func() replay.CIOptions {
		options.Root, options.Store = flags.Root, flags.StoreLocation()
		options.Log = func(line string) { cmd.PrintErrln(line) }
		return options
	}
	cmd.RunE = interruptible(func(ctx context.Context, cmd *cobra.Command, _ []string) error {
		if options.Repeats < 1 || options.Concurrency < 1 {
			return errors.New("--repeats and --concurrency must be at least 1")
		}
		result, err := replay.RunCI(ctx, prepare())
		return printCI(cmd, flags, result, err)
	})

	merge := &cobra.Command{
		Use:   "merge [PATH...]",
		Short: "Join the shards of a job, and post the result",
		Long: `Join what "benchcol ci --shard i/n" left in --out, set the baseline and post the
result. PATH is a shard's file or a folder to search (default --out). A missing
shard is an error, and so is one that ran other code than the checkout has. No
agent code runs, and the flags that run cases do nothing.`,
		Example: "  benchcol ci merge downloaded-shards",
		RunE: interruptible(func(ctx context.Context, cmd *cobra.Command, paths []string) error {
			result, err := replay.MergeCI(ctx, prepare(), paths...)
			return printCI(cmd, flags, result, err)
		}),
	}
	// One list of flags then serves every job of a matrix.
	merge.Flags().AddFlagSet(cmd.Flags())
	cmd.AddCommand(merge)
	return cmd
}

func addCIFlags(cmd *cobra.Command, options *replay.CIOptions) {
	set := cmd.Flags()
	set.StringVar(&options.Kind, "kind", "", "smoke or full (default: as the event implies)")
	set.StringVar(&options.Trigger, "trigger", "", "pull_request, push, schedule or manual (default: as the event implies)")
	set.IntVar(&options.Repeats, "repeats", 3, "how often a full run or an escalation runs each case")
	set.IntVar(&options.Concurrency, "concurrency", 4, "workers at once; 1 if the manifest has stores")
	set.IntVar(&options.MaxCaseRuns, "max-case-runs", 0, "the most case runs that the job and its shards may spend; if that leaves doubt, it exits 2 (default no cap)")
	set.StringVar(&options.BaselineFile, "baseline", "", "the baseline `file` for the CI system to cache (default .otis-bench/baseline.json in the root)")
	set.StringVar(&options.Shard, "shard", "", "run part `i/n` of the cases and post nothing; see \"ci merge\"")
	set.Var(minutes{&options.Wait}, "wait", "limit on a server's grading, in minutes or as 90s (default 20)")
	set.Var(seconds{minutes{&options.Poll}}, "poll", "how often to ask a server for the grade, in seconds (default 15)")
	set.BoolVar(&options.NoEscalate, "no-escalate", false, "do not follow a worse smoke run with all cases of its strata")
	set.BoolVar(&options.NoComment, "no-comment", false, "post no comment")
	set.BoolVar(&options.NoStatus, "no-status", false, "post no commit status and no check run")
	set.BoolVar(&options.AllowPullRequestTarget, "allow-pull-request-target", false, "run this repository's own branches on pull_request_target; a fork is still refused")
	set.Lookup("out").Usage = "the `folder` for the comment, the JUnit file, the artifact and workers' logs (default .otis-bench in the root)"
}

func printCI(cmd *cobra.Command, flags *commonFlags, result *replay.CIResult, jobErr error) error {
	warn(cmd, "warning", result.Warnings)
	// With --json, the log still has to say what failed.
	log := cmd.OutOrStdout()
	if flags.json {
		log = cmd.ErrOrStderr()
	}
	_, err := fmt.Fprint(log, result.Text)
	if result.Artifact != "" {
		fmt.Fprintf(log, "To see the calls, in this file or a downloaded copy: %s\n", terminal.Escape(terminal.Command("benchcol", "report", result.Artifact, "--case", "ID")))
	}
	if flags.json {
		err = printJSON(cmd, result)
	}
	if result.Status == replay.CIFailure {
		return show.ErrGateFailed
	}
	return errors.Join(jobErr, err)
}
