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
		if !world.StepWrites(call, t.Manifest) && call.Kind != benchmark.StepProvider {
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
		if len(figures)+len(words) == 0 || call.Failed() || world.StepWrites(call, t.Manifest) || world.KindOf(call.Tool, t.Manifest) == benchmark.Live {
			continue
		}
		if isUnseen(call) {
			drawn = append(drawn, t.drawnOnUnseen(call, figures, words)...)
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

// isUnseen recognises a provider's tool. It runs live, and shows little or nothing of what it told the model.
func isUnseen(call benchmark.Step) bool { return call.Kind == benchmark.StepProvider }

func (t *turn) heldResults() *source {
	return t.withCalls(slices.DeleteFunc(slices.Clone(t.Calls), isUnseen)).results
}

// drawnOnUnseen takes all that no other result told the agent to have come from the provider's tool.
func (t *turn) drawnOnUnseen(call benchmark.Step, figures []prose.Figure, words []string) []drawing {
	others := t.heldResults()
	d := drawing{
		read:    call,
		figures: slices.DeleteFunc(slices.Clone(figures), others.has),
		words:   slices.DeleteFunc(slices.Clone(words), func(word string) bool { return others.words[word] }),
	}
	if len(d.figures)+len(d.words) == 0 {
		return nil
	}
	return []drawing{d}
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
		made[outcomeOf(call)] = true
	}
	for _, d := range drawn {
		tools = append(tools, d.read.Tool)
		if !made[outcomeOf(d.read)] && !d.isIn(said) && !d.isIn(t.results) {
			lacking[d.read.Tool] = true
		}
	}
	return slices.DeleteFunc(distinct(tools), func(tool string) bool { return lacking[tool] })
}

func outcomeOf(call benchmark.Step) string {
	if isUnseen(call) {
		return call.Tool
	}
	return call.Tool + jsonvalue.Text(call.Result)
}

// isIn goes by the figures if there are any, since words are shared more easily.
func (d drawing) isIn(s *source) bool {
	if len(d.figures) > 0 {
		return slices.ContainsFunc(d.figures, s.has)
	}
	// An answer that finds nothing still names what it looked for.
	if isUnseen(d.read) {
		return 2*countIn(s.words, d.words) > len(d.words)
	}
	return slices.ContainsFunc(d.words, func(word string) bool { return s.words[word] })
}
