package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/benchcol/benchcol/internal/show"
)

func newExportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export RUN",
		Short: "Print a stored run's spans as OTLP JSON",
		Long: `Print a stored run's spans as OTLP JSON: one export request a line, for each case
run, as the file exporter writes them. With --json it prints a single request.
RUN is a run id, or "latest". The spans are redacted but hold case text: keep
them out of CI logs.`,
		Example: "  benchcol export latest > spans.jsonl\n  benchcol export latest --logs > logs.jsonl",
		Args:    withUsage(cobra.ExactArgs(1)),
	}
	flags := addCommonFlags(cmd)
	caseID := cmd.Flags().String("case", "", "export only the case with this `id`")
	logs := cmd.Flags().Bool("logs", false, "export the log records instead")

	cmd.RunE = interruptible(func(ctx context.Context, cmd *cobra.Command, args []string) error {
		return withRun(ctx, flags, args[0], func(run *show.Run) error {
			return run.Export(ctx, cmd.OutOrStdout(), show.ExportOptions{CaseID: *caseID, Logs: *logs, OneRequest: flags.json})
		})
	})
	return cmd
}
