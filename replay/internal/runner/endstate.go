package runner

import (
	"context"
	"errors"

	"github.com/go-json-experiment/json/jsontext"
	"go.opentelemetry.io/otel/attribute"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/world"
	"github.com/benchcol/benchcol/replay/internal/worker"
)

// readEndState puts the ledger's final state on a span, and beside it the
// agent's own read if the manifest names one. A read that fails leaves the
// case without one.
func (r *caseRun) readEndState(ctx context.Context) error {
	function := r.slot.Manifest.EndState
	if function == nil && len(r.result.Ledger) == 0 {
		return nil
	}
	ctx, span := r.startSpan(ctx, benchspan.KindEndState,
		attribute.String(benchspan.Ledger, encodeStates(r.result.Ledger)),
		attribute.StringSlice(benchspan.LedgerDigests, r.world.StateDigests(r.result.Ledger)))
	defer span.End()
	if function == nil {
		return nil
	}

	job := worker.Job{Kind: worker.KindEndState, Input: map[string]any{"touched": r.result.Touched, "case": r.ref()}}
	outcome, err := r.slot.do(ctx, *function, job, timeLimit{r.slot.Manifest.EndStateTimeout(), "endStateTimeoutMs"})
	if _, isFailure := errors.AsType[*worker.Failure](err); err != nil && !isFailure {
		return err
	}
	if err == nil && outcome.Error != nil {
		r.result.EndStateError = errors.New(outcome.Error.Message)
		r.notes.Said = append(r.notes.Said, outcome.Error.Message)
		r.markFailed(span, benchspan.FailureEndState, "the end-state read ended with an error")
		return nil
	}
	if err == nil {
		r.result.EndState, err = parseEndState(outcome.Value)
	}
	if err != nil {
		r.result.EndStateError = err
		r.markFailed(span, benchspan.FailureEndState, err.Error())
		return nil
	}
	span.SetAttributes(
		attribute.String(benchspan.EndState, encodeStates(r.result.EndState)),
		attribute.StringSlice(benchspan.EndStateDigests, r.world.StateDigests(r.result.EndState)))
	return nil
}

var errEndStateForm = errors.New(`the end-state read must return [{"type", "id", "fields"}]`)

// parseEndState keeps the scalar fields of each entity.
func parseEndState(output jsontext.Value) ([]world.EntityState, error) {
	value, _ := jsonvalue.Parse(output) // the protocol has parsed it once already
	items, ok := value.([]any)
	if !ok {
		return nil, errEndStateForm
	}
	states := make([]world.EntityState, len(items))
	for i, item := range items {
		if states[i], ok = world.StateFrom(item); !ok {
			return nil, errEndStateForm
		}
	}
	return states, nil
}

func encodeStates(states []world.EntityState) string {
	items := make([]any, len(states))
	for i, state := range states {
		items[i] = map[string]any{"type": state.Type, "id": state.ID, "fields": state.Fields}
	}
	return string(jsonvalue.Encode(items))
}
