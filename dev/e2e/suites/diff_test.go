package suites

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/suite"
)

func TestAChangedPromptIsShownOnceAndNotInCI(t *testing.T) {
	p, ids := newShop(t)
	p.Write("policy.yaml", "processors: {bench_redact: {rules: [{patterns: [falcon]}]}}")
	p.Edit("prompt.txt", "You help", "With password hunter2secret!, and depot falcon, you hinder")
	text := p.Benchcol(1, "suite", "run", "all", "--collector-config", "policy.yaml").Stdout
	t.Log("\n" + text)
	assert.Contains(t, text, "changed request at system, in 2 recordings")
	assert.Equal(t, 1, strings.Count(text, "you hinder+}"))
	assert.NotRegexp(t, "hunter2|falcon", text)
	assert.Contains(t, text, "benchcol fork "+ids[0]+" --at 0 --collector-config policy.yaml")

	id := regexp.MustCompile(`gate_\w+`).FindString(p.Benchcol(0, "suite", "show", "all").Stdout)
	assert.Contains(t, p.Benchcol(0, "suite", "show", id, "--recording", ids[1]).Stdout, "hinder")
	assert.Contains(t, p.Benchcol(2, "suite", "show", id, "--recording", "rec_absent").Stderr, "rec_absent")
	for status, commands := range [][]string{{"show " + id}, {"run all", "compare " + id + " " + id, "compare all --entry-b " + p.Looper()}} {
		for _, command := range commands {
			args := append([]string{"benchcol", "suite"}, strings.Fields(command)...)
			for _, quiet := range [][]string{append([]string{"CI=true"}, args...), append(args, "--json")} {
				output := p.Exec(status, quiet...)
				assert.NotRegexp(t, "hinder|customers", output.Stdout+output.Stderr, quiet)
			}
		}
	}

	assert.Contains(t, p.Benchcol(0, "store", "prune", "--older-than", "0s").Stdout, "the diffs of 5 suite results")
	assert.Contains(t, p.Benchcol(0, "suite", "show", id).Stdout, "no text is kept for 2 recordings")
}

func TestErasingReachesBothSidesOfADiff(t *testing.T) {
	p, _ := newShop(t)
	greeting := record(p, conversation(say("user", "Hello"), say("assistant", "Hello!")), "--workflow", "shop")[0]
	p.Edit("prompt.txt", "You help", "You and zorblat help")
	gate := run(p, 1, "all")
	show := func(id string) string { return p.Benchcol(0, "suite", "show", id).Stdout }

	p.Benchcol(0, "recordings", "erase", "pat.rider@example.org")
	assert.Regexp(t, greeting+`:\n.*zorblat.*\n +no text is kept for 2 recordings`, show(gate.ID))

	p.Benchcol(0, "recordings", "erase", "zorblat")
	assert.NotContains(t, show(gate.ID), "zorblat", "a value that only the code had")
	assert.Contains(t, show(run(p, 1, "all").ID), "and [REDACTED:erased]")
}

func TestTwoPastGatesAreCompared(t *testing.T) {
	p, ids := newShop(t)
	green, red := run(p, 0, "all"), run(p, 1, "all", "--entry", p.Looper("-drop", "refund"))
	text := p.Benchcol(1, "suite", "compare", green.ID, red.ID).Stdout
	t.Log("\n" + text)
	assert.Regexp(t, ids[1]+` +regressed +clean -> diverged`, text)
	assert.Contains(t, text, `[-{"cents":1250,"id":"A-1"}-]`)
	assert.Regexp(t, `A +diverged +step 1: missing call`, p.Benchcol(0, "suite", "compare", red.ID, green.ID).Stdout)
	assert.Contains(t, p.Benchcol(0, "suite", "list").Stdout, "(with --entry")

	p.Benchcol(0, "suite", "create", "all", ids[0], "--replace")
	assert.Contains(t, p.Benchcol(0, "suite", "list").Stdout, "not run since it was replaced")
	assert.Regexp(t, `(?s)Last gate +not run since.*passed +2 clean \(of an earlier definition\)`, p.Benchcol(0, "suite", "show", "all").Stdout)
	var comparison suite.Comparison
	p.Benchcol(1, "suite", "compare", green.ID, run(p, 0, "all").ID, "--json").JSON(&comparison)
	assert.Contains(t, comparison.Mismatch, "different definitions")
	require.Len(t, comparison.A.Unpaired, 1)
	assert.Contains(t, p.Benchcol(2, "suite", "compare", green.ID, "all").Stderr, `gate "all": not found`)
}

func TestAMistypedLabelIsAnsweredWithThoseThatExist(t *testing.T) {
	p, _ := newShop(t)
	const want = "no recording has workflow shpo. The store has:\n  workflow shop (2 recordings)"
	assert.Contains(t, p.Benchcol(0, "suite", "create", "typo", "--workflow", "shpo").Stderr, want)
	assert.Contains(t, p.Benchcol(1, "suite", "run", "typo").Stdout, want)
	assert.Contains(t, p.Benchcol(0, "suite", "show", "typo").Stdout, want)
}
