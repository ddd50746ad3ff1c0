package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// FacetKind is a way to sort recordings apart.
type FacetKind string

// The kinds of facet.
const (
	ByTool        FacetKind = "tool"
	ByWorkflow    FacetKind = "workflow"
	ByVersion     FacetKind = "version"
	ByEnvironment FacetKind = "environment"
	// ByPath is the tools of a turn, in the order of their first calls.
	ByPath FacetKind = "path"
	// ByLikeness is what `pin --dedupe` keeps one of.
	ByLikeness FacetKind = "likeness"
	// ByState has only the facet Incomplete.
	ByState FacetKind = "state"
	// ByConversation is not counted.
	ByConversation FacetKind = "conversation"
)

// Facet is something that recordings share. A path and a likeness are named by a digest.
type Facet struct {
	Kind FacetKind
	Name string
}

// Incomplete is the facet of a recording that has a gap.
var Incomplete = Facet{ByState, "incomplete"}

// Term is the facet's key in the index, which no word has.
func (f Facet) Term() string { return "§" + shortDigest(string(f.Kind)+" "+f.Name) }

func shortDigest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

// PathOf lists the tools that ByPath stands for.
func PathOf(recording *benchmark.Sealed) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(recording.ToolsCalled(), func(tool string) bool {
		defer func() { seen[tool] = true }()
		return seen[tool]
	})
}

// facetsOf lists those that are counted, the likeness and the path first. Each
// recording has a workflow, be it empty.
func facetsOf(recording *benchmark.Sealed) []Facet {
	labels, tools, likeness := recording.Labels, PathOf(recording), recording.Likeness(recording.Labels.Workflow)
	facets := []Facet{
		{ByLikeness, hex.EncodeToString(likeness[:8])}, {ByPath, shortDigest(fmt.Sprintf("%q", tools))},
		{ByWorkflow, labels.Workflow}, {ByVersion, labels.Version}, {ByEnvironment, labels.Environment},
	}
	for _, tool := range tools {
		facets = append(facets, Facet{ByTool, tool})
	}
	if len(recording.Gaps()) > 0 {
		facets = append(facets, Incomplete)
	}
	return facets
}

// CountedFacet is a facet with the number of its recordings.
type CountedFacet struct {
	Facet
	Turns int
	// Example is the id of one of them.
	Example string
}

// Facets lists up to limit of one kind, the commonest first.
func (s *Store) Facets(ctx context.Context, kind FacetKind, limit int) (facets []CountedFacet, err error) {
	err = s.eachRow(ctx, func(row *sql.Rows) error {
		facet := CountedFacet{Facet: Facet{Kind: kind}}
		err := row.Scan(&facet.Name, &facet.Turns, &facet.Example)
		facets = append(facets, facet)
		return err
	}, `SELECT name, turns, (SELECT recording FROM search_turns WHERE seq = example) FROM search_facets
		WHERE kind = $1 ORDER BY turns DESC, term LIMIT $2`, kind, limit)
	return facets, err
}

// HasFacet reports whether any recording has a counted facet.
func (s *Store) HasFacet(ctx context.Context, facet Facet) (bool, error) {
	rows, err := selectColumn[int](ctx, s.db, `SELECT 1 FROM search_facets WHERE term = $1`, facet.Term())
	return len(rows) > 0, err
}

// FacetTerms gives the terms of the facets of these recordings, by id. It leaves out
// one that is not stored.
func (s *Store) FacetTerms(ctx context.Context, ids []string) (map[string][]string, error) {
	terms := make(map[string][]string, len(ids))
	for some := range slices.Chunk(ids, rowsPerStatement) {
		err := s.eachRow(ctx, func(row *sql.Rows) error {
			var id, facets string
			err := row.Scan(&id, &facets)
			terms[id] = strings.Fields(facets)
			return err
		}, `SELECT id, facets FROM recordings JOIN search_turns USING (seq) WHERE id IN `+placeholders(1, len(some)), asArguments(some)...)
		if err != nil {
			return nil, err
		}
	}
	return terms, nil
}

func asArguments[T any](values []T) []any {
	args := make([]any, len(values))
	for i, value := range values {
		args[i] = value
	}
	return args
}
