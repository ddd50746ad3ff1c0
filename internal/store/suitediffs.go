package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/suite"
)

// diffRow names the diffs of one recording in one result.
type diffRow struct {
	result    string
	side      int
	recording string
}

func addDiffs(ctx context.Context, tx *sql.Tx, result suite.Result) error {
	// An erasure may have overtaken the replay.
	insert, err := tx.PrepareContext(ctx, `INSERT INTO suite_diffs (result, side, recording, stored_at, body)
		SELECT $1, $2, $3, $4, $5 WHERE NOT EXISTS (SELECT 1 FROM tombstones WHERE id = $3) ON CONFLICT DO NOTHING`)
	if err != nil {
		return err
	}
	defer insert.Close()
	now := time.Now().UnixNano()
	for side, cases := range result.Sides() {
		for _, c := range cases {
			if len(c.Diffs) == 0 {
				continue
			}
			body, err := json.Marshal(c.Diffs, jsonvalue.Lenient)
			if err == nil {
				_, err = insert.ExecContext(ctx, result.Head().ID, side, c.Recording, now, compress(body))
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func eachDiffRow(ctx context.Context, db querier, visit func(diffRow, []suite.Diff), condition string, args ...any) error {
	return eachRowIn(ctx, db, func(rows *sql.Rows) error {
		var row diffRow
		var body []byte
		var diffs []suite.Diff
		err := rows.Scan(&row.result, &row.side, &row.recording, &body)
		if err == nil {
			body, err = decompress(body)
		}
		if err == nil {
			err = json.Unmarshal(body, &diffs, jsonvalue.Lenient)
		}
		visit(row, diffs)
		return err
	}, `SELECT result, side, recording, body FROM suite_diffs `+condition, args...)
}

// AttachDiffs gives a result's cases the diffs that are still kept. It then holds case text.
func (s *Store) AttachDiffs(ctx context.Context, result suite.Result) error {
	kept := map[diffRow][]suite.Diff{}
	for side, cases := range result.Sides() {
		id := result.Head().ID
		if c, ok := result.(*suite.Comparison); ok && id == "" { // it is of two past gates
			id, side = []string{c.A.Gate, c.B.Gate}[side], 0
		}
		err := eachDiffRow(ctx, s.db, func(row diffRow, diffs []suite.Diff) { kept[row] = diffs }, `WHERE result = $1 AND side = $2`, id, side)
		if err != nil {
			return fmt.Errorf("the diffs of %s: %w", id, err)
		}
		for _, c := range cases {
			c.Diffs = kept[diffRow{id, side, c.Recording}]
		}
	}
	return nil
}

// DeleteDiffs deletes a recording's diffs from each result in which one of their
// texts is unwanted. The code's side of a diff may hold a value that no recording does.
// A cut excerpt may hold a part of one, so it stays only beside whole texts that give the same.
func (s *Store) DeleteDiffs(ctx context.Context, isUnwanted func(text string) bool) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		var rows []diffRow
		cut, cleared := map[[sha256.Size]byte][]diffRow{}, map[[sha256.Size]byte]bool{}
		err := eachDiffRow(ctx, tx, func(row diffRow, diffs []suite.Diff) {
			for _, d := range diffs {
				recorded, sent := d.Excerpts()
				switch excerpts := sha256.Sum256([]byte(recorded + "\n" + sent)); {
				case slices.ContainsFunc(d.Texts(), isUnwanted):
					rows = append(rows, row)
				case d.IsWhole():
					cleared[excerpts] = true
				case strings.Contains(recorded+sent, "…"):
					cut[excerpts] = append(cut[excerpts], row)
				}
			}
		}, "")
		for excerpts, holders := range cut {
			if !cleared[excerpts] {
				rows = append(rows, holders...)
			}
		}
		for i := 0; err == nil && i < len(rows); i++ {
			_, err = tx.ExecContext(ctx, `DELETE FROM suite_diffs WHERE result = $1 AND side = $2 AND recording = $3`, rows[i].result, rows[i].side, rows[i].recording)
		}
		return err
	})
}

// pruneDiffs counts the results that lose theirs.
func (s *Store) pruneDiffs(ctx context.Context, retention Retention) (results int, err error) {
	const old = ` FROM suite_diffs WHERE stored_at < $1`
	err = s.write(ctx, func(tx *sql.Tx) error {
		err := tx.QueryRowContext(ctx, `SELECT COUNT(DISTINCT result)`+old, retention.Before.UnixNano()).Scan(&results)
		if err == nil && !retention.DryRun {
			_, err = tx.ExecContext(ctx, `DELETE`+old, retention.Before.UnixNano())
		}
		return err
	})
	return results, err
}
