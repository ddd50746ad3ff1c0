package replay

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/telemetry/observe"
	"github.com/benchcol/benchcol/internal/world"
	"github.com/benchcol/benchcol/replay/internal/project"
	"github.com/benchcol/benchcol/replay/internal/runner"
)

// CaseOptions name the case that RunCase executes.
type CaseOptions struct {
	Options
	// Manifest defaults to the one in Root.
	Manifest  *Manifest
	Recording *Recording
	// RunID, LockfileVersion and Repeat are stamped on the spans. RunID defaults
	// to a new one. Use each combination of run, case and repeat once.
	RunID           string
	LockfileVersion string
	Repeat          int
}

// CaseResult is what happened in one case run. Unlike the stored spans, it is
// not redacted.
type CaseResult struct {
	RunID string
	// Tiers counts the calls that each tier answered.
	Tiers map[string]int
	Calls []Call
	// Refused is the first refusal, or nil.
	Refused *Refusal
	// Ledger holds the entities that the case wrote, and Touched all that it named.
	Ledger  []EntityState
	Touched []TouchedEntity
	// EndState is what the manifest's end-state read returned, and EndStateError
	// why it returned nothing.
	EndState      []EntityState
	EndStateError error
	// UnscoredRetrievalTools were answered from the recording for want of a snapshot.
	UnscoredRetrievalTools []string
	// Output is what the entry point returned.
	Output json.RawMessage
	// Error is a failure of the agent or its worker, other than a refusal or a miss.
	Error    error
	Observed Observed
}

// Call is one tool call.
type Call struct {
	Tool string
	Tier string
	// RecordedIndex is the step of the recording that answered, or -1 if none
	// did or the answer came from an earlier turn.
	RecordedIndex int
}

// Refusal is a call to a never-fakeable tool. Class is matched, different or new.
type Refusal struct {
	Tool  string
	Class string
}

// EntityState is an entity with its fields. Numbers are json.Number.
type EntityState struct {
	Type   string
	ID     string
	Fields map[string]any
}

// TouchedEntity is an entity that a call named.
type TouchedEntity struct {
	Type    string
	ID      string
	Written bool
}

// Observed holds the distinct surfaces that the agent's spans showed, with
// token counts and latency. An empty list means unknown.
type Observed = observe.Observed

// A run id names a folder.
var validRunID = regexp.MustCompile(`^[A-Za-z0-9][\w.-]{0,127}$`)

// RunCase starts a worker, runs one case, and stores its spans. It returns an
// error only if the case could not be run, or showed that the agent's tools may not
// be held; the agent's failure is in the result.
func RunCase(ctx context.Context, options CaseOptions) (_ *CaseResult, err error) {
	if options.Recording == nil {
		return nil, errors.New("RunCase needs a Recording")
	}
	settings, err := project.Options(options.Options).Settings(cmp.Or(options.Manifest, &Manifest{}).manifest)
	if err != nil {
		return nil, err
	}
	settings.RunID, settings.LockfileVersion = cmp.Or(options.RunID, settings.RunID), options.LockfileVersion
	if !validRunID.MatchString(settings.RunID) {
		return nil, fmt.Errorf("RunID %q must be at most 128 letters, digits, dots, dashes and underscores", settings.RunID)
	}
	settings.Fixtures = func(string) []benchmark.Fixture { return options.Recording.fixtures }
	db, err := store.Open(ctx, settings.Store)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	result, err := project.RunOne(ctx, settings, db, options.Recording.sealed, options.Repeat)
	if err != nil {
		return nil, err
	}
	facts, err := db.Facts(ctx, result.CaseRun)
	if err != nil {
		return nil, err
	}
	return newCaseResult(result, observe.Read(facts)), nil
}

func newCaseResult(from *runner.Result, observed Observed) *CaseResult {
	result := &CaseResult{
		RunID:         from.CaseRun.RunID,
		Tiers:         map[string]int{},
		Ledger:        entityStates(from.Ledger),
		EndState:      entityStates(from.EndState),
		EndStateError: from.EndStateError,
		Output:        json.RawMessage(from.Output),
		Error:         from.Error,
		Observed:      observed,
	}
	for _, entity := range from.Touched {
		result.Touched = append(result.Touched, TouchedEntity(entity))
	}
	for _, call := range from.Calls {
		result.Tiers[string(call.Tier)]++
		result.Calls = append(result.Calls, Call{Tool: call.Tool, Tier: string(call.Tier), RecordedIndex: call.RecordedIndex})
		if call.Tier == world.Refused && result.Refused == nil {
			result.Refused = &Refusal{Tool: call.Tool, Class: string(call.Refusal)}
		}
		if call.Unscored && !slices.Contains(result.UnscoredRetrievalTools, call.Tool) {
			result.UnscoredRetrievalTools = append(result.UnscoredRetrievalTools, call.Tool)
		}
	}
	return result
}

func entityStates(from []world.EntityState) (states []EntityState) {
	for _, state := range from {
		states = append(states, EntityState{Type: state.Type, ID: state.ID, Fields: state.Fields})
	}
	return states
}
