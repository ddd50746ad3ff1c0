package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/benchcol/benchcol/internal/base/prose"
)

// MaxMatches is how many of a search's newest matches are counted, listed and grouped.
const MaxMatches = 10_000

// Search chooses recordings. The zero value takes all.
type Search struct {
	// Words must all be in a turn. If no turn has them all, they must be in its conversation.
	Words [][]prose.Sought
	// Facets must all be a turn's.
	Facets []Facet
	Among  *Among
	// GroupBy is ByLikeness, ByPath or empty.
	GroupBy     FacetKind
	Skip, Limit int

	// seqTest is Among in SQL, to follow a seq.
	seqTest string
}

// Among keeps a search to some recordings, or to the others.
type Among struct {
	IDs []string
	Not bool
}

// anySeq is the seqTest that every recording passes.
const anySeq = `> 0`

func (s *Store) seqTestOf(ctx context.Context, among *Among) (string, error) {
	if among == nil {
		return anySeq, nil
	}
	seqs := []int64{0} // SQL has no empty list
	for some := range slices.Chunk(among.IDs, rowsPerStatement) {
		more, err := selectColumn[int64](ctx, s.db, `SELECT seq FROM recordings WHERE id IN `+placeholders(1, len(some)), asArguments(some)...)
		if err != nil {
			return "", err
		}
		seqs = append(seqs, more...)
	}
	if among.Not {
		return `NOT IN ` + listOf(seqs), nil
	}
	return `IN ` + listOf(seqs), nil
}

// Found is a page of recordings, newest first, or of groups, largest first.
type Found struct {
	Hits []Hit
	// Total counts the hits of all pages. Capped says that older matches are left out.
	Total  int
	Capped bool
	// Spread says that the words are in different turns of the hits' conversations.
	Spread bool
}

// Hit is a recording, or the newest of a group.
type Hit struct {
	ID, Conversation string
	Group            CountedFacet
}

// clause is met by a row with any of its terms.
type clause []prose.Sought

// matchSyntax is an engine's way to write clauses. No term holds a character that needs escaping.
type matchSyntax struct{ quote, prefix, or, and string }

func (m matchSyntax) spell(clauses []clause) string {
	all := make([]string, len(clauses))
	for i, terms := range clauses {
		either := make([]string, len(terms))
		for j, sought := range terms {
			if either[j] = m.quote + sought.Term + m.quote; sought.IsPrefix {
				either[j] += m.prefix
			}
		}
		all[i] = "(" + strings.Join(either, m.or) + ")"
	}
	return strings.Join(all, m.and)
}

func allOf(terms []prose.Sought, facets ...Facet) (clauses []clause) {
	for _, sought := range terms {
		clauses = append(clauses, clause{sought})
	}
	for _, facet := range facets {
		clauses = append(clauses, clause{{Term: facet.Term()}})
	}
	return clauses
}

// Search finds recordings without reading any.
func (s *Store) Search(ctx context.Context, search Search) (found Found, err error) {
	if search.seqTest, err = s.seqTestOf(ctx, search.Among); err == nil {
		found, err = s.find(ctx, search, allOf(slices.Concat(search.Words...), search.Facets...))
	}
	if err == nil && found.Total == 0 && len(search.Words) > 1 {
		found, err = s.findSpread(ctx, search)
	}
	if err != nil {
		return Found{}, fmt.Errorf("search recordings: %w", err)
	}
	return found, nil
}

// matches lists the seq of the newest recordings that meet clauses, and one more if
// there are more than MaxMatches. Asked for fewer, PostgreSQL would expect to come
// upon a rare term soon enough without its index.
func (s *Store) matches(ctx context.Context, clauses []clause, seqTest string) ([]int64, error) {
	if len(clauses) == 0 {
		return s.newest(ctx, seqTest, 0, MaxMatches+1)
	}
	// With "+ 0", the terms lead to the rows, and not each row to its terms.
	return s.selectMatching(ctx, `SELECT rowid FROM search_terms WHERE %s AND rowid + 0 `+seqTest+` ORDER BY 1 DESC LIMIT $2`, clauses)
}

func (s *Store) newest(ctx context.Context, seqTest string, skip, limit int) ([]int64, error) {
	return selectColumn[int64](ctx, s.db, `SELECT seq FROM search_turns WHERE seq `+seqTest+` ORDER BY seq DESC LIMIT $1 OFFSET $2`, limit, skip)
}

// selectMatching puts the condition that clauses are met into a query's format. $2 is one more than MaxMatches.
func (s *Store) selectMatching(ctx context.Context, format string, clauses []clause) (_ []int64, err error) {
	completed := make([]clause, len(clauses))
	for i, terms := range clauses {
		if completed[i], err = s.engine.complete(ctx, terms); err != nil {
			return nil, err
		}
	}
	condition, args := s.engine.match(completed)
	return selectColumn[int64](ctx, s.db, fmt.Sprintf(format, condition), append(args, MaxMatches+1)...)
}

func (s *Store) find(ctx context.Context, search Search, clauses []clause) (found Found, _ error) {
	if len(clauses) == 0 && search.Among == nil && search.GroupBy == "" {
		return s.findAll(ctx, search)
	}
	matches, err := s.matches(ctx, clauses, search.seqTest)
	if err != nil || len(matches) == 0 {
		return found, err
	}
	found.Total, found.Capped = min(len(matches), MaxMatches), len(matches) > MaxMatches
	if matches = matches[:found.Total]; search.GroupBy != "" {
		found.Hits, found.Total, err = s.groups(ctx, search, matches)
	} else {
		found.Hits, err = s.hitsOf(ctx, matches[min(search.Skip, found.Total):min(search.Skip+search.Limit, found.Total)])
	}
	return found, err
}

func (s *Store) findAll(ctx context.Context, search Search) (found Found, err error) {
	if found.Total, err = s.CountRecordings(ctx); err != nil {
		return found, err
	}
	newest, err := s.newest(ctx, anySeq, search.Skip, search.Limit)
	if err == nil {
		found.Hits, err = s.hitsOf(ctx, newest)
	}
	return found, err
}

// hitsOf puts the newest first.
func (s *Store) hitsOf(ctx context.Context, seqs []int64) (hits []Hit, err error) {
	if len(seqs) == 0 {
		return nil, nil
	}
	err = s.eachRow(ctx, func(row *sql.Rows) error {
		var hit Hit
		err := row.Scan(&hit.ID, &hit.Conversation)
		hits = append(hits, hit)
		return err
	}, `SELECT id, conversation FROM recordings WHERE seq IN `+listOf(seqs)+` ORDER BY seq DESC`)
	return hits, err
}

// listOf spells numbers out, since there may be too many for parameters.
func listOf(seqs []int64) string {
	list := []byte{'('}
	for _, seq := range seqs {
		list = append(strconv.AppendInt(list, seq, 10), ',')
	}
	return string(list[:len(list)-1]) + ")"
}

func (s *Store) groups(ctx context.Context, search Search, matches []int64) (hits []Hit, total int, err error) {
	if search.GroupBy != ByLikeness && search.GroupBy != ByPath {
		return nil, 0, fmt.Errorf("recordings cannot be grouped by %q", search.GroupBy)
	}
	err = s.eachRow(ctx, func(row *sql.Rows) error {
		hit := Hit{Group: CountedFacet{Facet: Facet{Kind: search.GroupBy}}}
		err := row.Scan(&hit.ID, &hit.Conversation, &hit.Group.Name, &hit.Group.Turns, &total)
		hits = append(hits, hit)
		return err
	}, fmt.Sprintf(`SELECT id, conversation, name, members, total FROM (
			SELECT %[1]s AS term, MAX(seq) AS seq, COUNT(*) AS members, COUNT(*) OVER () AS total FROM search_turns WHERE seq IN %[2]s
			GROUP BY %[1]s ORDER BY 3 DESC, 2 DESC LIMIT %[3]d OFFSET %[4]d
		) grouped JOIN recordings USING (seq) JOIN search_facets USING (term) ORDER BY members DESC, seq DESC`,
		search.GroupBy, listOf(matches), search.Limit, search.Skip))
	if err == nil && len(hits) == 0 && search.Skip > 0 { // no row gave the total
		_, total, err = s.groups(ctx, Search{GroupBy: search.GroupBy, Limit: 1}, matches)
	}
	return hits, total, err
}
