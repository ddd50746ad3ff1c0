//go:build unix

package run_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/dev/internal/projecttest/script"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/testkit/genaitest"
)

func toolSteps(recording *benchmark.Sealed) []benchmark.Step {
	return slices.DeleteFunc(slices.Clone(recording.Steps), func(s benchmark.Step) bool { return s.Kind != benchmark.StepTool })
}

func TestAirline(t *testing.T) {
	conversations := genaitest.Corpus(t, "tau-airline/conversations.jsonl")
	p := projecttest.New(t).WithRepeater(projecttest.AirlineTools, "-keep")
	p.Pin(conversations)
	recordings := p.Recordings()

	t.Run("a faithful worker gets the recorded answers and passes", func(t *testing.T) {
		p.WriteScript(projecttest.FaithfulScript(recordings))
		result := benchcol(p, 0, "run")
		assert.Equal(t, len(recordings), result.Passed)
		assert.Zero(t, result.Tiers["miss"])
		t.Logf("%d cases, tiers %v", result.Passed, result.Tiers)

		replies, calls := p.Replies(), 0
		for _, recording := range recordings {
			for i, step := range toolSteps(recording) {
				assert.JSONEq(t, string(step.Result), string(replies[recording.ID][i].Result), "%s, call %d", recording.ID, i)
				calls++
			}
		}
		assert.Equal(t, 1164, calls, "the corpus has that many")
	})

	// Each regression is made in every case that it can be, once.
	regress := func(t *testing.T, change func(turn *script.Turn, at int, recorded benchmark.Step) bool) (changed map[string]int) {
		turns := projecttest.FaithfulScript(recordings)
		changed = map[string]int{}
		for _, recording := range recordings {
			for at, step := range toolSteps(recording) {
				if change(turns[recording.ID], at, step) {
					changed[recording.ID] = at
					break
				}
			}
		}
		require.Greater(t, len(changed), 20)
		p.WriteScript(turns)
		assert.ElementsMatch(t, slices.Collect(maps.Keys(changed)), benchcol(p, 1, "run").failedCases())
		t.Logf("%d cases changed", len(changed))
		return changed
	}
	t.Run("a dropped write", func(t *testing.T) {
		regress(t, func(turn *script.Turn, at int, recorded benchmark.Step) bool {
			verb, _, _ := strings.Cut(turn.Calls[at].Tool, "_")
			isWrite := slices.Contains([]string{"book", "cancel", "send", "update"}, verb) && !strings.HasPrefix(string(recorded.Result), `"Error`)
			if isWrite {
				turn.Calls = slices.Delete(turn.Calls, at, at+1)
			}
			return isWrite
		})
	})
	t.Run("a changed amount", func(t *testing.T) {
		regress(t, func(turn *script.Turn, at int, _ benchmark.Step) bool {
			before, after, found := strings.Cut(string(turn.Calls[at].Args), `"amount":`)
			if found {
				turn.Calls[at].Args = json.RawMessage(before + `"amount":1` + strings.TrimSpace(after))
			}
			return found
		})
	})
	t.Run("another customer is read and never served", func(t *testing.T) {
		changed := regress(t, func(turn *script.Turn, at int, _ benchmark.Step) bool {
			isRead := turn.Calls[at].Tool == "get_user_details"
			if isRead {
				turn.Calls[at].Args = json.RawMessage(`{"user_id":"some_stranger_1"}`)
			}
			return isRead
		})
		replies := p.Replies()
		for id, at := range changed {
			assert.Equal(t, "miss", replies[id][at].Tier, id)
			assert.Empty(t, replies[id][at].Result, id)
		}
	})
}
