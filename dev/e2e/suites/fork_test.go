package suites

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/suite"
)

func TestForkReplaysAndThenGoesLive(t *testing.T) {
	p, ids := newShop(t)
	upstream := newProvider(t, p, func(r providerRequest) string {
		if r.Model == "rash" && !strings.Contains(r.Body, `"refund"`) {
			return calls("", call("z", "refund", `{"id":"A-2"}`))
		}
		return say("assistant", "Live words of "+r.Model)
	})

	var fork suite.Fork
	p.Benchcol(0, "fork", ids[0], "--at", "3", "--json").JSON(&fork)
	require.Len(t, fork.Branches, 1)
	branch := fork.Branches[0]
	assert.Equal(t, []any{suite.Clean, 1, 1, "Live words of gpt-4o"}, []any{branch.Outcome, branch.ReplayedCalls, branch.LiveCalls, branch.Answer})
	requests := upstream.drain()
	require.Len(t, requests, 1)
	assert.Equal(t, "/v1/chat/completions", requests[0].Path)
	assert.Equal(t, "Bearer the-users-key", requests[0].Authorization)
	assert.Contains(t, requests[0].Body, "90071992547409931")
	assert.NotContains(t, p.Benchcol(0, "suite", "show", fork.ID, "--json").Stdout, "Live words")

	p.Benchcol(0, "fork", ids[0], "--at", "3", "--json", "--model", "calm", "--model", "rash", "--entry", p.Looper(), "--entry", p.Looper("-drop", "x")).JSON(&fork)
	require.Len(t, fork.Branches, 4)
	assert.Equal(t, "Live words of calm", fork.Branches[2].Answer)
	assert.Equal(t, []suite.ToolCall{{Tool: "refund", Tier: "refused"}}, fork.Branches[3].Tools)
	assert.Equal(t, suite.NewCall, fork.Branches[3].FirstDivergence.Kind)
	assert.NotContains(t, p.Logs(), "a real tool ran")
	t.Log("\n" + p.Benchcol(0, "suite", "show", fork.ID).Stdout)

	upstream.drain()
	p.Benchcol(0, "fork", ids[1], "--at", "0", "--json").JSON(&fork)
	assert.Equal(t, &suite.Finding{Step: 1, Kind: suite.MissingCall, Path: "calls.refund"}, fork.Branches[0].FirstDivergence)
	assert.Len(t, upstream.drain(), 1)
}

func TestForkSpellsOutWhatOnlyTheTapeKnows(t *testing.T) {
	p, ids := newShop(t)
	upstream := newProvider(t, p, nil)
	output := p.Benchcol(2, "fork", ids[0], "--at", "3", "--entry", p.Entry("dev/e2e/suites/clients", "-api", "chained"))
	assert.Contains(t, output.Stdout, "answered with status 401")

	requests := upstream.drain()
	require.Len(t, requests, 1)
	assert.Equal(t, "/v1/responses", requests[0].Path)
	assert.Contains(t, requests[0].Body, "Where are my teapot")
	assert.Contains(t, requests[0].Body, "Let me look")
	assert.NotContains(t, requests[0].Body, "_tape")
}
