package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/cases"
	"github.com/benchcol/benchcol/internal/privacy/detect"
	"github.com/benchcol/benchcol/internal/privacy/policy"
)

func addKeepFlags(cmd *cobra.Command, flags *cases.ProtectionFlags) {
	cmd.Flags().StringArrayVar(&flags.KeepEntries, "keep", nil, "keep this `value`, every address at an @domain, or a kind:NAME (repeatable)")
	cmd.Flags().StringVar(&flags.KeepList, "keep-list", "", "a `file` of --keep entries, one a line (default otis-benchmark.keep.txt in the root)")
	cmd.Flags().StringVar(&flags.CollectorConfig, "collector-config", "", policy.FlagUsage)
}

func addPresidioFlags(cmd *cobra.Command, flags *cases.ProtectionFlags) {
	cmd.Flags().StringVar(&flags.Presidio, "presidio", "", "send every text to Presidio's analyzer at this `URL`, and also replace what it finds")
	cmd.Flags().StringVar(&flags.PresidioLanguage, "presidio-language", "en", "the `language` of the texts, for Presidio")
}

func newRecordingsProtectCommand(flags *commonFlags) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "protect",
		Short: "Replace what today's detectors and policy find in the stored recordings",
		Long: `Replace what today's detectors and policy find in the stored recordings. The
surrogates that they have stay as they are, and a second run changes nothing.

Each recording that changes is replaced by a successor, as with erase: its case
retires, and the spans of that case are deleted.`,
		Example: "  benchcol recordings protect --dry-run\n  benchcol recordings protect --workflow support",
		Args:    withUsage(cobra.NoArgs),
	}
	var protection cases.ProtectionFlags
	selector := addLabelFlags(cmd, "protect only")
	addKeepFlags(cmd, &protection)
	addPresidioFlags(cmd, &protection)
	cmd.Flags().BoolVar(&protection.DryRun, "dry-run", false, "count what would change, and change nothing")
	cmd.RunE = interruptible(func(ctx context.Context, cmd *cobra.Command, _ []string) error {
		result, err := flags.Protect(ctx, *selector, protection)
		if err != nil {
			return err
		}
		if flags.json {
			return printJSON(cmd, result)
		}
		out, read := terminal.NewTable(cmd.OutOrStdout()), terminal.Count(result.Read, "recording")
		if protection.DryRun {
			out.Line("%d of %s would change. Nothing was stored.", len(result.Successors), read)
			printReplaced(out, result.Replaced)
			return out.Flush()
		}
		out.Line("Changed %d of %s, and deleted the spans of %s.", len(result.Successors), read, terminal.Count(result.CaseRuns, "case run"))
		printReplaced(out, result.Replaced)
		printSuccessors(out, result.Successors, flags)
		return out.Flush()
	})
	return cmd
}

func printReplaced(out *terminal.Table, replaced map[detect.Kind]int) {
	var counts []string
	for _, kind := range slices.Sorted(maps.Keys(replaced)) {
		counts = append(counts, fmt.Sprintf("%s %d", kind, replaced[kind]))
	}
	if len(counts) > 0 {
		out.Line("Values replaced: %s.", strings.Join(counts, ", "))
	}
}
