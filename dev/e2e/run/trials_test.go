//go:build unix

package run_test

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/dev/internal/projecttest/script"
	"github.com/benchcol/benchcol/internal/testkit/genaitest"
	"github.com/benchcol/benchcol/internal/verdict/grade"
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

func airlineTrials(t *testing.T) (prompt string, byTask map[int][]trial) {
	corpus, err := os.ReadFile(genaitest.Corpus(t, "tau-airline/conversations.jsonl"))
	require.NoError(t, err)
	text, err := os.ReadFile(genaitest.Corpus(t, "tau-airline/system_prompt.md"))
	require.NoError(t, err)
	byTask = map[int][]trial{}
	for line := range bytes.Lines(corpus) {
		var one trial
		require.NoError(t, json.Unmarshal(line, &one))
		byTask[one.Task] = append(byTask[one.Task], one)
	}
	return string(text), byTask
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

// It prints the figures in docs/grading.md when run with -v.
func TestTheVerdictFollowsTheBenchmarksOwn(t *testing.T) {
	t.Parallel()
	right, wrong := playTrials(t, 4)
	assert.LessOrEqual(t, right, 7)
	assert.GreaterOrEqual(t, wrong, 83)
	right, wrong = playTrials(t, 1)
	assert.LessOrEqual(t, right, 17)
	assert.GreaterOrEqual(t, wrong, 83)
}

// playTrials makes each right trial a recording, and each other trial of its task an
// agent, and counts the failures. The simulated user told each trial other things,
// and a turn has what it told so many of them.
func playTrials(t *testing.T, trialsHeard int) (right, wrong int) {
	prompt, trialsOf := airlineTrials(t)
	byWords := map[string]trial{}
	var chats bytes.Buffer
	for task := range len(trialsOf) {
		for _, one := range trialsOf[task] {
			if one.Reward != 1 {
				continue
			}
			var said string
			for step := range trialsHeard {
				words, _, _ := trialsOf[task][(one.Trial+step)%len(trialsOf[task])].asOneTurn()
				said += words
			}
			_, calls, answer := one.asOneTurn()
			messages := slices.Concat([]chatMessage{{Role: "system", Content: prompt}, {Role: "user", Content: said}}, calls, []chatMessage{{Role: "assistant", Content: answer}})
			require.NoError(t, json.NewEncoder(&chats).Encode(map[string]any{"messages": messages}))
			byWords[said] = one
		}
	}
	const handOff = `{"transfer_to_human_agents": {"kind": "read", "ignoreArgs": ["summary"]},`
	p := projecttest.New(t).WithRepeater(strings.Replace(projecttest.AirlineTools, "{", handOff, 1), "-declare")
	p.Write("trials.jsonl", chats.String())
	p.Pin("trials.jsonl")
	recorded := map[string]trial{}
	for _, recording := range p.Recordings() {
		messages, err := recording.DecodeMessages()
		require.NoError(t, err)
		recorded[recording.ID] = byWords[messages[len(messages)-1].Content.Text()]
	}

	runs, failed, causes := map[bool]int{}, map[bool]int{}, map[string]int{}
	for step := 1; step < len(trialsOf[0]); step++ {
		turns, isRight := script.Script{}, map[string]bool{}
		for id, first := range recorded {
			other := trialsOf[first.Task][(first.Trial+step)%len(trialsOf[0])]
			turns[id], isRight[id] = other.asAgent(), other.Reward == 1
			runs[isRight[id]]++
		}
		p.WriteScript(turns)
		var result struct {
			Unknown int
			Causes  []grade.Cause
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
	require.Equal(t, map[bool]int{true: 164, false: 88}, runs)
	t.Logf("with the words of %d: %d right runs fail (%v), and %d wrong ones", trialsHeard, failed[true], causes, failed[false])
	return failed[true], failed[false]
}

func (t trial) asAgent() *script.Turn {
	_, calls, answer := t.asOneTurn()
	turn := &script.Turn{Answer: answer}
	for _, m := range calls {
		for _, call := range m.ToolCalls {
			turn.Calls = append(turn.Calls, script.Call{Tool: call.Function.Name, Args: json.RawMessage(call.Function.Arguments)})
		}
	}
	return turn
}
