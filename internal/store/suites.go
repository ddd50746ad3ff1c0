package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/suite"
)

// ErrSuiteExists means that another definition has the name.
var ErrSuiteExists = errors.New("a different suite has this name")

// AddSuite stores a definition. To add the same one again changes nothing.
func (s *Store) AddSuite(ctx context.Context, definition suite.Definition) error {
	return s.putSuite(ctx, definition, `WHERE suites.definition = excluded.definition`)
}

// ReplaceSuite stores a definition over any of its name, and keeps the results.
// Another corpus or recipe makes a new revision, which has no gate yet.
func (s *Store) ReplaceSuite(ctx context.Context, definition suite.Definition) error {
	return s.putSuite(ctx, definition, "")
}

func (s *Store) putSuite(ctx context.Context, definition suite.Definition, condition string) error {
	definition.FormatVersion = suite.FormatVersion
	encoded, err := json.Marshal(definition)
	if err != nil {
		return fmt.Errorf("suite %s: %w", definition.Name, err)
	}
	return s.write(ctx, func(tx *sql.Tx) error {
		old, err := readSuites(ctx, tx, definition.Name)
		if err != nil {
			return err
		}
		revision := 1
		if len(old) > 0 {
			if revision = old[0].Revision; !old[0].TestsTheSame(definition) {
				revision++
			}
		}
		insert, err := tx.PrepareContext(ctx, `INSERT INTO suites (name, definition, revision) VALUES ($1, $2, $3)
			ON CONFLICT (name) DO UPDATE SET definition = excluded.definition, revision = excluded.revision `+condition)
		if err != nil {
			return err
		}
		defer insert.Close()
		written, err := inserted(ctx, insert, definition.Name, string(encoded), revision)
		if err == nil && !written {
			err = fmt.Errorf("suite %s: %w", definition.Name, ErrSuiteExists)
		}
		return err
	})
}

// Suites lists the suites by name, each with the last gate of its present revision.
func (s *Store) Suites(ctx context.Context) ([]suite.Listing, error) {
	return readSuites(ctx, s.db, "")
}

// Suite returns one suite, or ErrNotFound.
func (s *Store) Suite(ctx context.Context, name string) (suite.Listing, error) {
	listings, err := readSuites(ctx, s.db, name)
	switch {
	case err != nil:
		return suite.Listing{}, err
	case len(listings) == 0 || name == "":
		return suite.Listing{}, fmt.Errorf("suite %q: %w; `benchcol suite list` names them", name, ErrNotFound)
	}
	return listings[0], nil
}

func readSuites(ctx context.Context, db querier, name string) (listings []suite.Listing, err error) {
	err = eachRowIn(ctx, db, func(row *sql.Rows) error {
		var definition, lastGate []byte
		var listing suite.Listing
		if err := row.Scan(&definition, &listing.Revision, &lastGate); err != nil {
			return err
		}
		err := json.Unmarshal(definition, &listing.Definition)
		if err == nil && lastGate != nil {
			listing.LastGate = &suite.Header{Revision: listing.Revision}
			err = json.Unmarshal(lastGate, listing.LastGate)
		}
		listings = append(listings, listing)
		return errors.Join(checkSuiteFormat(listing.FormatVersion), err)
	}, `SELECT definition, revision,
			(SELECT header FROM suite_results WHERE suite = suites.name AND kind = $1 AND revision = suites.revision ORDER BY started_at DESC LIMIT 1)
		FROM suites WHERE $2 IN ('', name) ORDER BY name`, string(suite.KindGate), storableID(name))
	if err != nil {
		return nil, fmt.Errorf("read suites: %w", err)
	}
	return listings, nil
}

func checkSuiteFormat(version int) error {
	if version > suite.FormatVersion {
		return fmt.Errorf("the format is version %d, and this benchcol reads up to %d: upgrade benchcol", version, suite.FormatVersion)
	}
	return nil
}

// AddSuiteResult stores a gate, a comparison or a fork, less a fork's answers, and
// apart from it the diffs of its cases.
func (s *Store) AddSuiteResult(ctx context.Context, result suite.Result) error {
	if fork, ok := result.(*suite.Fork); ok {
		result = fork.WithoutAnswers()
	}
	head := result.Head()
	header, headerErr := json.Marshal(head, jsonvalue.Lenient)
	body, bodyErr := json.Marshal(result, json.Deterministic(true), jsonvalue.Lenient)
	if err := errors.Join(headerErr, bodyErr); err != nil {
		return err
	}
	return s.write(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `INSERT INTO suite_results (id, kind, suite, recording, started_at, revision, header, body)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT DO NOTHING`,
			head.ID, string(head.Kind), head.Suite, head.Recording, head.StartedAt.UnixNano(), max(head.Revision, 1), string(header), compress(body))
		if err != nil {
			return err
		}
		return addDiffs(ctx, tx, result)
	})
}

// ResultFilter selects the results that have every field which it sets.
type ResultFilter struct {
	Kind      suite.ResultKind
	Suite     string
	Recording string
}

// SuiteResults lists results, newest first.
func (s *Store) SuiteResults(ctx context.Context, filter ResultFilter) (headers []suite.Header, err error) {
	err = s.eachRow(ctx, func(row *sql.Rows) error {
		var encoded []byte
		var header suite.Header
		err := row.Scan(&encoded, &header.Revision)
		if err == nil {
			err = json.Unmarshal(encoded, &header)
		}
		headers = append(headers, header)
		return err
	}, `SELECT header, revision FROM suite_results WHERE $1 IN ('', kind) AND $2 IN ('', suite) AND $3 IN ('', recording)
		ORDER BY started_at DESC, id`, string(filter.Kind), filter.Suite, filter.Recording)
	if err != nil {
		return nil, fmt.Errorf("list results: %w", err)
	}
	return headers, nil
}

// SuiteResult returns a result without its diffs, or ErrNotFound.
func (s *Store) SuiteResult(ctx context.Context, id string) (suite.Result, error) {
	var kind suite.ResultKind
	var revision int
	var body []byte
	err := s.db.QueryRowContext(ctx, `SELECT kind, revision, body FROM suite_results WHERE id = $1`, storableID(id)).Scan(&kind, &revision, &body)
	if errors.Is(err, sql.ErrNoRows) {
		err = ErrNotFound
	}
	if err == nil {
		body, err = decompress(body)
	}
	result := suite.NewResult(kind)
	if result.Head().Revision = revision; err == nil {
		err = json.Unmarshal(body, result)
		err = errors.Join(checkSuiteFormat(result.Head().FormatVersion), err)
	}
	if err != nil {
		return nil, fmt.Errorf("result %s: %w", id, err)
	}
	return result, nil
}

// Unmatched is nil if a suite has a recording.
func (s *Store) Unmatched(ctx context.Context, definition suite.Definition) (*suite.NoMatch, error) {
	var stored []suite.Labelled
	err := s.eachRow(ctx, func(row *sql.Rows) error {
		var l suite.Labelled
		err := row.Scan(&l.Workflow, &l.Version, &l.Environment, &l.Recordings)
		stored = append(stored, l)
		return err
	}, `SELECT workflow, version, environment, COUNT(*) FROM recordings GROUP BY workflow, version, environment ORDER BY 4 DESC, 1, 2, 3`)
	if err != nil {
		return nil, fmt.Errorf("list the recordings' labels: %w", err)
	}
	return definition.Unmatched(stored), nil
}

// CompareGates reads two gates, without their diffs, and compares them.
func (s *Store) CompareGates(ctx context.Context, a, b string) (*suite.Comparison, error) {
	var gates []*suite.Gate
	for _, id := range []string{a, b} {
		result, err := s.SuiteResult(ctx, id)
		gate, isGate := result.(*suite.Gate)
		if errors.Is(err, ErrNotFound) || (err == nil && !isGate) {
			return nil, fmt.Errorf("gate %q: %w; `benchcol suite show NAME` lists a suite's gates", id, ErrNotFound)
		}
		if err != nil {
			return nil, err
		}
		gates = append(gates, gate)
	}
	successors, err := s.Tombstones(ctx)
	if err != nil {
		return nil, err
	}
	return suite.CompareGates(gates[0], gates[1], successors), nil
}
