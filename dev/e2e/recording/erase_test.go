//go:build unix

package recording_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/api/auth"
	"github.com/benchcol/benchcol/internal/server/serveconfig"
	"github.com/benchcol/benchcol/internal/testkit/servertest"
	"github.com/benchcol/benchcol/internal/testkit/storetest"
)

const (
	address = "ida.lovell@mail.example"
	chats   = `{"messages":[{"role":"user","content":"My order, please. I use IDA.Lovell@mail.example."},` +
		`{"role":"assistant","tool_calls":[{"id":"c","function":{"name":"find_order","arguments":"{\"email\":\"ida.lovell\\u0040mail.example\"}"}}]},` +
		`{"role":"tool","tool_call_id":"c","content":"https://shop.example/?u=ida.lovell%40mail.example"},{"role":"assistant","content":"Here."}]}
{"messages":[{"role":"user","content":"Write to bo.lund@mail.example."},{"role":"assistant","content":"I will."}]}
`
)

type erasure struct {
	Successors map[string]string
	CaseRuns   int
}

func erase(p *projecttest.Project, args ...string) (e erasure) {
	p.Benchcol(0, append([]string{"recordings", "erase", "--json"}, args...)...).JSON(&e)
	return e
}

func TestEraseLeavesNoByteInTheStore(t *testing.T) {
	p := projecttest.New(t).WithRepeater(`{}`)
	p.Write("chats.jsonl", chats)
	ids := record(p, "--synthetic", "chats.jsonl").Recordings
	require.Equal(t, 2, replayAll(p).Passed)
	p.Benchcol(0, "resolve")
	require.True(t, strings.Contains(everythingKept(t, p), address))
	// The connection stays open, as a viewer's would, so the log outlives each command.
	bodies := column(t, openDatabase(t, p), `SELECT body FROM recordings WHERE id = '`+ids[0]+`'
		UNION ALL SELECT body FROM chunks WHERE id IN (SELECT chunk_id FROM facts WHERE case_id = '`+ids[0]+`')`)
	require.Greater(t, len(bodies), 1)

	assert.Equal(t, 1, erase(p, address).CaseRuns)
	files := filesOf(t, p)
	for _, body := range bodies {
		middle := body[len(body)/2:][:48]
		assert.False(t, strings.Contains(files, string(middle)), "compressed bytes remain in a free page or the log")
	}
	kept := everythingKept(t, p)
	assert.False(t, strings.Contains(kept, "lovell"))
	assert.True(t, strings.Contains(kept, "bo.lund@mail.example"))
	assert.Equal(t, ids[:1], run(p).Retired)
}

// checkErasure follows a value from its recording to its successor's case,
// wherever the project's environment keeps recordings.
func checkErasure(t *testing.T, p *projecttest.Project) {
	p.Write("chats.jsonl", chats)
	ids := record(p, "chats.jsonl").Recordings
	assert.Contains(t, p.Benchcol(0, "recordings", "list").Stdout, ids[1])
	assert.NotContains(t, strings.ToLower(p.Benchcol(0, "recordings", "show", ids[0]).Stdout), "lovell")
	p.Benchcol(0, "pin")

	successors := erase(p, address).Successors
	require.Len(t, successors, 1)
	successor := p.Benchcol(0, "recordings", "show", "--json", successors[ids[0]]).Stdout
	assert.Equal(t, 4, strings.Count(successor, "REDACTED"), "the message, the result, and the arguments in two steps")
	assert.Contains(t, successor, `"lossyResult":true`)
	assert.NotContains(t, strings.ToLower(successor), "example.com")
	assert.Contains(t, p.Benchcol(2, "recordings", "show", ids[0]).Stderr, "erased")
	assert.Empty(t, erase(p, address).Successors)

	again := record(p, "chats.jsonl")
	assert.Equal(t, []string{successors[ids[0]], ids[1]}, again.Recordings)
	assert.Zero(t, again.Added)

	var version struct{ Cases, Retired []string }
	p.Benchcol(0, "resolve", "--json").JSON(&version)
	assert.Equal(t, ids[:1], version.Retired)
	p.Benchcol(0, "pin", "--add", "--json").JSON(&version)
	assert.Equal(t, slices.Sorted(slices.Values(again.Recordings)), slices.Sorted(slices.Values(version.Cases)))
}

func TestEraseOnEveryEngine(t *testing.T) {
	for _, engine := range []storetest.Engine{storetest.SQLite, storetest.Postgres} {
		t.Run(string(engine), func(t *testing.T) {
			p := projecttest.New(t)
			p.Setenv("BENCHCOL_STORE", storetest.New(t, engine).NewStore(t))
			checkErasure(t, p)
		})
	}
}

func TestEraseThroughTheTeamServer(t *testing.T) {
	server, p := servertest.Start(t, serveconfig.Settings{}), projecttest.New(t)
	p.Setenv("OTIS_APP_URL", server.URL)
	p.Setenv("OTIS_BENCH_KEY", server.Key(t, auth.Admin).Secret)
	p.Setenv("BENCHCOL_SURROGATE_KEY", "a secret that the server lacks")
	checkErasure(t, p)
	assert.Empty(t, p.Read(".otis-bench/bench.db"))

	p.Setenv("OTIS_BENCH_KEY", server.Key(t, auth.CasesWrite).Secret)
	assert.Contains(t, p.Benchcol(2, "recordings", "erase", "bo.lund@mail.example").Stderr, "admin")
	p.Setenv("BENCHCOL_SURROGATE_KEY", "the secret of another team")
	assert.Contains(t, p.Benchcol(2, "record", "chats.jsonl").Stderr, "first recorded with")
}
