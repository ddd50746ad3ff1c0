//go:build unix

package run_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/dev/internal/projecttest/script"
	"github.com/benchcol/benchcol/internal/testkit/genaitest"
)

// trial is one attempt at an airline task, with the benchmark's own verdict.
type trial struct {
	Task     int `json:"task_id"`
	Trial    int
	Reward   float64
	Messages []chatMessage
}

type chatMessage struct {
	Role       string     `json:"role"`
	Content    string     `json:"content"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
	ToolCalls  []toolCall `json:"tool_calls,omitempty"`
}

type toolCall struct {
	ID       string `json:"id"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
}

// asOneTurn has all that the user said, then every call, then the last answer.
func (t trial) asOneTurn() (said string, calls []chatMessage, answer string) {
	for i, m := range t.Messages {
		switch {
		case m.Role == "user":
			said += m.Content + "\n"
		case len(m.ToolCalls) > 0 && !slices.Contains([]string{"think", "calculate"}, m.ToolCalls[0].Function.Name):
			calls = append(calls, chatMessage{Role: m.Role, ToolCalls: m.ToolCalls}, t.Messages[i+1])
		case m.Role == "assistant" && len(m.ToolCalls) == 0:
			answer = m.Content
		}
	}
	return said, calls, answer
}

// Each right trial is a recording, and each other trial of its task an agent. The
// simulated user told each trial other things, so the turn has what it told them all.
func TestTheVerdictFollowsTheBenchmarksOwn(t *testing.T) {
	t.Parallel()
	corpus, err := os.ReadFile(genaitest.Corpus(t, "tau-airline/conversations.jsonl"))
	require.NoError(t, err)
	prompt, err := os.ReadFile(genaitest.Corpus(t, "tau-airline/system_prompt.md"))
	require.NoError(t, err)
	trialsOf, byWords := map[int][]trial{}, map[string]trial{}
	var chats bytes.Buffer
	for line := range bytes.Lines(corpus) {
		var one trial
		require.NoError(t, json.Unmarshal(line, &one))
		trialsOf[one.Task] = append(trialsOf[one.Task], one)
	}
	for task := range len(trialsOf) {
		for _, one := range trialsOf[task] {
			if one.Reward != 1 {
				continue
			}
			var said string
			for step := range trialsOf[task] {
				words, _, _ := trialsOf[task][(one.Trial+step)%len(trialsOf[task])].asOneTurn()
				said += words
			}
			_, calls, answer := one.asOneTurn()
			messages := slices.Concat([]chatMessage{{Role: "system", Content: string(prompt)}, {Role: "user", Content: said}}, calls, []chatMessage{{Role: "assistant", Content: answer}})
			require.NoError(t, json.NewEncoder(&chats).Encode(map[string]any{"messages": messages}))
			byWords[said] = one
		}
	}
	const handOff = `{"transfer_to_human_agents": {"kind": "read", "ignoreArgs": ["summary"]},`
	p := projecttest.New(t).WithRepeater(strings.Replace(projecttest.AirlineTools, "{", handOff, 1))
	p.Write("trials.jsonl", chats.String())
	p.Pin("trials.jsonl")
	recorded := map[string]trial{}
	for _, recording := range p.Recordings() {
		messages, err := recording.DecodeMessages()
		require.NoError(t, err)
		recorded[recording.ID] = byWords[messages[len(messages)-1].Content.Text()]
	}

	for _, ownAnswer := range []bool{false, true} {
		runs, failed, causes := map[bool]int{}, map[bool]int{}, map[string]int{}
		for step := 1; step < len(trialsOf[0]); step++ {
			turns, isRight := script.Script{}, map[string]bool{}
			for id, first := range recorded {
				other := trialsOf[first.Task][(first.Trial+step)%len(trialsOf[0])]
				_, calls, answer := other.asOneTurn()
				if !ownAnswer {
					_, _, answer = first.asOneTurn()
				}
				turns[id], isRight[id] = &script.Turn{Answer: answer}, other.Reward == 1
				for _, m := range calls {
					for _, call := range m.ToolCalls {
						turns[id].Calls = append(turns[id].Calls, script.Call{Tool: call.Function.Name, Args: json.RawMessage(call.Function.Arguments)})
					}
				}
				runs[isRight[id]]++
			}
			p.WriteScript(turns)
			var result struct {
				Unknown int
				Causes  []struct {
					Cause string
					Cases []string
				}
			}
			p.Benchcol(1, "run", "--json").JSON(&result)
			require.Zero(t, result.Unknown)
			for _, cause := range result.Causes {
				for _, id := range cause.Cases {
					if failed[isRight[id]]++; isRight[id] {
						causes[cause.Cause]++
					}
				}
			}
		}
		summary := fmt.Sprintf("own answer %v: %d of %d right runs fail (%v); %d of %d wrong runs are caught", ownAnswer, failed[true], runs[true], causes, failed[false], runs[false])
		t.Log(summary)
		assert.Equal(t, map[bool]int{true: 164, false: 88}, runs)
		assert.LessOrEqual(t, 100*failed[true], 10*runs[true], summary)
		assert.GreaterOrEqual(t, 100*failed[false], 94*runs[false], summary)
	}
}
