package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// RunStatus says how far a run got.
type RunStatus string

// The states of a run. One whose process was killed stays unfinished.
const (
	RunUnfinished  RunStatus = "unfinished"
	RunCompleted   RunStatus = "completed"
	RunInterrupted RunStatus = "interrupted"
	RunAborted     RunStatus = "aborted"
	// RunExternal is a run that is known only by the stamp on its spans.
	RunExternal RunStatus = "external"
)

// Purpose says why a CI job makes a run. It is empty for a run of no job.
type Purpose string

// The purposes of a run. The isolation probe is no run: it is never graded.
const (
	MainRun         Purpose = "main"
	ConfirmationRun Purpose = "confirmation"
	EscalationRun   Purpose = "escalation"
)

// Run is what was asked of the runner. What came of it is in the spans.
type Run struct {
	ID        string
	VersionID string
	Status    RunStatus
	StartedAt time.Time
	EndedAt   time.Time // StartedAt, while unfinished
	Plan      Plan
	Purpose   Purpose
	// Follows is the run that this one confirms or escalates.
	Follows string
}

// Plan lists the case runs that a run owes, so that a lost one is noticed.
type Plan struct {
	Cases   []benchmark.Case `json:"cases"`
	Repeats int              `json:"repeats"`
	// Retired are the pinned cases that were left out because they were erased.
	Retired []string `json:"retired,omitzero"`
	// Harness is the agent's code as the run found it, if the manifest names any.
	Harness benchmark.Harness `json:"harness,omitzero"`
	// TextInHarness lists, by case id, the harness files that hold the case's text.
	TextInHarness map[string][]string `json:"textInHarness,omitempty"`
	// Tools are those of the manifest and the recordings. It is nil where they were not looked at.
	Tools benchmark.KnownTools `json:"tools,omitzero"`
	// Baseline is the run that this one is compared with, if any.
	Baseline string `json:"baseline,omitzero"`
}

// StartRun stores a run as unfinished, and as starting now.
func (s *Store) StartRun(ctx context.Context, run Run) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		isNew, err := insertRun(ctx, tx, run)
		if err == nil && !isNew {
			err = fmt.Errorf("the store has a run %s already", run.ID)
		}
		return err
	})
}

func insertRun(ctx context.Context, tx *sql.Tx, run Run) (isNew bool, _ error) {
	plan, err := json.Marshal(run.Plan)
	if err != nil {
		return false, err
	}
	return changesRow(ctx, tx, `INSERT INTO runs (id, version_id, status, started_at, ended_at, plan, purpose, follows)
		VALUES ($1, $2, $3, $4, $4, $5, $6, $7) ON CONFLICT DO NOTHING`,
		run.ID, run.VersionID, RunUnfinished, time.Now().UnixNano(), compress(plan), run.Purpose, run.Follows)
}

// EndRun stores how a run ended.
func (s *Store) EndRun(ctx context.Context, id string, status RunStatus) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `UPDATE runs SET status = $1, ended_at = $2 WHERE id = $3`, status, time.Now().UnixNano(), id)
		return err
	})
}

// Run returns a run, or ErrNotFound if there are not even spans of it.
func (s *Store) Run(ctx context.Context, id string) (*Run, error) {
	run := Run{ID: id}
	var started, ended int64
	var plan []byte
	err := s.db.QueryRowContext(ctx, `SELECT version_id, status, started_at, ended_at, plan, purpose, follows FROM runs WHERE id = $1`, storableID(id)).
		Scan(&run.VersionID, &run.Status, &started, &ended, &plan, &run.Purpose, &run.Follows)
	if errors.Is(err, sql.ErrNoRows) {
		return s.externalRun(ctx, id)
	}
	if err == nil {
		run.Plan, err = decodePlan(plan)
	}
	if err != nil {
		return nil, fmt.Errorf("run %s: %w", id, err)
	}
	run.StartedAt, run.EndedAt = time.Unix(0, started), time.Unix(0, ended)
	return &run, nil
}

func decodePlan(encoded []byte) (plan Plan, err error) {
	if encoded, err = decompress(encoded); err == nil {
		err = json.Unmarshal(encoded, &plan)
	}
	return plan, err
}

// LatestRunID names the run that started last, or gives ErrNotFound.
func (s *Store) LatestRunID(ctx context.Context) (string, error) {
	var id string
	err := s.db.QueryRowContext(ctx, `SELECT id FROM runs ORDER BY started_at DESC LIMIT 1`).Scan(&id)
	if errors.Is(err, sql.ErrNoRows) {
		err = s.db.QueryRowContext(ctx, `SELECT run_id FROM facts WHERE run_id <> '' ORDER BY started_at DESC LIMIT 1`).Scan(&id)
	}
	if errors.Is(err, sql.ErrNoRows) {
		return "", fmt.Errorf("latest run: %w", ErrNotFound)
	}
	return id, err
}
