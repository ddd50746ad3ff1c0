package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/base/prose"
)

const (
	// MaxMatches is how many of a search's newest matches are counted, listed and grouped.
	MaxMatches = 10_000
	// maxSpread is how many turns with the rarest word have their conversations searched for the others.
	maxSpread = 200
)

// Search chooses recordings. The zero value takes all.
type Search struct {
	// Words must all be in a turn. If no turn has them all, they must be in its conversation.
	Words [][]prose.Sought
	// Facets must all be a turn's.
	Facets []Facet
	// GroupBy is ByLikeness, ByPath or empty.
	GroupBy     FacetKind
	Skip, Limit int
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
func (s *Store) Search(ctx context.Context, search Search) (Found, error) {
	found, err := s.find(ctx, search, allOf(slices.Concat(search.Words...), search.Facets...))
	if err == nil && found.Total == 0 && len(search.Words) > 1 {
		found, err = s.findSpread(ctx, search)
	}
	if err != nil {
		return Found{}, fmt.Errorf("search recordings: %w", err)
	}
	return found, nil
}

// matching selects the seq of up to limit recordings that meet clauses.
func (s *Store) matching(clauses []clause, order string, limit, skip int) (query string, args []any) {
	query = `SELECT seq FROM search_turns`
	if len(clauses) > 0 {
		query, args = s.engine.match(clauses)
		query = `SELECT rowid AS seq FROM search_terms WHERE ` + query
	}
	return fmt.Sprintf(`(%s %s LIMIT %d OFFSET %d) matches`, query, order, limit, skip), args
}

const newestFirst = `ORDER BY 1 DESC`

func (s *Store) countMatches(ctx context.Context, clauses []clause, limit int) (count int, err error) {
	if len(clauses) == 0 {
		return s.CountRecordings(ctx)
	}
	matches, args := s.matching(clauses, "", limit, 0)
	err = s.db.QueryRowContext(ctx, `SELECT COUNT(*) FROM `+matches, args...).Scan(&count)
	return count, err
}

func (s *Store) find(ctx context.Context, search Search, clauses []clause) (found Found, err error) {
	if found.Total, err = s.countMatches(ctx, clauses, MaxMatches+1); err != nil || found.Total == 0 {
		return found, err
	}
	if found.Total > MaxMatches && (len(clauses) > 0 || search.GroupBy != "") {
		found.Total, found.Capped = MaxMatches, true
	}
	if search.GroupBy != "" {
		found.Hits, found.Total, err = s.groups(ctx, search, clauses)
		return found, err
	}
	found.Hits, err = s.newest(ctx, clauses, max(0, min(search.Limit, found.Total-search.Skip)), search.Skip)
	return found, err
}

func (s *Store) newest(ctx context.Context, clauses []clause, limit, skip int) (hits []Hit, err error) {
	matches, args := s.matching(clauses, newestFirst, limit, skip)
	err = s.eachRow(ctx, func(row *sql.Rows) error {
		var hit Hit
		err := row.Scan(&hit.ID, &hit.Conversation)
		hits = append(hits, hit)
		return err
	}, `SELECT id, conversation FROM `+matches+` JOIN recordings USING (seq) ORDER BY seq DESC`, args...)
	return hits, err
}

// Newest returns the id of the newest recording with a facet, or ErrNotFound.
func (s *Store) Newest(ctx context.Context, facet Facet) (string, error) {
	hits, err := s.newest(ctx, allOf(nil, facet), 1, 0)
	if err != nil || len(hits) == 0 {
		return "", cmp.Or(err, ErrNotFound)
	}
	return hits[0].ID, nil
}

func (s *Store) groups(ctx context.Context, search Search, clauses []clause) (hits []Hit, total int, err error) {
	if search.GroupBy != ByLikeness && search.GroupBy != ByPath {
		return nil, 0, fmt.Errorf("recordings cannot be grouped by %q", search.GroupBy)
	}
	matches, args := s.matching(clauses, newestFirst, MaxMatches, 0)
	err = s.eachRow(ctx, func(row *sql.Rows) error {
		hit := Hit{Group: CountedFacet{Facet: Facet{Kind: search.GroupBy}}}
		err := row.Scan(&hit.ID, &hit.Conversation, &hit.Group.Name, &hit.Group.Turns, &total)
		hits = append(hits, hit)
		return err
	}, fmt.Sprintf(`SELECT id, conversation, name, members, total FROM (
			SELECT %[1]s AS term, MAX(seq) AS seq, COUNT(*) AS members, COUNT(*) OVER () AS total FROM %[2]s JOIN search_turns USING (seq)
			GROUP BY %[1]s ORDER BY 3 DESC, 2 DESC LIMIT %[3]d OFFSET %[4]d
		) grouped JOIN recordings USING (seq) JOIN search_facets USING (term) ORDER BY members DESC, seq DESC`,
		search.GroupBy, matches, search.Limit, search.Skip), args...)
	return hits, total, err
}

// findSpread narrows the conversations with the rarest word down by each other word,
// and finds their turns that have that word.
func (s *Store) findSpread(ctx context.Context, search Search) (Found, error) {
	var rarest []prose.Sought
	fewest := MaxMatches + 1
	for _, word := range search.Words {
		count, err := s.countMatches(ctx, allOf(word), MaxMatches)
		if err != nil || count == 0 {
			return Found{}, err
		}
		if count < fewest {
			rarest, fewest = word, count
		}
	}
	hits, err := s.newest(ctx, allOf(rarest), maxSpread, 0)
	for _, word := range search.Words {
		if err == nil && len(hits) > 0 && !slices.Equal(word, rarest) {
			hits, err = s.newest(ctx, append(allOf(word), inConversationsOf(hits)), MaxMatches, 0)
		}
	}
	if err != nil || len(hits) == 0 {
		return Found{}, err
	}
	found, err := s.find(ctx, search, append(allOf(rarest, search.Facets...), inConversationsOf(hits)))
	found.Spread, found.Capped = found.Total > 0, found.Capped || fewest > maxSpread
	return found, err
}

func inConversationsOf(hits []Hit) (either clause) {
	seen := map[string]bool{}
	for _, hit := range hits {
		if !seen[hit.Conversation] {
			seen[hit.Conversation], either = true, append(either, prose.Sought{Term: Facet{ByConversation, hit.Conversation}.Term()})
		}
	}
	return either
}

// Neighbours returns the ids of the stored turns before and after a recording in
// its conversation. Each is empty if there is none.
func (s *Store) Neighbours(ctx context.Context, id string) (previous, next string, err error) {
	const nearest = `COALESCE((SELECT other.id FROM recordings other WHERE ` + sameConversation + ` AND other.turn %s r.turn ORDER BY other.turn %s, other.seq LIMIT 1), '')`
	err = s.db.QueryRowContext(ctx, `SELECT `+fmt.Sprintf(nearest, "<", "DESC")+`, `+fmt.Sprintf(nearest, ">", "ASC")+` FROM recordings r WHERE id = $1`, id).Scan(&previous, &next)
	if errors.Is(err, sql.ErrNoRows) {
		err = nil
	}
	return previous, next, err
}
