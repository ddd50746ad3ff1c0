package store

import (
	"bytes"
	"database/sql"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/base/prose"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/testkit/storetest"
)

// turnOf seals the last turn of a conversation in which the user and the assistant speak in turn.
func turnOf(t *testing.T, conversation string, said []string, tools ...string) *benchmark.Sealed {
	t.Helper()
	messages := []benchmark.Message{{Role: benchmark.RoleSystem, Content: benchmark.Content{{Type: benchmark.PartText, Text: "confidential"}}}}
	for i, text := range said {
		role := []string{benchmark.RoleUser, benchmark.RoleAssistant}[i%2]
		messages = append(messages, benchmark.Message{Role: role, Content: benchmark.Content{{Type: benchmark.PartText, Text: text}}})
	}
	recording := benchmark.Recording{Labels: benchmark.Labels{Workflow: "support"}, Conversation: conversation, Turn: len(said) / 2}
	for _, tool := range tools {
		recording.Steps = append(recording.Steps, benchmark.Step{Kind: benchmark.StepTool, Tool: tool, Result: []byte(`"confidential"`)})
	}
	recording.Steps = append(recording.Steps, benchmark.Step{Kind: benchmark.StepModel, Response: &messages[len(said)]})
	var err error
	recording.Messages, err = benchmark.EncodeMessages(messages[:len(said)])
	require.NoError(t, err)
	sealed, err := benchmark.Seal(recording)
	require.NoError(t, err)
	return sealed
}

func addAll(t *testing.T, store *Store, recordings ...*benchmark.Sealed) {
	t.Helper()
	_, err := store.AddRecordings(t.Context(), recordings)
	require.NoError(t, err)
}

func idsFound(t *testing.T, store *Store, query string, facets ...Facet) (ids []string) {
	t.Helper()
	found, err := store.Search(t.Context(), Search{Words: prose.Seek(query), Facets: facets, Limit: 100})
	require.NoError(t, err, query)
	for _, hit := range found.Hits {
		ids = append(ids, hit.ID)
	}
	assert.Len(t, ids, found.Total, query)
	return ids
}

func TestAnyQueryIsPlainText(t *testing.T) {
	store := openTemp(t)
	texts := []string{
		"Please refund order B-2057, it is NOT 100% cotton.", "Plan B for A-2057 and B-20571 costs $1.25",
		"Write to ada.byron@example.org, not Zoë Łukasz at the Straße café", "ada@byron.org paid 12.5 or near it 👍",
		"我想取消订单B-2057号", "注文をキャンセルしたい", "Где мой ЗАКАЗ? 환불을 원해요 मेरा ऑर्डर", "It's \x00 " + strings.Repeat("long", 1000),
	}
	var ids []string
	for i, text := range texts {
		turn := turnOf(t, fmt.Sprint(i), []string{text, "Noted."})
		ids = append(ids, turn.ID)
		addAll(t, store, turn)
	}
	for query, want := range map[string][]int{
		"refund": {0}, "REF": {0}, "re": nil, "noted cotton": {0}, "cotton zebra": nil, "confidential": nil,
		"B-2057": {4, 0}, "b2057": {4, 0}, "Ｂ－２０５７": {4, 0}, "#2057": {4, 1, 0}, "205": nil, "1.25": {1}, "12.5": {3}, "100%": {0},
		"ada.byron@example.org": {2}, "example.org": {2}, "ada@byron.org": {3}, "byron": {3, 2},
		"zoe lukasz": {2}, "STRASSE cafe\u0301": {2}, "заказ": {6}, "환불": {6}, "ऑर्डर": {6}, "👍": {3},
		"取消": {4}, "订单 B-2057": {4}, "消": {4}, "消取": nil, "キャンセル": {5}, "ｷｬﾝｾﾙ": {5}, "注文": {5},
		`"refund`: {0}, "refund OR cafe": nil, "NOT cotton": {0}, "NEAR(paid it)": {3}, "cotton* & !(refund):*": {0}, `^cotton\`: {0},
		"terms:cotton": nil, "it’s": {7}, "'; DROP TABLE recordings; --": nil, "cotton\x00\xff": {0}, strings.Repeat("long", 1000): {7},
	} {
		var wanted []string
		for _, i := range want {
			wanted = append(wanted, ids[i])
		}
		assert.Equal(t, wanted, idsFound(t, store, query), "%q", query)
	}
}

func TestAWordFindsAllThatStartWithIt(t *testing.T) {
	store := openTemp(t)
	for i := range maxCompletions + 2 {
		addAll(t, store, turnOf(t, fmt.Sprint(i), []string{"lamp" + strings.Repeat("s", i), "lame lamz"}))
		assert.Len(t, idsFound(t, store, "lamp"), i+1)
	}
}

func TestATurnOfVeryManyWordsIsStored(t *testing.T) {
	store := openTemp(t)
	var text strings.Builder
	for i := range 2 * maxTerms {
		fmt.Fprintf(&text, "%040d ", i)
	}
	turn := turnOf(t, "a", []string{"first " + text.String(), "ok"}, "odd\x00"+strings.Repeat("name", 5000))
	addAll(t, store, turn)
	assert.Equal(t, []string{turn.ID}, idsFound(t, store, "first", Facet{ByTool, turn.Steps[0].Tool}))
}

func TestAConversationsWordsAreIndexedOnce(t *testing.T) {
	store := openTemp(t)
	said := []string{"My lamp broke", "Which order?", "B-7", "Refunded", "Thanks", "Goodbye"}
	first, second, third := turnOf(t, "a", said[:2]), turnOf(t, "a", said[:4], "refund"), turnOf(t, "a", said)
	alone := turnOf(t, "b", []string{"My vase broke", "Which order?", "C-9", "Sorry"})
	addAll(t, store, first, second)
	addAll(t, store, alone, third, first)

	assert.Equal(t, []string{first.ID}, idsFound(t, store, "lamp"))
	assert.Equal(t, []string{alone.ID}, idsFound(t, store, "vase"), "no earlier turn stands for its history")
	assert.Equal(t, []string{second.ID}, idsFound(t, store, "broke B-7"), "words may be in different turns")
	assert.Empty(t, idsFound(t, store, "vase B-7"), "but not in different conversations")
	assert.Equal(t, []string{third.ID, second.ID, first.ID}, idsFound(t, store, "", Facet{ByConversation, "a"}))
	assert.Equal(t, []string{second.ID}, idsFound(t, store, "", Facet{ByTool, "refund"}, Facet{ByWorkflow, "support"}))
	assert.Empty(t, idsFound(t, store, "lamp", Facet{ByTool, "refund"}))

	for id, want := range map[string][2]string{first.ID: {"", second.ID}, second.ID: {first.ID, third.ID}, alone.ID: {}, "none": {}} {
		previous, next, err := store.Neighbours(t.Context(), id)
		require.NoError(t, err)
		assert.Equal(t, want, [2]string{previous, next})
	}
}

func TestGroupsAndMatchesEndAtTheLimit(t *testing.T) {
	store := openTemp(t)
	turns := []*benchmark.Sealed{turnOf(t, "oldest", []string{"Hello", "Done"})}
	for i := range MaxMatches {
		turns = append(turns, turnOf(t, fmt.Sprint(i), []string{fmt.Sprint([]string{"Cancel ", "Stop ", "cancel! "}[i%3], i), "Done"}, "cancel", "cancel"))
	}
	addAll(t, store, turns...)
	search := func(search Search) Found {
		found, err := store.Search(t.Context(), search)
		require.NoError(t, err)
		return found
	}
	assert.Equal(t, Found{Hits: []Hit{{ID: turns[0].ID, Conversation: "oldest"}}, Total: MaxMatches + 1}, search(Search{Skip: MaxMatches, Limit: 5}))
	assert.Equal(t, Found{Hits: []Hit{{ID: turns[1].ID, Conversation: "0"}}, Total: MaxMatches, Capped: true}, search(Search{Words: prose.Seek("done"), Skip: MaxMatches - 1, Limit: 5}))

	similar := search(Search{GroupBy: ByLikeness, Limit: 1})
	assert.Equal(t, Found{Hits: []Hit{{turns[MaxMatches].ID, turns[MaxMatches].Conversation, CountedFacet{Facet: facetsOf(turns[1])[0], Turns: 6667}}}, Total: 2, Capped: true}, similar)
	assert.Equal(t, 6667, search(Search{Facets: []Facet{similar.Hits[0].Group.Facet}}).Total)
	assert.Equal(t, 1, search(Search{GroupBy: ByPath, Limit: 5}).Total)
	tools, err := store.Facets(t.Context(), ByTool, 10)
	require.NoError(t, err)
	assert.Equal(t, []CountedFacet{{Facet{ByTool, "cancel"}, MaxMatches, turns[rowsPerIndexing-1].ID}}, tools)
	assert.Equal(t, Found{Total: 2, Capped: true}, search(Search{GroupBy: ByLikeness, Skip: 50, Limit: 50}))
}

func TestNoErasedWordStaysInTheIndex(t *testing.T) {
	location := servers.NewStore(t)
	store := openAt(t, location)
	erased, kept := turnOf(t, "a", []string{"I am Zyxwvut", "Hello"}, "qjkxtool"), turnOf(t, "b", []string{"I am here", "Hello"}, "greet")
	merged, successor := turnOf(t, "b", []string{"I am Xylqz", "Hello"}, "greet"), turnOf(t, "a", []string{"I am nobody", "Hello"}, "greet")
	addAll(t, store, erased, kept, merged)
	assertFileHolds := func(want bool) {
		if engineUnderTest != storetest.SQLite {
			return
		}
		file, err := os.ReadFile(location)
		require.NoError(t, err)
		log, _ := os.ReadFile(location + "-wal") // there may be none
		for _, word := range []string{"yxwvut", "ylqz", "qjkxtool"} {
			assert.Equal(t, want, bytes.Contains(slices.Concat(file, log), []byte(word)), word)
		}
	}
	assertFileHolds(true)

	// The second erasure meets an index that the first has merged.
	for id, heir := range map[string]*benchmark.Sealed{erased.ID: successor, merged.ID: kept} {
		_, err := store.Replace(t.Context(), map[string]*benchmark.Sealed{id: heir})
		require.NoError(t, err)
	}
	addAll(t, store, erased)
	assertFileHolds(false)
	assert.Empty(t, idsFound(t, store, "zyxwvut"))
	assert.Empty(t, idsFound(t, store, "xylqz"))
	assert.Equal(t, []string{successor.ID}, idsFound(t, store, "nobody"))
	assert.Equal(t, []string{kept.ID, successor.ID}, idsFound(t, store, "hello"))
	tools, err := store.Facets(t.Context(), ByTool, 10)
	require.NoError(t, err)
	assert.Equal(t, []CountedFacet{{Facet{ByTool, "greet"}, 2, tools[0].Example}}, tools)
	assert.Contains(t, []string{kept.ID, successor.ID}, tools[0].Example)
	count, err := store.CountRecordings(t.Context())
	require.NoError(t, err)
	assert.Equal(t, 2, count)
}

// atSchemaVersion makes a store as an earlier release did, and lets fill write to it.
func atSchemaVersion(t *testing.T, version int, fill func(*sql.Tx)) (location string) {
	t.Helper()
	location, ctx := servers.NewStore(t), t.Context()
	old, err := connect(ctx, location)
	require.NoError(t, err)
	steps, err := fs.Glob(migrations, "migrations/*.sql")
	require.NoError(t, err)
	require.NoError(t, old.write(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `CREATE TABLE schema_migrations (version BIGINT PRIMARY KEY)`)
		require.NoError(t, err)
		for i := range version {
			require.NoError(t, old.applyMigration(ctx, tx, steps[i], i+1))
		}
		fill(tx)
		return nil
	}))
	require.NoError(t, old.Close())
	return location
}

func TestRecordingsOfSchemaVersion5AreFoundAndSoAreTheirCopies(t *testing.T) {
	turn := turnOf(t, "a", []string{"My lamp broke", "Sorry"}, "refund")
	migrated := openAt(t, atSchemaVersion(t, 5, func(tx *sql.Tx) {
		for id, body := range map[string][]byte{turn.ID: compress(turn.Bytes), "damaged": []byte("damaged")} {
			_, err := tx.Exec(`INSERT INTO recordings (id, hash, workflow, version, environment, conversation, turn, tool_calls, body)
				VALUES ($1, $2, 'support', '', '', 'a', 1, 1, $3)`, id, turn.Hash, body)
			require.NoError(t, err)
		}
	}))
	file, back := openAt(t, filepath.Join(t.TempDir(), "bench.db")), openTemp(t)
	for _, step := range [][2]*Store{{migrated, file}, {file, back}} {
		_, err := Copy(t.Context(), step[0], step[1])
		require.NoError(t, err)
	}
	for _, store := range []*Store{migrated, file, back} {
		assert.Equal(t, []string{turn.ID}, idsFound(t, store, "lamp", Facet{ByTool, "refund"}))
		assert.ElementsMatch(t, []string{turn.ID, "damaged"}, idsFound(t, store, "", Facet{ByWorkflow, "support"}))
	}
}

func TestASearchKeepsAmongSomeRecordingsOrTheOthers(t *testing.T) {
	store := openTemp(t)
	said := []string{"My lamp broke", "Which order?", "B-7", "Refunded the lamp"}
	first, second, other := turnOf(t, "a", said[:2]), turnOf(t, "a", said), turnOf(t, "b", []string{"Hello", "Hi"})
	addAll(t, store, first, second, other)
	for _, test := range []struct {
		query string
		among Among
		want  []string
	}{
		{"", Among{}, nil},
		{"", Among{Not: true}, []string{other.ID, second.ID, first.ID}},
		{"", Among{IDs: []string{first.ID, "unknown", other.ID}}, []string{other.ID, first.ID}},
		{"lamp", Among{IDs: []string{first.ID, other.ID}}, []string{first.ID}},
		{"lamp", Among{IDs: []string{first.ID}, Not: true}, []string{second.ID}},
		{"broke B-7", Among{IDs: []string{first.ID}}, []string{first.ID}},
		{"broke B-7", Among{IDs: []string{other.ID}}, nil},
	} {
		found, err := store.Search(t.Context(), Search{Words: prose.Seek(test.query), Among: &test.among, Limit: 10})
		require.NoError(t, err)
		var ids []string
		for _, hit := range found.Hits {
			ids = append(ids, hit.ID)
		}
		assert.Equal(t, test.want, ids, "%+v", test)
	}
}

// A replica of an earlier release goes on writing while the others are replaced.
func TestTheIndexFollowsAReleaseThatHasNone(t *testing.T) {
	store, ctx := openTemp(t), t.Context()
	erased, successor := turnOf(t, "a", []string{"I am Zyxwvut", "Hello"}), turnOf(t, "a", []string{"I am nobody", "Hello"})
	addAll(t, store, erased)
	require.NoError(t, store.write(ctx, func(tx *sql.Tx) error {
		return execAll(ctx, tx, []statement{
			{`INSERT INTO recordings (id, hash, workflow, version, environment, conversation, turn, tool_calls, body)
				VALUES ($1, $2, 'support', '', '', 'a', 1, 0, $3)`, []any{successor.ID, successor.Hash, compress(successor.Bytes)}},
			{`DELETE FROM recordings WHERE id = $1`, []any{erased.ID}},
			{`INSERT INTO tombstones (id, successor, erased_at) VALUES ($1, $2, 1)`, []any{erased.ID, successor.ID}},
		})
	}))
	_, err := store.CountRecordings(ctx)
	require.NoError(t, err)
	assert.Equal(t, []string{successor.ID}, idsFound(t, store, "nobody"))
	_, err = store.Facets(ctx, ByLikeness, 10)
	require.NoError(t, err)

	_, err = store.Replace(ctx, nil)
	require.NoError(t, err)
	assert.Empty(t, idsFound(t, store, "zyxwvut"))
	count, err := store.CountRecordings(ctx)
	require.NoError(t, err)
	assert.Equal(t, 1, count)
}

func TestAnIDThatIsNoTextIsNotFound(t *testing.T) {
	store := openTemp(t)
	for _, id := range []string{"\x00", "\xff"} {
		_, err := store.Recording(t.Context(), id)
		require.ErrorIs(t, err, ErrNotFound)
		_, err = store.Version(t.Context(), id)
		require.ErrorIs(t, err, ErrNotFound)
	}
}
