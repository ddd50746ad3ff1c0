package main

import (
	"context"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/replay"
)

func newHarnessCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "harness",
		Short: "Hash the agent's files and packages, and search them for case text",
		Long: `Hash the files and packages that the manifest says make up the agent, and name
the pinned cases whose words or surrogates were pasted into them. It prints no
case text, and a match does not change the exit code.`,
		Example: "  benchcol harness\n  benchcol harness --shared-words 8 --json",
		Args:    withUsage(cobra.NoArgs),
	}
	flags := addCommonFlags(cmd)
	window := cmd.Flags().Int("shared-words", 12, "how many consecutive words of a case make a match")

	cmd.RunE = interruptible(func(ctx context.Context, cmd *cobra.Command, _ []string) error {
		if *window < 1 {
			return errors.New("--shared-words must be at least 1")
		}
		read, err := replay.PreRunRead(ctx, replay.PreRunOptions{Root: flags.Root, Store: flags.StoreLocation(), SharedWordsWindow: *window})
		if err != nil {
			return err
		}
		warn(cmd, "warning", read.Warnings)
		if flags.json {
			return printJSON(cmd, read)
		}
		return printHarness(cmd.OutOrStdout(), read)
	})
	return cmd
}

func printHarness(w io.Writer, read *replay.PreRun) error {
	out := terminal.NewTable(w)
	out.Line("Harness hash %s", read.HarnessHash)
	out.Line("")
	for _, path := range slices.Sorted(maps.Keys(read.PathDigests)) {
		out.Row("file", path, strings.TrimPrefix(read.PathDigests[path], "sha256:")[:12])
	}
	for _, name := range slices.Sorted(maps.Keys(read.Packages)) {
		out.Row("package", name, read.Packages[name])
	}
	for _, name := range slices.Sorted(maps.Keys(read.Agents)) {
		out.Row("agent", name, terminal.Count(len(read.Agents[name]), "file"))
	}
	if text := read.CaseText; text.Searched > 0 {
		out.Line("")
		out.Line("The harness holds text of %d of %s.", len(text.Matches), terminal.Count(text.Searched, "case"))
		for _, match := range text.Matches {
			out.Line("  %s in %s", match.CaseID, strings.Join(match.Paths, ", "))
		}
	}
	return out.Flush()
}
