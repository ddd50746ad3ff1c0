//go:build unix

package recording_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/testkit/repotest"
)

const exampleID = "rec_0123456789abcdef"

func TestTheCommandsOfTheRecordingPage(t *testing.T) {
	p := projecttest.New(t)
	traces, logs := withContentInLogs(t)
	p.Write("traces/capture.jsonl", traces+"\n"+logs)
	p.Write("otis-benchmark.keep.txt", repotest.Blocks(t, "docs/surrogates.md", "text")[0])
	p.Write("chats.jsonl", chats+`{"messages":[{"role":"user","content":"Is it anna@acme.example?"},{"role":"assistant","content":"Yes."}]}`)
	p.Write("values.txt", "\ufeff"+address+"\r\n\r\n")
	ids := record(p, "chats.jsonl").Recordings
	assert.Contains(t, p.Benchcol(0, "recordings", "show", ids[2]).Stdout, "anna@acme.example")

	commands := strings.Join(append(repotest.Blocks(t, "docs/recording.md", "sh"), repotest.Blocks(t, "docs/surrogates.md", "sh")...), "")
	// The collector's line and Presidio's have tests of their own.
	commands = strings.NewReplacer(exampleID, ids[1], "benchcol collector", "# ", "benchcol record --presidio", "# ").Replace(commands)
	output := p.Exec(0, "sh", "-ec", commands).Stdout
	assert.Contains(t, output, "Recorded 1 turn of 1 conversation (1 new)")
	assert.Contains(t, output, "Read 3 turns of 3 conversations, and stored none.")
	assert.Contains(t, output, "Changed 0 of 4 recordings")
	assert.Contains(t, output, "Erased from 1 recording,")
}

func TestTheCommandsOfTheVersionsPage(t *testing.T) {
	p := projecttest.New(t)
	p.Write("chats.jsonl", chats)
	p.Write("january.jsonl", `{"messages":[{"role":"user","content":"Are you open?"},{"role":"assistant","content":"Yes."}]}`)
	p.Write(benchmark.AuthoredName, repotest.Blocks(t, "docs/versions.md", "json")[0])
	ids := record(p, "--environment", "production", "chats.jsonl").Recordings
	record(p, "--version", "2027-01", "january.jsonl")
	p.Exec(0, "sh", "-ec", strings.ReplaceAll(strings.Join(repotest.Blocks(t, "docs/versions.md", "sh"), ""), exampleID, ids[0]))

	lockfile, err := benchmark.LoadLockfile(p.Root)
	require.NoError(t, err)
	assert.Len(t, lockfile.Cases, 3)
	assert.Equal(t, ids[:1], lockfile.Retired)
	assert.NotEmpty(t, p.Read("otis-benchmark.bundle.age"))
}
