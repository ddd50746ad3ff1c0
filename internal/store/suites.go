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
		insert, err := tx.PrepareContext(ctx, `INSERT INTO suites (name, definition) VALUES ($1, $2)
			ON CONFLICT (name) DO UPDATE SET definition = excluded.definition `+condition)
		if err != nil {
			return err
		}
		defer insert.Close()
		written, err := inserted(ctx, insert, definition.Name, string(encoded))
		if err == nil && !written {
			err = fmt.Errorf("suite %s: %w", definition.Name, ErrSuiteExists)
		}
		return err
	})
}

// Suites lists the suites by name, each with its last gate.
func (s *Store) Suites(ctx context.Context) ([]suite.Listing, error) {
	return s.suites(ctx, "")
}

// Suite returns one suite, or ErrNotFound.
func (s *Store) Suite(ctx context.Context, name string) (suite.Listing, error) {
	listings, err := s.suites(ctx, name)
	switch {
	case err != nil:
		return suite.Listing{}, err
	case len(listings) == 0 || name == "":
		return suite.Listing{}, fmt.Errorf("suite %q: %w; `benchcol suite list` names them", name, ErrNotFound)
	}
	return listings[0], nil
}

func (s *Store) suites(ctx context.Context, name string) (listings []suite.Listing, err error) {
	err = s.eachRow(ctx, func(row *sql.Rows) error {
		var definition, lastGate []byte
		var listing suite.Listing
		if err := row.Scan(&definition, &lastGate); err != nil {
			return err
		}
		err := json.Unmarshal(definition, &listing.Definition)
		if err == nil && lastGate != nil {
			err = json.Unmarshal(lastGate, &listing.LastGate)
		}
		listings = append(listings, listing)
		return errors.Join(checkSuiteFormat(listing.FormatVersion), err)
	}, `SELECT definition,
			(SELECT header FROM suite_results WHERE suite = suites.name AND kind = $1 ORDER BY started_at DESC LIMIT 1)
		FROM suites WHERE $2 IN ('', name) ORDER BY name`, string(suite.KindGate), name)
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

// AddSuiteResult stores a gate, a comparison or a fork, less a fork's answers.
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
		_, err := tx.ExecContext(ctx, `INSERT INTO suite_results (id, kind, suite, recording, started_at, header, body)
			VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING`,
			head.ID, string(head.Kind), head.Suite, head.Recording, head.StartedAt.UnixNano(), string(header), compress(body))
		return err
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
		if err := row.Scan(&encoded); err != nil {
			return err
		}
		headers = append(headers, suite.Header{})
		return json.Unmarshal(encoded, &headers[len(headers)-1])
	}, `SELECT header FROM suite_results WHERE $1 IN ('', kind) AND $2 IN ('', suite) AND $3 IN ('', recording)
		ORDER BY started_at DESC, id`, string(filter.Kind), filter.Suite, filter.Recording)
	if err != nil {
		return nil, fmt.Errorf("list results: %w", err)
	}
	return headers, nil
}

// SuiteResult returns a result, or ErrNotFound.
func (s *Store) SuiteResult(ctx context.Context, id string) (suite.Result, error) {
	var kind suite.ResultKind
	var body []byte
	err := s.db.QueryRowContext(ctx, `SELECT kind, body FROM suite_results WHERE id = $1`, id).Scan(&kind, &body)
	if errors.Is(err, sql.ErrNoRows) {
		err = ErrNotFound
	}
	if err == nil {
		body, err = decompress(body)
	}
	result := suite.NewResult(kind)
	if err == nil {
		err = json.Unmarshal(body, result)
		err = errors.Join(checkSuiteFormat(result.Head().FormatVersion), err)
	}
	if err != nil {
		return nil, fmt.Errorf("result %s: %w", id, err)
	}
	return result, nil
}
