package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
)

func newRecordingsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "recordings",
		Short:   "List and show the stored recordings, or erase a value from them",
		Example: "  benchcol recordings list\n  benchcol recordings show rec_0123456789abcdef",
		Args:    withUsage(cobra.NoArgs),
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	flags := addCommonFlags(cmd)
	addAppURLFlag(cmd, &flags.appURL)
	cmd.AddCommand(newRecordingsListCommand(flags), newRecordingsShowCommand(flags), newRecordingsEraseCommand(flags))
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
		var infos []store.RecordingInfo
		db, err := flags.openLibrary(ctx, store.OpenExisting)
		if err == nil {
			defer db.Close()
			infos, err = db.Recordings(ctx, *selector)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if flags.json {
			return printJSON(cmd, map[string]any{"recordings": infos})
		}
		out := terminal.NewTable(cmd.OutOrStdout())
		if len(infos) == 0 {
			out.Line("No recordings. Make some with: %s", flags.command("record", "FILE"))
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
			db, err := flags.openLibrary(ctx, store.OpenExisting)
			if err != nil {
				return err
			}
			defer db.Close()
			recording, err := db.Recording(ctx, args[0])
			if err != nil {
				return err
			}
			if !flags.json {
				return printRecording(cmd.OutOrStdout(), recording)
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s\n", recording.Bytes)
			return err
		}),
	}
}

func printRecording(w io.Writer, recording *benchmark.Sealed) error {
	messages, err := recording.DecodeMessages()
	if err != nil {
		return err
	}
	out := terminal.NewTable(w)
	out.Line("Recording %s: turn %d of %s, with %s", recording.ID, recording.Turn, recording.Conversation,
		terminal.Count(len(recording.Redaction.Surrogates), "surrogate"))
	out.Line("")
	out.Line("Messages")
	for _, message := range messages {
		for _, part := range message.Content {
			out.Row("  "+message.Role, terminal.Shorten(describePart(part)))
		}
	}
	out.Line("")
	out.Line("Steps")
	for i, step := range recording.Steps {
		out.Row(fmt.Sprintf("  %d", i), step.Kind, terminal.Shorten(describeStep(step)))
		if step.LossyArgs || step.LossyResult || step.LossyResponse {
			out.Row("", "", "(part of it was cut short, left out or destroyed)")
		}
	}
	if recording.LossyMessages {
		out.Line("  The source showed only part of the earlier messages.")
	}
	if recording.Unfinished {
		out.Line("  The source ends before the turn does.")
	}
	return out.Flush()
}

func describePart(part benchmark.Part) string {
	switch {
	case part.Type == benchmark.PartToolCall:
		return fmt.Sprintf("calls %s %s", part.ToolName, part.Input)
	case part.Output != nil:
		return jsonvalue.Text(part.Output.Value)
	}
	return cmp.Or(part.Text, "["+part.Type+"]")
}

func describeStep(step benchmark.Step) string {
	switch {
	case step.Kind == benchmark.StepTool:
		return fmt.Sprintf("%s %s -> %s", step.Tool, step.Args, cmp.Or(step.Error, jsonvalue.Text(step.Result), "[nothing]"))
	case step.Kind == benchmark.StepValue:
		return fmt.Sprintf("%s = %s", step.Name, step.Value)
	case step.Response != nil:
		return cmp.Or(step.Response.Content.Text(), "[tool calls]")
	}
	return ""
}
