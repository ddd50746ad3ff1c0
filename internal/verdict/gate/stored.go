package gate

import (
	"context"
	"errors"

	"github.com/go-json-experiment/json"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/store"
)

// NoVersion reads and writes the isolation channels alone.
const NoVersion = ""

// Stored is the state that a team server keeps in its store.
type Stored struct{ DB StateStore }

// StateStore holds that state.
type StateStore interface {
	GateState(ctx context.Context, versionID string) (store.GateState, error)
	LatestBaselineVersion(ctx context.Context) (string, error)
	UpdateGateState(ctx context.Context, versionID string, change func(store.GateState) (store.GateState, error)) error
}

// Keeper holds the state between CI jobs.
type Keeper interface {
	State(ctx context.Context, versionID string) (State, error)
	// Latest has the default branch's last baseline, whatever its version.
	Latest(ctx context.Context) (State, error)
	Update(ctx context.Context, versionID string, change func(*State)) error
}

// KeeperStore is a store that may be a team server's.
type KeeperStore interface {
	StateStore
	Versions(ctx context.Context) ([]store.VersionInfo, error)
}

// KeeperOf gives the store if that is a team server's, and else the file, which may be nil.
func KeeperOf(ctx context.Context, db KeeperStore, file *Local) (Keeper, error) {
	versions, err := db.Versions(ctx)
	if file == nil || len(versions) > 0 {
		return Stored{db}, err
	}
	return file, err
}

// State gives what earlier jobs left for a version.
func (s Stored) State(ctx context.Context, versionID string) (State, error) {
	stored, err := s.DB.GateState(ctx, versionID)
	if err != nil {
		return State{}, err
	}
	return decodeState(stored)
}

// Latest has the baseline that ran last.
func (s Stored) Latest(ctx context.Context) (State, error) {
	versionID, err := s.DB.LatestBaselineVersion(ctx)
	if err != nil {
		return State{}, err
	}
	return s.State(ctx, versionID)
}

// Update applies change, which must not use the store, with no other writer in between.
func (s Stored) Update(ctx context.Context, versionID string, change func(*State)) error {
	return s.DB.UpdateGateState(ctx, versionID, func(stored store.GateState) (store.GateState, error) {
		state, err := decodeState(stored)
		if err != nil {
			return stored, err
		}
		change(&state)
		return encodeState(state)
	})
}

func decodeState(stored store.GateState) (state State, err error) {
	if stored.Baseline != nil {
		err = json.Unmarshal(stored.Baseline, &state.Baseline)
	}
	if stored.Isolation != nil {
		err = errors.Join(err, json.Unmarshal(stored.Isolation, &state.Isolation))
	}
	return state, err
}

func encodeState(state State) (stored store.GateState, err error) {
	if stored.Isolation, err = json.Marshal(state.Isolation, jsonvalue.Lenient); err != nil || state.Baseline == nil {
		return stored, err
	}
	stored.BaselineRun = state.Baseline.RunID()
	stored.Baseline, err = json.Marshal(state.Baseline, jsonvalue.Lenient)
	return stored, err
}
