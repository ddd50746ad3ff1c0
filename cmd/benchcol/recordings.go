package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/show"
)

func newRecordingsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "recordings",
		Short:   "List, show, review and protect the stored recordings, or erase a value",
		Example: "  benchcol recordings list\n  benchcol recordings show rec_0123456789abcdef",
		Args:    withUsage(cobra.NoArgs),
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	flags := addCommonFlags(cmd)
	addAppURLFlag(cmd, &flags.AppURL)
	cmd.AddCommand(newRecordingsListCommand(flags), newRecordingsShowCommand(flags), newRecordingsReviewCommand(flags),
		newRecordingsProtectCommand(flags), newRecordingsEraseCommand(flags))
	return cmd
}

func newRecordingsListCommand(flags *commonFlags) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List recordings, oldest first, without their text",
		Example: "  benchcol recordings list --workflow support",
		Args:    withUsage(cobra.NoArgs),
	}
	selector := addLabelFlags(cmd, "list only")
	cmd.RunE = interruptible(func(ctx context.Context, cmd *cobra.Command, _ []string) error {
		infos, err := flags.Recordings(ctx, *selector)
		if err != nil {
			return err
		}
		if flags.json {
			return printJSON(cmd, map[string]any{"recordings": infos})
		}
		out := terminal.NewTable(cmd.OutOrStdout())
		if len(infos) == 0 {
			out.Line("No recordings. Make some with: %s", flags.Command("record", "FILE"))
			return out.Flush()
		}
		out.Row("ID", "WORKFLOW", "VERSION", "ENVIRONMENT", "CONVERSATION", "TURN", "TOOL CALLS")
		for _, r := range infos {
			out.Row(r.ID, cmp.Or(r.Labels.Workflow, "-"), cmp.Or(r.Labels.Version, "-"), cmp.Or(r.Labels.Environment, "-"),
				r.Conversation, r.Turn, r.ToolCalls)
		}
		return out.Flush()
	})
	return cmd
}

func newRecordingsShowCommand(flags *commonFlags) *cobra.Command {
	return &cobra.Command{
		Use:     "show ID",
		Short:   "Show one recording; --json prints its sealed bytes",
		Example: "  benchcol recordings show rec_0123456789abcdef",
		Args:    withUsage(cobra.ExactArgs(1)),
		RunE: interruptible(func(ctx context.Context, cmd *cobra.Command, args []string) error {
			recording, err := flags.Recording(ctx, args[0])
			if err != nil {
				return err
			}
			if !flags.json {
				return show.WriteRecording(cmd.OutOrStdout(), recording)
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s\n", recording.Bytes)
			return err
		}),
	}
}

func newRecordingsEraseCommand(flags *commonFlags) *cobra.Command {
	return &cobra.Command{
		Use:   "erase VALUE...",
		Short: "Destroy a value in every recording, for good",
		Long: `Destroy a value in every recording. Give it as it was in production, or as its
surrogate; - reads values from standard input, one a line, and so keeps them out
of the shell's history. The words of a full name also go where they stand alone,
in the conversations that hold the name.

Each recording that held it is replaced by a successor. Its case retires, the
spans of that case are deleted, and record leaves the value out from now on.`,
		Example: "  benchcol recordings erase ida@example.org 'Ida Lovell'",
		Args:    withUsage(cobra.MinimumNArgs(1)),
		RunE: interruptible(func(ctx context.Context, cmd *cobra.Command, args []string) error {
			erasure, err := flags.Erase(ctx, args, cmd.InOrStdin())
			if err != nil {
				return err
			}
			if flags.json {
				return printJSON(cmd, erasure)
			}
			out := terminal.NewTable(cmd.OutOrStdout())
			out.Line("Erased from %s, and deleted the spans of %s. Later recordings will leave it out.",
				terminal.Count(len(erasure.Successors), "recording"), terminal.Count(erasure.CaseRuns, "case run"))
			printSuccessors(out, erasure.Successors, flags)
			return out.Flush()
		}),
	}
}

func printSuccessors(out *terminal.Table, successors map[string]string, flags *commonFlags) {
	for _, id := range slices.Sorted(maps.Keys(successors)) {
		out.Row("  "+id, "is now", successors[id])
	}
	if len(successors) > 0 {
		out.Line("A bundle, workers' logs and other copies may still hold the old text. Next: %s", flags.Command("pin", "--add"))
	}
}
