package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/replay"
)

func newResolveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "resolve",
		Short: "Write the pinned cases to files, with replay files for vitest-evals",
		Long: `Write each pinned case's record, recording and vitest-evals replay files. Every
recording is checked against the lockfile first, and if one does not match,
nothing is written. "run" and "ci" do not need these files.`,
		Example: "  benchcol resolve\n  benchcol resolve --out build/cases --replay-version v2",
		Args:    withUsage(cobra.NoArgs),
	}
	flags := addCommonFlags(cmd)
	var options replay.ResolveOptions
	addAppURLFlag(cmd, &options.AppURL)
	cmd.Flags().StringVar(&options.Out, "out", "", "the `folder` to write under (default .otis-bench in the root)")
	cmd.Flags().StringVar(&options.ReplayVersion, "replay-version", "", "the `version` that your suite's toolReplay sets, if any")

	cmd.RunE = interruptible(func(ctx context.Context, cmd *cobra.Command, _ []string) (err error) {
		options.Root, options.Store = flags.Root, flags.StoreLocation()
		resolved := replay.ResolveLockfile(ctx, options)
		warn(cmd, "warning", resolved.Warnings)
		switch {
		case flags.json:
			ids := make([]string, len(resolved.Cases))
			for i, recording := range resolved.Cases {
				ids[i] = recording.ID()
			}
			err = printJSON(cmd, map[string]any{
				"ok": resolved.OK, "errors": resolved.Errors, "versionId": resolved.VersionID, "out": resolved.Out,
				"cases": ids, "retired": resolved.Retired, "warnings": resolved.Warnings,
			})
		case resolved.OK:
			warn(cmd, "retired", resolved.Retired)
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s of %s under %s.\n",
				terminal.Count(len(resolved.Cases), "case"), resolved.VersionID, terminal.Escape(resolved.Out))
		}
		if !resolved.OK {
			return errors.New(strings.Join(resolved.Errors, "\n"))
		}
		return err
	})
	return cmd
}
