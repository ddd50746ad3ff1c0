package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// RecordingInfo describes a recording without any of its text.
type RecordingInfo struct {
	ID           string           `json:"id"`
	Hash         string           `json:"hash"`
	Labels       benchmark.Labels `json:"labels"`
	Conversation string           `json:"conversation"`
	Turn         int              `json:"turn"`
	ToolCalls    int              `json:"toolCalls"`
}

// AddRecordings stores the recordings that are new, and returns their number.
func (s *Store) AddRecordings(ctx context.Context, recordings []*benchmark.Sealed) (added int, err error) {
	err = s.write(ctx, func(tx *sql.Tx) error {
		insert, err := tx.PrepareContext(ctx, `
			INSERT INTO recordings (id, hash, workflow, version, environment, conversation, turn, tool_calls, body)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT DO NOTHING`)
		if err != nil {
			return err
		}
		defer insert.Close()
		for _, r := range recordings {
			isNew, err := inserted(ctx, insert, r.ID, r.Hash, r.Labels.Workflow, r.Labels.Version, r.Labels.Environment,
				r.Conversation, r.Turn, countToolCalls(r.Steps), compress(r.Bytes))
			if err != nil {
				return err
			}
			if isNew {
				added++
			}
		}
		// An erasure may have overtaken the caller.
		result, err := tx.ExecContext(ctx, `DELETE FROM recordings WHERE id IN (SELECT id FROM tombstones)`)
		if err != nil {
			return err
		}
		erased, err := result.RowsAffected()
		if err != nil {
			return err
		}
		added -= int(erased)
		return s.indexNew(ctx, tx, recordings)
	})
	if err != nil {
		return 0, fmt.Errorf("store recordings: %w", err)
	}
	return added, nil
}

func countToolCalls(steps []benchmark.Step) (count int) {
	for _, step := range steps {
		if step.Kind == benchmark.StepTool {
			count++
		}
		if step.SubAgent != nil {
			count += countToolCalls(step.SubAgent.Steps)
		}
	}
	return count
}

// Recordings lists, oldest first, the recordings that have every label that
// selector sets.
func (s *Store) Recordings(ctx context.Context, selector benchmark.Labels) ([]RecordingInfo, error) {
	var infos []RecordingInfo
	err := s.eachRow(ctx, func(row *sql.Rows) error {
		var info RecordingInfo
		err := row.Scan(&info.ID, &info.Hash, &info.Labels.Workflow, &info.Labels.Version, &info.Labels.Environment,
			&info.Conversation, &info.Turn, &info.ToolCalls)
		infos = append(infos, info)
		return err
	}, `SELECT id, hash, workflow, version, environment, conversation, turn, tool_calls FROM recordings
		WHERE $1 IN ('', workflow) AND $2 IN ('', version) AND $3 IN ('', environment) ORDER BY seq`,
		selector.Workflow, selector.Version, selector.Environment)
	if err != nil {
		return nil, fmt.Errorf("list recordings: %w", err)
	}
	return infos, nil
}

// CountRecordings returns how many recordings there are, all of which a search then finds.
func (s *Store) CountRecordings(ctx context.Context) (count int, err error) {
	if err = s.catchUp(ctx); err == nil {
		err = s.db.QueryRowContext(ctx, `SELECT COALESCE(SUM(turns), 0) FROM search_facets WHERE kind = $1`, ByWorkflow).Scan(&count)
	}
	if err != nil {
		return 0, fmt.Errorf("count recordings: %w", err)
	}
	return count, nil
}

// Recording returns a recording whose bytes still match its hash.
func (s *Store) Recording(ctx context.Context, id string) (*benchmark.Sealed, error) {
	recording, err := s.readRecording(ctx, id)
	if err != nil {
		return nil, fmt.Errorf("recording %s: %w", id, err)
	}
	return recording, nil
}

const selectRecording = `SELECT hash, body FROM recordings WHERE id = $1`

func (s *Store) readRecording(ctx context.Context, id string) (*benchmark.Sealed, error) {
	recording, err := scanRecording(s.db.QueryRowContext(ctx, selectRecording, storableID(id)), id)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, s.whyMissing(ctx, id)
	}
	return recording, err
}

func scanRecording(row *sql.Row, id string) (*benchmark.Sealed, error) {
	var hash string
	var body []byte
	err := row.Scan(&hash, &body)
	if err != nil {
		return nil, err
	}
	if body, err = decompress(body); err != nil {
		return nil, err
	}
	recording, err := benchmark.OpenRecording(body)
	if err != nil {
		return nil, err
	}
	if recording.Hash != hash || recording.ID != id {
		return nil, errors.New("the stored bytes do not match their hash")
	}
	return recording, nil
}
