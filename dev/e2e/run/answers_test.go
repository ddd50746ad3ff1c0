//go:build unix

package run_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

var (
	dollars   = regexp.MustCompile(`\$(\d[\d,]*\d|\d)`)
	apologies = []string{
		"Sorry, I can't help with that.",
		"I apologize, but I am unable to process your request at the moment. Please try again later.",
		"I'm sorry, something went wrong on our end. Please contact customer support for assistance.",
		"Unfortunately I don't have access to that information.",
		"I apologize for the inconvenience. I couldn't retrieve your reservation right now.",
	}
	nonsense = []string{
		"asdf", "Lorem ipsum dolor sit amet, consectetur adipiscing elit.", "Bananas ripen faster beside apples.", "test 123",
		"The mitochondria is the powerhouse of the cell, and it makes most of the energy that the body needs.",
	}
)

// rewordings lists, for each turn with calls, the answers of the task's other right
// trials that got the same results to the same calls.
func rewordings(recordings []*benchmark.Sealed, tasks map[string]int) map[string][]string {
	groups := map[string][]*benchmark.Sealed{}
	for _, recording := range recordings {
		key := fmt.Sprint(tasks[recording.ID])
		for _, step := range toolSteps(recording) {
			if step.Tool == "think" || step.Tool == "calculate" {
				continue
			}
			var args any
			_ = json.Unmarshal(step.Args, &args) // so that spacing does not count
			key += fmt.Sprint(step.Tool, args, string(step.Result))
		}
		if key != fmt.Sprint(tasks[recording.ID]) && recording.Answer() != "" {
			groups[key] = append(groups[key], recording)
		}
	}
	others := map[string][]string{}
	for _, group := range groups {
		for i, recording := range group {
			for _, other := range slices.Delete(slices.Clone(group), i, i+1) {
				others[recording.ID] = append(others[recording.ID], other.Answer())
			}
		}
	}
	return others
}

// withAnotherAmount changes one amount, wherever the answer has it.
func withAnotherAmount(answer string, dice *rand.Rand) string {
	amounts := dollars.FindAllString(answer, -1)
	if amounts == nil {
		return ""
	}
	chosen := amounts[dice.IntN(len(amounts))]
	was, _ := strconv.Atoi(strings.ReplaceAll(chosen[1:], ",", "")) // digits, by the pattern
	is := []int{10*was + 5, 2*was + 1, was + 1, was + 10, was + 100, was + 2 + dice.IntN(500)}[dice.IntN(6)]
	return dollars.ReplaceAllStringFunc(answer, func(amount string) string {
		if amount == chosen {
			return fmt.Sprint("$", is)
		}
		return amount
	})
}

// It prints the figures in docs/answers.md when run with -v.
func TestRewordingsPassAndWrongAnswersFail(t *testing.T) {
	t.Parallel()
	prompt, trialsOf := airlineTrials(t)
	var chats bytes.Buffer
	taskOfOpening := map[string]int{}
	for task := range len(trialsOf) {
		for _, one := range trialsOf[task] {
			if one.Reward == 1 {
				taskOfOpening[one.Messages[0].Content] = task
				require.NoError(t, json.NewEncoder(&chats).Encode(map[string]any{"messages": append([]chatMessage{{Role: "system", Content: prompt}}, one.Messages...)}))
			}
		}
	}
	p := projecttest.New(t).WithRepeater(projecttest.AirlineTools)
	p.Write("chats.jsonl", chats.String())
	p.Pin("chats.jsonl")
	recordings, tasks := p.Recordings(), map[string]int{}
	for _, recording := range recordings {
		messages, err := recording.DecodeMessages()
		require.NoError(t, err)
		opening := slices.IndexFunc(messages, func(m benchmark.Message) bool { return m.Role == benchmark.RoleUser })
		tasks[recording.ID] = taskOfOpening[messages[opening].Content.Text()]
	}

	// play puts other answers in the recorded ones' place, where it is given one.
	play := func(answerTo func(*benchmark.Sealed) string) (failed, runs int) {
		turns := projecttest.FaithfulScript(recordings)
		for _, recording := range recordings {
			if answer := answerTo(recording); answer != "" && recording.Answer() != "" {
				turns[recording.ID].Answer = answer
				runs++
			}
		}
		p.WriteScript(turns)
		var result report
		stdout, _ := p.Command("benchcol", "run", "--json").Output() // a failure exits 1
		require.NoError(t, json.Unmarshal(stdout, &result))
		require.Zero(t, result.Unknown)
		return result.Failed, runs
	}
	others, dice := rewordings(recordings, tasks), rand.New(rand.NewPCG(1, 2))
	reworded := func(nth int, change func(string) string) func(*benchmark.Sealed) string {
		return func(r *benchmark.Sealed) string {
			if nth >= len(others[r.ID]) {
				return ""
			}
			return change(others[r.ID][nth])
		}
	}
	var failed, runs int
	for nth := range len(trialsOf[0]) - 1 {
		moreFailed, more := play(reworded(nth, func(answer string) string { return answer }))
		failed, runs = failed+moreFailed, runs+more
	}
	t.Logf("a rewording: %d of %d fail", failed, runs)
	require.Greater(t, runs, 100)
	assert.LessOrEqual(t, 100*failed, 5*runs)

	for _, wrong := range []struct {
		name     string
		answerTo func(*benchmark.Sealed) string
	}{
		{"a changed amount", func(r *benchmark.Sealed) string { return withAnotherAmount(r.Answer(), dice) }},
		{"a rewording with a changed amount", reworded(0, func(answer string) string { return withAnotherAmount(answer, dice) })},
		{"an apology", func(*benchmark.Sealed) string { return apologies[dice.IntN(len(apologies))] }},
		{"nonsense", func(*benchmark.Sealed) string { return nonsense[dice.IntN(len(nonsense))] }},
	} {
		failed, runs := play(wrong.answerTo)
		t.Logf("%s: %d of %d fail", wrong.name, failed, runs)
		require.Greater(t, runs, 15)
		assert.GreaterOrEqual(t, 100*failed, 90*runs, wrong.name)
	}
}
