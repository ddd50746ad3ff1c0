//go:build linux

package stores_test

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/testkit/storetest"
)

func TestCommandsOnEveryEngine(t *testing.T) {
	t.Parallel()
	for _, engine := range storetest.Engines {
		t.Run(string(engine), func(t *testing.T) {
			servers, p := storetest.New(t, engine), newShop(t)
			location := servers.NewStore(t)
			benchcol := func(status int, args ...string) projecttest.Output {
				t.Helper()
				output := p.Benchcol(status, append(args, "--store", location)...)
				assert.NotContains(t, output.Stdout+output.Stderr+p.Logs(), storetest.Password, args)
				return output
			}
			lockfile := p.Read("otis-benchmark.lock.json")
			assert.Contains(t, benchcol(2, "report", "latest").Stderr, "`benchcol record` creates it")
			benchcol(0, "record", "--synthetic", conversations)
			benchcol(0, "pin")
			assert.Equal(t, lockfile, p.Read("otis-benchmark.lock.json"))
			benchcol(0, "resolve")
			benchcol(0, "keys", "create", "nightly", "--expires-in", "90d")
			assert.Contains(t, benchcol(0, "keys", "list").Stdout, "nightly")

			var first, second, third counts
			benchcol(1, "run", "--json").JSON(&first)
			assert.Equal(t, counts{RunID: first.RunID, CaseRuns: first.Passed + 1, Passed: first.Passed, Failed: 1}, first)
			benchcol(1, "run", "--json", "--baseline", first.RunID).JSON(&second)
			benchcol(1, "run", "--json", "--baseline", second.RunID).JSON(&third)
			assert.Contains(t, benchcol(0, "report", "latest").Stdout, "--store")

			original, spans := benchcol(0, "report", first.RunID).Stdout, benchcol(0, "export", first.RunID).Stdout
			benchcol(0, "store", "copy", "backup.db")
			assert.Contains(t, benchcol(2, "store", "copy", "backup.db").Stderr, "must be empty")
			p.Benchcol(0, "store", "prune", "--older-than", "1d", "--store", "backup.db")

			var pruned struct{ Runs, Kept []string }
			benchcol(0, "store", "prune", "--older-than", "0s", "--json").JSON(&pruned)
			assert.Equal(t, []string{first.RunID, third.RunID}, pruned.Runs)
			assert.Equal(t, []string{second.RunID}, pruned.Kept)
			benchcol(2, "report", first.RunID)
			benchcol(0, "report", second.RunID) // whose own baseline is gone
			benchcol(0, "resolve")

			location = servers.NewStore(t)
			benchcol(0, "store", "copy", "backup.db", location)
			assert.Equal(t, withoutCommands(original), withoutCommands(benchcol(0, "report", first.RunID).Stdout))
			assert.Equal(t, spans, benchcol(0, "export", first.RunID).Stdout)
		})
	}
}

// withoutCommands drops the name of the store from the commands that a report suggests.
func withoutCommands(text string) string {
	return regexp.MustCompile(` --store .*`).ReplaceAllString(text, "")
}
