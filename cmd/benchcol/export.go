package main

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/store"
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
		db, runID, err := openRun(ctx, flags, args[0])
		if err != nil {
			return err
		}
		defer db.Close()
		caseRuns, err := db.CaseRuns(ctx, runID)
		if err != nil {
			return err
		}
		if len(caseRuns) == 0 {
			return fmt.Errorf("the store has no spans of run %s", runID)
		}
		caseRuns = slices.DeleteFunc(caseRuns, func(c benchspan.CaseRun) bool { return *caseID != "" && c.CaseID != *caseID })
		if len(caseRuns) == 0 {
			return fmt.Errorf("run %s has no spans of case %q", runID, *caseID)
		}
		request := &otlpRequest{logs: *logs}
		request.reset()
		for _, caseRun := range caseRuns {
			telemetry, err := db.Telemetry(ctx, caseRun)
			if err != nil {
				return err
			}
			if request.add(telemetry); !flags.json && !request.isEmpty() {
				if err := request.flush(cmd.OutOrStdout()); err != nil {
					return err
				}
			}
		}
		if flags.json {
			return request.flush(cmd.OutOrStdout())
		}
		return nil
	})
	return cmd
}

// otlpRequest gathers one signal for one line of output.
type otlpRequest struct {
	store.Telemetry
	logs bool
}

func (r *otlpRequest) reset() { r.Traces, r.Logs = ptrace.NewTraces(), plog.NewLogs() }

func (r *otlpRequest) isEmpty() bool { return r.Traces.SpanCount()+r.Logs.LogRecordCount() == 0 }

func (r *otlpRequest) add(telemetry store.Telemetry) {
	if r.logs {
		telemetry.Logs.ResourceLogs().MoveAndAppendTo(r.Logs.ResourceLogs())
	} else {
		telemetry.Traces.ResourceSpans().MoveAndAppendTo(r.Traces.ResourceSpans())
	}
}

func (r *otlpRequest) flush(w io.Writer) (err error) {
	defer r.reset()
	var encoded []byte
	if r.logs {
		encoded, err = (&plog.JSONMarshaler{}).MarshalLogs(r.Logs)
	} else {
		encoded, err = (&ptrace.JSONMarshaler{}).MarshalTraces(r.Traces)
	}
	if err == nil {
		_, err = fmt.Fprintf(w, "%s\n", encoded)
	}
	return err
}
