package store

import (
	"context"
	"database/sql"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/base/prose"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

const (
	indexTablePrefix = "search_"
	// rowsPerStatement is small, since SQLite's driver binds each parameter by a search through all.
	rowsPerStatement = 50
	rowsPerIndexing  = 2000
	// maxTerms of a turn stay below the megabyte that PostgreSQL allows them.
	maxTerms = 20_000
)

// indexNew indexes every recording after the last that is indexed. Those in hand
// need not be read back.
func (s *Store) indexNew(ctx context.Context, tx *sql.Tx, inHand []*benchmark.Sealed) error {
	byID := make(map[string]*benchmark.Sealed, len(inHand))
	for _, recording := range inHand {
		byID[recording.ID] = recording
	}
	first, err := lastIndexed(ctx, tx)
	last := first
	for count := rowsPerIndexing; err == nil && count == rowsPerIndexing; {
		if count, err = s.index(ctx, tx, byID, `seq > $1`, last); err == nil {
			last, err = lastIndexed(ctx, tx)
		}
	}
	// The database would notice that the index has doubled, but only after a while.
	if err == nil && last > MaxMatches && bits.Len64(uint64(last)) > bits.Len64(uint64(first)) {
		err = s.engine.survey(ctx, tx)
	}
	return err
}

// catchUp indexes what an earlier release, still running, has recorded.
func (s *Store) catchUp(ctx context.Context) error {
	behind, err := selectColumn[int](ctx, s.db, `SELECT 1 WHERE (SELECT MAX(seq) FROM recordings) > (SELECT COALESCE(MAX(seq), 0) FROM search_turns)`)
	if err != nil || len(behind) == 0 {
		return err
	}
	return s.write(ctx, func(tx *sql.Tx) error { return s.indexNew(ctx, tx, nil) })
}

func lastIndexed(ctx context.Context, tx *sql.Tx) (seq int64, err error) {
	err = tx.QueryRowContext(ctx, `SELECT COALESCE(MAX(seq), 0) FROM search_turns`).Scan(&seq)
	return seq, err
}

// storedTurn is what a recording's row says of it.
type storedTurn struct {
	seq int64
	id  string
	benchmark.Recording
	// follows is set if the turn before it is stored too.
	follows bool
}

// sameConversation is true of the rows r and other. One conversation may be recorded under several labels.
const sameConversation = `other.conversation = r.conversation AND other.workflow = r.workflow AND other.version = r.version AND other.environment = r.environment`

// index adds the first rowsPerIndexing recordings that meet a condition, and returns their number.
func (s *Store) index(ctx context.Context, tx *sql.Tx, inHand map[string]*benchmark.Sealed, condition string, seq int64) (int, error) {
	var turns []storedTurn
	err := eachRowIn(ctx, tx, func(row *sql.Rows) error {
		var t storedTurn
		err := row.Scan(&t.seq, &t.id, &t.Labels.Workflow, &t.Labels.Version, &t.Labels.Environment, &t.Conversation, &t.follows)
		turns = append(turns, t)
		return err
	}, `SELECT seq, id, workflow, version, environment, conversation,
			(SELECT 1 FROM recordings other WHERE `+sameConversation+` AND other.turn = r.turn - 1 LIMIT 1) IS NOT NULL
		FROM recordings r WHERE `+condition+` ORDER BY seq LIMIT $2`, seq, rowsPerIndexing)
	if err != nil {
		return 0, err
	}
	entries := indexEntries{counts: map[Facet]int{}, examples: map[Facet]int64{}}
	for _, turn := range turns {
		recording := inHand[turn.id]
		if recording == nil {
			if recording, err = turn.read(ctx, tx); err != nil {
				return 0, err
			}
		}
		entries.add(turn, recording)
	}
	if err := s.insertEntries(ctx, tx, entries); err != nil {
		return 0, fmt.Errorf("index recordings: %w", err)
	}
	return len(turns), nil
}

// read gives a damaged recording as its labels alone, so that it keeps no store from opening.
func (t storedTurn) read(ctx context.Context, tx *sql.Tx) (*benchmark.Sealed, error) {
	var body []byte
	if err := tx.QueryRowContext(ctx, `SELECT body FROM recordings WHERE seq = $1`, t.seq).Scan(&body); err != nil {
		return nil, err
	}
	if plain, err := decompress(body); err == nil {
		if recording, err := benchmark.OpenRecording(plain); err == nil {
			return recording, nil
		}
	}
	return &benchmark.Sealed{Recording: &t.Recording, Bytes: body}, nil
}

// indexEntries are the rows that some recordings add.
type indexEntries struct {
	turns, terms [][]any
	counts       map[Facet]int
	examples     map[Facet]int64
}

func (e *indexEntries) add(turn storedTurn, recording *benchmark.Sealed) {
	var facets []string
	for _, facet := range facetsOf(recording) {
		facets = append(facets, facet.Term())
		e.counts[facet]++
		e.examples[facet] = turn.seq
	}
	// Each turn repeats those before it, whose words are indexed once.
	earlier, said := recording.Spoken()
	if !turn.follows {
		said = append(said, earlier...)
	}
	var text strings.Builder
	for _, message := range said {
		text.WriteString(message.Content.Text() + "\n")
	}
	terms := slices.Concat([]string{Facet{ByConversation, recording.Conversation}.Term()}, facets, prose.Terms(text.String()))
	e.turns = append(e.turns, []any{turn.seq, turn.id, facets[0], facets[1], strings.Join(facets, " ")})
	e.terms = append(e.terms, []any{turn.seq, strings.Join(terms[:min(len(terms), maxTerms)], " ")})
}

func (s *Store) insertEntries(ctx context.Context, tx *sql.Tx, entries indexEntries) error {
	var counts [][]any
	for facet, turns := range entries.counts {
		counts = append(counts, []any{facet.Term(), string(facet.Kind), append([]byte{}, facet.Name...), turns, entries.examples[facet]})
	}
	withTerms := func(first, _ int) string {
		return fmt.Sprintf("($%d, %s)", first, s.engine.termsValue(fmt.Sprint("$", first+1)))
	}
	return execAll(ctx, tx, slices.Concat(
		insertions(`INSERT INTO search_turns (seq, recording, likeness, path, facets) VALUES %s`, placeholders, entries.turns),
		insertions(`INSERT INTO search_facets (term, kind, name, turns, example) VALUES %s
			ON CONFLICT (term) DO UPDATE SET turns = search_facets.turns + excluded.turns`, placeholders, counts),
		insertions(`INSERT INTO search_terms (rowid, terms) VALUES %s`, withTerms, entries.terms)))
}

// insertions puts rows into a statement's format. tuple spells one, from the number of its first parameter.
func insertions(format string, tuple func(first, count int) string, rows [][]any) (statements []statement) {
	for some := range slices.Chunk(rows, rowsPerStatement) {
		tuples := make([]string, len(some))
		for i, row := range some {
			tuples[i] = tuple(1+i*len(row), len(row))
		}
		statements = append(statements, statement{fmt.Sprintf(format, strings.Join(tuples, ", ")), slices.Concat(some...)})
	}
	return statements
}

// reindexErased puts each erased recording's successor in its place, whichever release erased it.
func (s *Store) reindexErased(ctx context.Context, tx *sql.Tx) error {
	erased, err := selectColumn[int64](ctx, tx, `SELECT seq FROM search_turns WHERE recording IN (SELECT id FROM tombstones) ORDER BY seq`)
	for i := 0; err == nil && i < len(erased); i++ {
		if err = s.unindex(ctx, tx, erased[i]); err == nil {
			_, err = s.index(ctx, tx, nil, `seq = $1`, erased[i])
		}
	}
	return err
}

func (s *Store) unindex(ctx context.Context, tx *sql.Tx, seq int64) error {
	var facets string
	if err := tx.QueryRowContext(ctx, `SELECT facets FROM search_turns WHERE seq = $1`, seq).Scan(&facets); err != nil {
		return err
	}
	statements := []statement{{`DELETE FROM search_turns WHERE seq = $1`, []any{seq}}, {`DELETE FROM search_terms WHERE rowid = $1`, []any{seq}}}
	for term := range strings.FieldsSeq(facets) {
		// With "+ 0", PostgreSQL looks the term up and does not walk the rows.
		hasTerm, args := s.engine.match([]clause{{{Term: term}}})
		statements = append(statements,
			statement{`DELETE FROM search_facets WHERE term = $1 AND turns = 1`, []any{term}},
			statement{`UPDATE search_facets SET turns = turns - 1 WHERE term = $1`, []any{term}},
			statement{`UPDATE search_facets SET example = (SELECT MAX(rowid + 0) FROM search_terms WHERE ` + hasTerm + `)
				WHERE term = $2 AND example = $3`, append(args, term, seq)})
	}
	return execAll(ctx, tx, statements)
}
