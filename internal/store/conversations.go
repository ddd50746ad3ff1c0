package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"github.com/benchcol/benchcol/internal/base/prose"
)

// maxSpread is how many turns with the rarest word have their conversations searched for the others.
const maxSpread = 200

// findSpread narrows the conversations with the rarest word down by each other word,
// and finds their turns that have the rarest.
func (s *Store) findSpread(ctx context.Context, search Search) (Found, error) {
	rarest, err := s.rarestOf(ctx, search.Words)
	if err != nil {
		return Found{}, err
	}
	matches, err := s.matches(ctx, allOf(rarest, search.Facets...), search.seqTest)
	if err != nil {
		return Found{}, err
	}
	capped := len(matches) > maxSpread
	within, err := s.inConversationsOf(ctx, matches[:min(len(matches), maxSpread)])
	for _, word := range search.Words {
		if err != nil || len(within) == 0 || slices.Equal(word, rarest) {
			continue
		}
		if matches, err = s.matches(ctx, append(allOf(word), within), anySeq); err == nil {
			within, err = s.inConversationsOf(ctx, matches)
		}
	}
	if err != nil || len(within) == 0 {
		return Found{}, err
	}
	found, err := s.find(ctx, search, append(allOf(rarest, search.Facets...), within))
	found.Spread, found.Capped = true, found.Capped || capped
	return found, err
}

func (s *Store) rarestOf(ctx context.Context, words [][]prose.Sought) (rarest []prose.Sought, _ error) {
	var fewest int64
	for _, word := range words {
		count, err := s.selectMatching(ctx, `SELECT COUNT(*) FROM (SELECT 1 FROM search_terms WHERE %s LIMIT $2) matches`, allOf(word))
		if err != nil {
			return nil, err
		}
		if rarest == nil || count[0] < fewest {
			rarest, fewest = word, count[0]
		}
	}
	return rarest, nil
}

func (s *Store) inConversationsOf(ctx context.Context, seqs []int64) (either clause, _ error) {
	hits, err := s.hitsOf(ctx, seqs)
	seen := map[string]bool{}
	for _, hit := range hits {
		if !seen[hit.Conversation] {
			seen[hit.Conversation], either = true, append(either, prose.Sought{Term: Facet{ByConversation, hit.Conversation}.Term()})
		}
	}
	return either, err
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
