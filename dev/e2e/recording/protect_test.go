//go:build unix

package recording_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/api/auth"
	"github.com/benchcol/benchcol/internal/server/serveconfig"
	"github.com/benchcol/benchcol/internal/testkit/servertest"
)

const (
	badgeChat = `{"messages":[{"role":"user","content":"Mine is ZQ-204816, my pin is 482913, and my phone is (415) 867-5309."},` +
		`{"role":"assistant","tool_calls":[{"id":"c","function":{"name":"open_door","arguments":"{\"ref\":\"ZQ-204816\",\"pin\":\"482913\",\"phone\":\"+14158675309\"}"}}]},` +
		`{"role":"tool","tool_call_id":"c","content":"open"},{"role":"assistant","content":"It is open."}]}
`
	badgePolicy = "processors:\n  bench_redact:\n    rules: [{kind: badge, patterns: ['ZQ-\\d{6}']}]\n"
)

// checkProtection follows a recording through a new rule, wherever the project's environment keeps recordings.
func checkProtection(t *testing.T, p *projecttest.Project) {
	p.Write("chats.jsonl", badgeChat+chats)
	ids := record(p, "chats.jsonl").Recordings
	p.Benchcol(0, "pin")
	assert.Regexp(t, `204816 +from a user +1 conversation +`+ids[0], p.Benchcol(0, "recordings", "review").Stdout)

	p.Write("otis-benchmark.collector.yaml", badgePolicy)
	again := p.Benchcol(0, "record", "chats.jsonl")
	assert.Contains(t, again.Stdout, "(0 new)")
	assert.Contains(t, again.Stderr, "replaced today: 1;")

	var protected erasure
	p.Benchcol(0, "recordings", "protect", "--json").JSON(&protected)
	require.Len(t, protected.Successors, 1)
	successor := protected.Successors[ids[0]]
	assert.NotContains(t, p.Benchcol(0, "recordings", "show", "--json", successor).Stdout, "204816")
	assert.Contains(t, p.Benchcol(0, "recordings", "protect").Stdout, "Changed 0 of 3 recordings")
	assert.Equal(t, append([]string{successor}, ids[1:]...), record(p, "chats.jsonl").Recordings)

	var version struct{ Cases []string }
	p.Benchcol(0, "pin", "--add", "--json").JSON(&version)
	assert.ElementsMatch(t, append([]string{successor}, ids[1:]...), version.Cases)
}

func TestAProtectedRecordingReplaysAndLeavesNothingBehind(t *testing.T) {
	p := projecttest.New(t).WithRepeater(`{"open_door": {"kind": "write"}}`)
	checkProtection(t, p)
	result := replayAll(p)
	assert.Equal(t, 3, result.Passed)
	assert.Equal(t, map[string]int{"captured": 2}, result.Tiers)
	kept := everythingKept(t, p)
	for _, value := range []string{"204816", "482913", "867-5309", "8675309"} {
		assert.False(t, strings.Contains(kept, value), value)
	}
}

func TestProtectThroughTheTeamServer(t *testing.T) {
	server, p := servertest.Start(t, serveconfig.Settings{}), projecttest.New(t)
	p.Setenv("OTIS_APP_URL", server.URL)
	p.Setenv("OTIS_BENCH_KEY", server.Key(t, auth.Admin).Secret)
	checkProtection(t, p)

	p.Setenv("OTIS_BENCH_KEY", server.Key(t, auth.CasesWrite).Secret)
	assert.Contains(t, p.Benchcol(0, "record", "chats.jsonl").Stderr, "lacks cases:read")
}

func TestInCIRecordingPrintsCountsAndNoText(t *testing.T) {
	p := projecttest.New(t)
	const prompt = `{"messages":[{"role":"system","content":"Our desk is help@acme.example."},`
	p.Write("chats.jsonl", strings.ReplaceAll(badgeChat+chats, `{"messages":[`, prompt))
	local := p.Benchcol(0, "record", "--dry-run", "chats.jsonl").Stdout
	assert.Contains(t, local, "Values replaced: email 2, phone 1, secret 1.")
	assert.Regexp(t, `(?s)business's own:\n +email +help@acme.example\n.*204816`, local)
	assert.Contains(t, p.Benchcol(0, "recordings", "list").Stdout, "No recordings")

	p.Setenv("CI", "true")
	for _, command := range []string{"record --dry-run chats.jsonl", "record chats.jsonl", "recordings review"} {
		for _, format := range []string{"", " --json"} {
			output := p.Benchcol(0, strings.Fields(command+format)...)
			assert.NotRegexp(t, "acme|204816", output.Stdout+output.Stderr, command+format)
		}
	}
	assert.Contains(t, p.Benchcol(0, "recordings", "review").Stdout, "Long numbers: 1")
}
