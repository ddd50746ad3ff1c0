//go:build unix

package versions_test

import (
	"database/sql"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/testkit/genaitest"
	"github.com/benchcol/benchcol/replay"
)

type resolved struct {
	OK                               bool
	Errors, Cases, Retired, Warnings []string
}

func resolve(p *projecttest.Project, status int, args ...string) (r resolved) {
	p.Benchcol(status, append([]string{"resolve", "--json"}, args...)...).JSON(&r)
	return r
}

func glob(t *testing.T, p *projecttest.Project, pattern string) []string {
	paths, err := filepath.Glob(filepath.Join(p.Root, pattern))
	require.NoError(t, err)
	return paths
}

func TestResolveWritesEachCaseAndClearsOnlyItsOwnFiles(t *testing.T) {
	p, ids, _ := shop(t)
	p.Write("out/cases/notes.json", "mine")
	assert.Equal(t, ids, resolve(p, 0, "--out", "out").Cases)
	for _, recording := range p.Recordings() {
		assert.Equal(t, string(recording.Bytes), p.Read("out/recordings/"+recording.ID+".json"))
		assert.Len(t, glob(t, p, "out/replay/"+recording.ID+"/get_order/*.json"), 1)
		record := p.Read("out/cases/" + recording.ID + ".record.json")
		assert.Contains(t, record, `"hash": "`+recording.Hash)
		assert.Contains(t, record, `"assertions"`)
		assert.NotRegexp(t, "teapot|kettle|example.com", record)
	}

	p.Benchcol(0, "pin", "--retire", ids[0])
	resolve(p, 0, "--out", "out")
	assert.Empty(t, glob(t, p, "out/*/"+ids[0]+"*"))
	assert.Len(t, glob(t, p, "out/*/"+ids[1]+"*"), 3)
	assert.Equal(t, "mine", p.Read("out/cases/notes.json"))
}

func TestResolvedCasesRunThroughTheGoAPI(t *testing.T) {
	p, ids, turns := shop(t)
	p.Write(benchmark.AuthoredName, `{"casesVersion": 1, "fixtures": [{"tool": "get_stock", "result": 4}]}`)
	p.Benchcol(0, "pin")
	turns[ids[0]].Calls = append(turns[ids[0]].Calls, call("get_stock", `{}`))
	p.WriteScript(turns)

	lockfile, err := replay.ReadLockfile([]byte("\ufeff" + p.Read(benchmark.LockfileName)))
	require.NoError(t, err)
	version := replay.ResolveLockfile(t.Context(), replay.ResolveOptions{Root: p.Root, Lockfile: lockfile})
	require.True(t, version.OK, version.Errors)
	assert.Equal(t, lockfile.VersionID(), version.VersionID)
	result, err := replay.RunCase(t.Context(), replay.CaseOptions{Options: replay.Options{Root: p.Root}, Recording: version.Cases[0]})
	require.NoError(t, err)
	assert.Equal(t, map[string]int{"captured": 1, "authored": 1}, result.Tiers)
}

func TestAChangedByteInTheStoreWritesNothing(t *testing.T) {
	p, ids, _ := shop(t)
	compressor, err := zstd.NewWriter(nil)
	require.NoError(t, err)
	changed := strings.Replace(string(p.Recordings()[1].Bytes), "kettle", "nettle", 1)
	db, err := sql.Open("sqlite", store.DefaultPath(p.Root))
	require.NoError(t, err)
	_, err = db.Exec(`UPDATE recordings SET body = $1 WHERE id = $2`, compressor.EncodeAll([]byte(changed), nil), ids[1])
	require.NoError(t, err)
	require.NoError(t, db.Close())

	result := resolve(p, 2, "--out", "out")
	assert.False(t, result.OK)
	assert.Regexp(t, ids[1]+".*hash", result.Errors[0])
	assert.NotContains(t, strings.Join(result.Errors, ""), "ettle")
	assert.NoDirExists(t, filepath.Join(p.Root, "out"))
	p.Benchcol(2, "run")
	assert.Empty(t, p.Read("replies.jsonl"))
}

func TestAToolNameCannotLeaveTheFolder(t *testing.T) {
	p := projecttest.New(t)
	p.Write("chats.jsonl", chat("Hi", "../../../escaped", `{}`, "ok"))
	p.Pin("chats.jsonl")
	assert.Len(t, resolve(p, 0, "--out", "out").Warnings, 1)
	assert.Empty(t, glob(t, p, "escaped"))
	assert.Empty(t, glob(t, p, "out/replay/*"))
}

// readInStrictMode gives each case's calls to the real library, whose files for
// them must exist, and returns what it answered.
func readInStrictMode(t *testing.T, p *projecttest.Project, flags ...string) (answers map[string][]json.RawMessage) {
	packages := os.Getenv("BENCHCOL_TEST_VITEST_EVALS")
	if packages == "" {
		t.Skip("BENCHCOL_TEST_VITEST_EVALS is not set; .ci/vitest-evals runs this")
	}
	resolve(p, 0, flags...)
	p.WriteScript(projecttest.FaithfulScript(p.Recordings()))
	require.NoError(t, os.Symlink(filepath.Join(packages, "node_modules"), filepath.Join(p.Root, "node_modules")))
	p.Copy("dev/e2e/versions/testdata/vitest")
	p.Exec(0, append([]string{"node", "read.mjs"}, flags...)...).JSON(&answers)
	return answers
}

func TestVitestEvalsReadsAwkwardCalls(t *testing.T) {
	p := projecttest.New(t)
	for _, args := range []string{
		`{"b":1,"B":2,"_x":5,"10":6,"9":7,"z":{"y":[3,{"x":null}],"a":{}}}`,
		`{"text":"héllo 世界 😀 <a>&\u2028 \"q\" \\ / \n\u0001\u007f","～":1,"😀":2}`,
		`{"a":1.0,"c":1e21,"d":1e-7,"e":-0.0,"g":9007199254740993,"i":1.50E+2}`,
	} {
		p.Write("chats.jsonl", p.Read("chats.jsonl")+chat("Hi", "crm/get order.v2", args, "found"))
	}
	p.Pin("chats.jsonl")
	answers := readInStrictMode(t, p, "--replay-version", "v1")
	require.Len(t, answers, 3)
	for _, answer := range answers {
		assert.Equal(t, []json.RawMessage{json.RawMessage(`"found"`)}, answer)
	}
}

func TestVitestEvalsReadsTheAirline(t *testing.T) {
	p := projecttest.New(t)
	p.Pin(genaitest.Corpus(t, "tau-airline/conversations.jsonl"))
	answers := readInStrictMode(t, p)
	var calls, others int
	for _, recording := range p.Recordings() {
		for _, step := range recording.Steps {
			if step.Kind != benchmark.StepTool {
				continue
			}
			var want, got any
			require.NoError(t, json.Unmarshal(step.Result, &want))
			require.NoError(t, json.Unmarshal(answers[recording.ID][0], &got))
			if calls++; !assert.ObjectsAreEqual(want, got) {
				others++
			}
			answers[recording.ID] = answers[recording.ID][1:]
		}
	}
	assert.Equal(t, 1164, calls)
	assert.Len(t, resolve(p, 0).Warnings, others, "each call that gets another answer than its own is warned of")
	t.Logf("%d calls, of which %d repeat an earlier one with another answer", calls, others)
}
