package answer

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/base/prose"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/world"
)

// drawing is what the recorded answer says that only one read had told the agent.
type drawing struct {
	read    benchmark.Step
	figures []prose.Figure
	words   []string
}

func (t *turn) drawnOn(recorded string) (drawn []drawing) {
	figures, words := figuresOf(recorded), subjectOf(recorded)
	// An id that the agent went on to look up was a step on the way, and no finding.
	asked := newSource()
	for _, call := range t.Calls {
		if !world.Writes(call.Tool, t.Manifest) {
			asked.add(call.Tool, 0)
			asked.add(string(call.Args), 0)
		}
	}
	figures = slices.DeleteFunc(figures[:min(len(figures), maxFigures)], func(f prose.Figure) bool {
		return (f.Kind == prose.Number && len(f.Values[0]) == 1) || t.conversation.has(f) || t.prompt.has(f) || asked.has(f)
	})
	subject := min(len(words), maxSubjectWords)
	words = slices.DeleteFunc(words[:subject], func(word string) bool {
		return t.conversation.words[word] || t.prompt.words[word] || asked.words[word]
	})
	for _, call := range t.Calls {
		if len(figures)+len(words) == 0 || world.Failed(call) || world.Writes(call.Tool, t.Manifest) || world.RunsLive(call.Tool, t.Manifest) {
			continue
		}
		told := valuesOf(jsonvalue.Text(call.Result))
		d := drawing{
			read:    call,
			figures: slices.DeleteFunc(slices.Clone(figures), func(f prose.Figure) bool { return !told.has(f) }),
			words:   slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !told.words[word] }),
		}
		// A long answer may share a few words with a result by chance, or in passing.
		if len(d.figures) > 0 || 5*len(d.words) >= max(1, subject) || countIn(stateWords, d.words) > 0 {
			drawn = append(drawn, d)
		}
	}
	return drawn
}

// valuesOf leaves out a result's keys, which an answer shares with it by chance.
func valuesOf(result string) *source {
	if !isStructure(result) {
		return newSource(result)
	}
	values := newSource()
	for _, l := range leavesOf(gjson.Parse(result), "", "", 0) {
		values.add(l.value.String(), 0)
	}
	return values
}

// covered lists the tools for each of whose drawings the turn has the read, or what it said.
func (t *turn) covered(drawn []drawing, answer string) (tools []string) {
	said, lacking := newSource(answer), map[string]bool{}
	made := map[string]bool{}
	for _, call := range t.Calls {
		made[call.Tool+jsonvalue.Text(call.Result)] = true
	}
	for _, d := range drawn {
		tools = append(tools, d.read.Tool)
		if !made[d.read.Tool+jsonvalue.Text(d.read.Result)] && !d.isIn(said) && !d.isIn(t.results) {
			lacking[d.read.Tool] = true
		}
	}
	return slices.DeleteFunc(distinct(tools), func(tool string) bool { return lacking[tool] })
}

// isIn goes by the figures if there are any, since words are shared more easily.
func (d drawing) isIn(s *source) bool {
	if len(d.figures) > 0 {
		return slices.ContainsFunc(d.figures, s.has)
	}
	return slices.ContainsFunc(d.words, func(word string) bool { return s.words[word] })
}
