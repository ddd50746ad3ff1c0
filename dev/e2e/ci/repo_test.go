// Package ci tests `benchcol ci` as a job runs it, against a loopback GitHub.
package ci

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/testkit/githubtest"
	"github.com/benchcol/benchcol/internal/testkit/servertest"
	"github.com/benchcol/benchcol/replay"
)

const bundleKey = "a secret for the test bundle"

var (
	orders = []string{"A-7001", "A-7002", "A-7003", "A-7004"}
	// private is what no job may show: case text, surrogates and credentials.
	private = append([]string{"teapot", "marguerite", "example.org", bundleKey, githubtest.Token}, orders...)

	pushToMain = githubtest.OnBranch("push", "main")
)

const conversation = `{"messages": [
 {"role": "user", "content": "The teapot in order %[1]s arrived with a cracked lid, so please refund it and write to marguerite@example.org"},
 {"role": "assistant", "tool_calls": [{"id": "1", "type": "function", "function": {"name": "lookupOrder", "arguments": "{\"orderId\": \"%[1]s\"}"}}]},
 {"role": "tool", "tool_call_id": "1", "content": "{\"orderId\": \"%[1]s\", \"item\": \"teapot\"}"},
 {"role": "assistant", "tool_calls": [{"id": "2", "type": "function", "function": {"name": "refundOrder", "arguments": "{\"orderId\": \"%[1]s\"}"}}]},
 {"role": "tool", "tool_call_id": "2", "content": "{\"refunded\": true}"},
 {"role": "assistant", "content": "The teapot is refunded."}]}`

const manifest = `{"manifestVersion": 1, "entry": {"command": [%q]}, "harness": ["prompt.txt"], "tools": {
 "lookupOrder": {"kind": "read", "entities": [{"type": "order", "idArg": "orderId"}]},
 "refundOrder": {"kind": "write", "entities": [{"type": "order", "idArg": "orderId"}]},
 "listNotes": {"kind": "live"}, "saveNote": {"kind": "live"}}}`

// repo is a fresh clone: it has the bundle and the lockfile, and no store.
type repo struct {
	*projecttest.Project
	t      *testing.T
	github *githubtest.Server
	// server is nil on the local backend.
	server *servertest.Server
	// cases gives the id of each order's case.
	cases map[string]string
	// beforeJob lets a backend see the event of the job that is about to start.
	beforeJob func(githubtest.Event)
}

func newRepo(t *testing.T, pinFlags ...string) *repo {
	r := &repo{Project: projecttest.New(t), t: t, github: githubtest.Start(t), cases: map[string]string{}, beforeJob: func(githubtest.Event) {}}
	r.Setenv("BENCHCOL_BUNDLE_KEY", bundleKey)
	r.Write("prompt.txt", "Refund what is broken.")
	r.Write(benchmark.ManifestName, fmt.Sprintf(manifest, projecttest.Build(t, "dev/e2e/ci/agent")))
	var lines string
	for _, order := range orders {
		lines += strings.ReplaceAll(fmt.Sprintf(conversation, order), "\n", "") + "\n"
	}
	r.Write("../chats.jsonl", lines)
	var recorded struct{ Recordings []string }
	r.Benchcol(0, "record", "--synthetic", "--json", "--store", "../laptop.db", "../chats.jsonl").JSON(&recorded)
	for i, order := range orders {
		r.cases[order] = recorded.Recordings[i]
	}
	r.Benchcol(0, append([]string{"pin", "--store", "../laptop.db"}, pinFlags...)...)
	return r
}

// job is what one `benchcol ci` did.
type job struct {
	replay.CIResult
	log string
	// turns counts the agent's, and comment is the file's text.
	turns   int
	comment string
	summary string
}

// ci runs a job, and checks that it showed nothing private. The zero event is
// another CI system.
func (r *repo) ci(exit int, event githubtest.Event, args ...string) job {
	r.t.Helper()
	env := r.github.Env(r.t, event)
	for name, value := range env {
		if event.Name == "" {
			value = ""
		}
		r.Setenv(name, value)
	}
	r.beforeJob(event)
	r.Write("turns.txt", "")
	output := r.Benchcol(exit, append(append([]string{"ci"}, args...), "--json")...)
	require.Equal(r.t, 1, strings.Count(output.Stdout, "\n"), output.Stdout)
	summary, _ := os.ReadFile(env["GITHUB_STEP_SUMMARY"]) // not every job writes one
	done := job{log: output.Stderr, turns: strings.Count(r.Read("turns.txt"), "\n"), comment: r.Read(".otis-bench/comment.md"), summary: string(summary)}
	output.JSON(&done.CIResult)

	shown := fmt.Sprint(output.Stdout, done, r.github.State(),
		r.Read(".otis-bench/junit.xml"), r.Read(".otis-bench/baseline.json"), r.Read(".otis-bench/run.age"), r.Read(".otis-bench/shard-1-of-3.json"))
	for _, text := range private {
		assert.NotContains(r.t, shown, text)
	}
	return done
}

// assertStatus checks the latest commit status.
func (r *repo) assertStatus(sha, state string) {
	r.t.Helper()
	statuses := r.github.State().Statuses
	require.NotEmpty(r.t, statuses)
	last := statuses[len(statuses)-1]
	assert.Equal(r.t, []string{"otis/bench", sha, state}, []string{last.Context, last.SHA, last.State})
}

// smokeOrders are the orders whose cases are in the smoke subset, and the rest.
func (r *repo) smokeOrders() (smoke, others []string) {
	lockfile, err := benchmark.LoadLockfile(r.Root)
	require.NoError(r.t, err)
	isSmoke := map[string]bool{}
	for _, c := range lockfile.SmokeCases() {
		isSmoke[c.ID] = true
	}
	for _, order := range orders {
		if isSmoke[r.cases[order]] {
			smoke = append(smoke, order)
		} else {
			others = append(others, order)
		}
	}
	return smoke, others
}
