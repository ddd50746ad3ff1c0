package show

import (
	"context"
	"fmt"
	"io"
	"slices"

	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/store"
)

// ExportOptions say what of a run is printed.
type ExportOptions struct {
	// CaseID narrows it to one case.
	CaseID string
	// Logs has the log records printed in place of the spans.
	Logs bool
	// OneRequest joins the case runs, of which each otherwise has a line.
	OneRequest bool
}

// Export prints the run as OTLP JSON.
func (r *Run) Export(ctx context.Context, w io.Writer, options ExportOptions) error {
	caseRuns, err := r.db.CaseRuns(ctx, r.ID)
	if err != nil {
		return err
	}
	if len(caseRuns) == 0 {
		return fmt.Errorf("the store has no spans of run %s", r.ID)
	}
	caseRuns = slices.DeleteFunc(caseRuns, func(c benchspan.CaseRun) bool { return options.CaseID != "" && c.CaseID != options.CaseID })
	if len(caseRuns) == 0 {
		return fmt.Errorf("run %s has no spans of case %q", r.ID, options.CaseID)
	}
	request := &otlpRequest{logs: options.Logs}
	request.reset()
	for _, caseRun := range caseRuns {
		telemetry, err := r.db.Telemetry(ctx, caseRun)
		if err != nil {
			return err
		}
		if request.add(telemetry); !options.OneRequest && !request.isEmpty() {
			if err := request.flush(w); err != nil {
				return err
			}
		}
	}
	if options.OneRequest {
		return request.flush(w)
	}
	return nil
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
