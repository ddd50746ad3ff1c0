package runner

import (
	"context"
	"errors"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/replay/internal/host"
	"github.com/benchcol/benchcol/replay/internal/worker"
)

// readyAll starts the workers of the checks too, so that one which cannot be
// loaded stops the run before its first case.
func (s *slot) readyAll(ctx context.Context) error {
	_, err := s.ready(ctx, s.Manifest.Entry, worker.KindTurn)
	for _, check := range s.Functions {
		if err != nil {
			break
		}
		_, err = s.ready(ctx, check.Worker, worker.KindCheck)
		if failure, ok := errors.AsType[*worker.Failure](err); ok {
			failure.Cause = "in the worker for checks, " + failure.Cause
		}
	}
	return err
}

func (r *caseRun) functions() (due []host.Check) {
	for _, check := range r.slot.Functions {
		if check.Selects(r.slot.Cases[r.recording.ID]) {
			due = append(due, check)
		}
	}
	return due
}

// runFunctions leaves a span for each of the user's functions that selects the case.
func (r *caseRun) runFunctions(ctx context.Context) error {
	due := r.functions()
	if _, neverEnded := errors.AsType[*worker.Failure](r.result.Error); neverEnded || len(due) == 0 {
		return nil
	}
	input := r.checkInput()
	for _, check := range due {
		input.Check = check.Name
		began := time.Now()
		outcome, err := r.slot.do(ctx, check.Worker, worker.Job{Kind: worker.KindCheck, Input: input}, r.caseLimit())
		opinion := benchspan.Opinion{Name: check.Name, Digest: check.Digest()}
		switch failure, isFailure := errors.AsType[*worker.Failure](err); {
		case isFailure:
			opinion.Cause = r.slot.withLog(failure.Cause)
		case err != nil:
			return err
		case outcome.Error != nil:
			opinion.Cause, opinion.Reason = "the function ended with an error", outcome.Error.Message
		default:
			if opinion.Pass, opinion.Reason = parseOpinion(outcome.Value); opinion.Pass == nil {
				opinion.Cause = `the function must return true, false or {"pass", "reason"}`
			}
		}
		r.slot.keep(ctx, opinion, began)
	}
	return nil
}

// parseOpinion takes nothing for true but true itself.
func parseOpinion(output jsontext.Value) (pass *bool, reason string) {
	if json.Unmarshal(output, &pass) == nil {
		return pass, ""
	}
	var full struct {
		Pass   *bool          `json:"pass"`
		Reason jsontext.Value `json:"reason"`
	}
	if json.Unmarshal(output, &full, jsonvalue.Lenient) != nil {
		return nil, ""
	}
	return full.Pass, textOf(full.Reason)
}

func textOf(value jsontext.Value) string {
	if value.Kind() == 'n' {
		return ""
	}
	return jsonvalue.Text(value)
}
