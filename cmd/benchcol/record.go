package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/cases"
	"github.com/benchcol/benchcol/internal/cases/record"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

func newRecordCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "record FILE...",
		Short: "Seal a recording of each answered turn in traces or chat logs",
		Long: `Seal a recording of each answered user turn. A FILE is a file, a folder, or - for
standard input. It may hold OTLP traces or logs (JSON or protobuf), a list of
spans, an export of Tempo, Jaeger, Langfuse, LangSmith, MLflow or Phoenix, or chat
logs and request bodies, and may be compressed with gzip or zstd.

A turn whose calls and results do not add up is recorded as incomplete, with the
reason, and pin does not make it blocking.

Personal values are replaced by surrogates, and secrets are destroyed, under the
project's redaction policy. What cannot be used is named with its cause, and
recording the same input again adds nothing.`,
		Example: `  benchcol record --workflow support traces/
  benchcol record --keep help@acme.example --context tenant=app.tenant_id traces.jsonl.gz
  benchcol record --synthetic conversations.jsonl`,
		Args: withUsage(cobra.MinimumNArgs(1)),
	}
	options := cases.NewRecordOptions()
	flags, labels := addRecordFlags(cmd, &options)
	cmd.Flags().BoolVar(&options.Flags.DryRun, "dry-run", false, "store no recording, and show what would still look personal")
	cmd.Flags().BoolVar(&options.Replace, "replace", false, "let each turn succeed the recording that another release or policy made of it")
	mapped := cmd.Flags().StringArray("context", nil, "put an attribute in the recording's context, as `name=attribute` (repeatable)")
	cmd.Flags().StringVar(&options.Trigger, "trigger", options.Trigger, "the `attribute` with the input of a run that no user started")
	cmd.Flags().StringVar(&options.Session, "session", "", "the `attribute` that a conversation's traces share (default session.id and its like)")

	cmd.RunE = interruptible(func(ctx context.Context, cmd *cobra.Command, paths []string) (err error) {
		options.Paths, options.Labels, options.Stdin = paths, *labels, cmd.InOrStdin()
		if options.Context, err = parseContextFlags(*mapped); err != nil {
			return usageError(cmd, err)
		}
		result, err := flags.Record(ctx, options)
		return reportRecorded(cmd, flags, result, err, "export whole traces, or log the last response too")
	})
	return cmd
}

// addRecordFlags adds those of every command that makes recordings.
func addRecordFlags(cmd *cobra.Command, options *cases.RecordOptions) (*commonFlags, *benchmark.Labels) {
	flags, labels := addCommonFlags(cmd), addLabelFlags(cmd, "give the recordings")
	addAppURLFlag(cmd, &flags.AppURL)
	cmd.Flags().BoolVar(&options.Synthetic, "synthetic", false, "the input holds no real personal data, so keep its values")
	addKeepFlags(cmd, &options.Flags)
	addPresidioFlags(cmd, &options.Flags)
	cmd.MarkFlagsMutuallyExclusive("synthetic", "presidio")
	return flags, labels
}

func reportRecorded(cmd *cobra.Command, flags *commonFlags, result record.Result, err error, ifUnfinished string) error {
	warn(cmd, "skipped", result.Skipped)
	warn(cmd, "incomplete", describeIncomplete(result.Incomplete))
	warn(cmd, "note", result.Notes)
	if result.Unfinished > 0 {
		warn(cmd, "note", []string{fmt.Sprintf("turns that end with a tool call, and have no answer: %d; "+
			"unless the agent ends so, %s", result.Unfinished, ifUnfinished)})
	}
	if len(result.Outdated) > 0 {
		warn(cmd, "note", []string{fmt.Sprintf("turns that are stored already, with values that are replaced today: %d; they were left as they are, "+
			"so that their ids stay valid. `%s` replaces those values, and --replace takes the new recordings",
			len(result.Outdated), flags.Command("recordings", "protect"))})
	}
	if inCI() {
		hideKept(result.Kept)
		hideSuspects(result.Review)
	}
	if err == nil && flags.json {
		err = printJSON(cmd, result)
	}
	if err == nil && len(result.Recordings)+len(result.Skipped) == 0 {
		return errors.New("nothing was recorded: the input is empty")
	}
	if err == nil && len(result.Recordings) == 0 {
		return errors.New("nothing was recorded: the input has no answered user turn that can be used")
	}
	if err != nil || flags.json {
		return err
	}
	return printRecorded(terminal.NewTable(cmd.OutOrStdout()), result, flags)
}

func printRecorded(out *terminal.Table, result record.Result, flags *commonFlags) error {
	turns := terminal.Count(len(result.Recordings), "turn") + " of " + terminal.Count(result.Conversations, "conversation")
	if result.Review != nil {
		out.Line("Read %s, and stored none.", turns)
	} else {
		out.Line("Recorded %s (%d new).", turns, result.Added)
	}
	printReplaced(out, result.Replaced)
	if len(result.Kept) > 0 && !inCI() {
		out.Line("Kept as the business's own:")
		for _, kept := range result.Kept {
			out.Row("  "+kept.Kind, kept.Value)
		}
	}
	if result.Review != nil {
		printReview(out, result.Review, defaultReviewLimit)
		return out.Flush()
	}
	if len(result.Successors) > 0 {
		out.Line("%s gave way to new ones.", terminal.Count(len(result.Successors), "stored recording"))
	}
	if len(result.Replaced) > 0 {
		out.Line("To see what still looks personal: %s", flags.Command("recordings", "review"))
	}
	out.Line("Next: %s", flags.AfterRecording())
	return out.Flush()
}

// describeIncomplete gives the first few in full, since --json has them all.
func describeIncomplete(recordings []record.Incomplete) (lines []string) {
	const mostListed = 20
	for _, recording := range recordings[:min(len(recordings), mostListed)] {
		lines = append(lines, fmt.Sprintf("%s: %s: %s", recording.Place, recording.ID, strings.Join(recording.Reasons, "; ")))
	}
	if len(recordings) > 0 {
		lines = append(lines, terminal.Count(len(recordings), "turn")+" in all, which pin will not make blocking")
	}
	return lines
}

func parseContextFlags(pairs []string) (map[string]string, error) {
	attributes := map[string]string{}
	for _, pair := range pairs {
		name, attribute, _ := strings.Cut(pair, "=")
		if name == "" || attribute == "" {
			return nil, fmt.Errorf("--context %q is not of the form name=attribute", pair)
		}
		attributes[name] = attribute
	}
	return attributes, nil
}
