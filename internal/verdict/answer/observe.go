package answer

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/base/prose"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

const (
	maxSubjectWords = 200
	// maxText is read of an answer. It is several times what a model can write.
	maxText = 1 << 20
)

var redactionMark = regexp.MustCompile(`\[REDACTED[^\]]*\]`)

// HasAnswer is false for no output, an empty envelope or stream, and an error object.
func (run Run) HasAnswer() bool {
	_, given := run.answers()
	return given != ""
}

// Observe digests the run's answer, and the recorded one if there is one to compare.
// Both are nil if the run has no answer.
func (run Run) Observe() (givenDigests, recordedDigests *benchmark.Said) {
	recorded, given := run.answers()
	if given == "" {
		return nil, nil
	}
	steps := run.RecordedCalls
	if steps == nil {
		steps = slices.DeleteFunc(slices.Clone(run.Recording.Steps), func(step benchmark.Step) bool { return step.Kind != benchmark.StepTool || step.Delegates() })
	}
	then := newTurn(run).withCalls(steps)
	shape := then.shapeOf(recorded)
	// A framework hands the entry such an answer as an object, so any text is the entry's own wording of it.
	if structure, _ := structureIn(given); run.Recording.Output != nil && shape.structure.Exists() && !structure.Exists() && !shape.isToldBy(given) {
		recorded, shape = "", then.shapeOf("")
	}
	figures := figuresOf(shape.text)
	then.recordedFigures = figures[:min(len(figures), maxFigures)]
	now := then
	if !slices.EqualFunc(steps, run.Calls, isSameCall) {
		now = then.withCalls(run.Calls)
	}
	drawn := then.drawnOn(recorded)
	givenDigests = now.said(given, shape, drawn)
	if strings.TrimSpace(redactionMark.ReplaceAllString(recorded, "")) == "" {
		return givenDigests, nil
	}
	for _, surrogate := range run.Recording.Redaction.Surrogates {
		if then.standsForOwnValue(surrogate) && !strings.Contains(given, surrogate) {
			recorded = strings.ReplaceAll(recorded, surrogate, "[REDACTED]")
		}
	}
	recordedDigests = new(*givenDigests)
	if recorded != given || now != then {
		recordedDigests = then.said(recorded, shape, drawn)
	}
	recordedDigests.Stated = run.Recording.Authored
	return givenDigests, recordedDigests
}

func isSameCall(a, b benchmark.Step) bool {
	return a.Tool == b.Tool && a.Error == b.Error && slices.Equal(a.Args, b.Args) && jsonvalue.Text(a.Result) == jsonvalue.Text(b.Result)
}

// answers opens the output, and picks the recorded answer for it. A model
// call on the side, such as for a title or a safety check, may follow the answer.
func (run Run) answers() (recorded, given string) {
	output, best := gjson.ParseBytes(run.Output), -1.0
	for _, candidate := range lastResponses(run.Recording.Recording) {
		o := newOpener(candidate)
		text := o.open(output)
		text = text[:min(len(text), maxText)]
		if likeness := float64(o.shared(text)) / float64(1+len(o.words)+len(prose.ContentWords(text))); likeness > best {
			recorded, given, best = candidate, text, likeness
		}
	}
	// An empty list may be just what production answered.
	if !hasSubstance(given) && given != recorded {
		return recorded, ""
	}
	return recorded, given
}

// lastResponses lists what the models said after the last tool call, latest first.
func lastResponses(recording *benchmark.Recording) (texts []string) {
	const most = 4
	if answer := recording.Answer(); answer == "" || (recording.Authored && answer == benchmark.AnyAnswer) {
		return []string{""}
	} else if recording.Output != nil {
		return []string{answer[:min(len(answer), maxText)]}
	}
	for _, step := range slices.Backward(recording.Steps) {
		if step.Kind == benchmark.StepTool || step.Kind == benchmark.StepHandOff || len(texts) == most {
			break
		}
		if step.Kind == benchmark.StepModel && step.Response != nil {
			text := strings.TrimSpace(step.Response.Content.Text())
			texts = append(texts, text[:min(len(text), maxText)])
		}
	}
	return texts
}

func (t *turn) said(answer string, shape shape, drawn []drawing) *benchmark.Said {
	fields, reply, text := t.partsOf(answer, shape)
	reply = redactionMark.ReplaceAllString(reply, " ")
	subject := subjectOf(reply)
	subject = subject[:min(len(subject), maxSubjectWords)]
	said := &benchmark.Said{
		Subject: t.digests(subject), Fields: fields, Figures: t.figures(text), States: t.states(reply),
		Claims: t.claims(reply), Reads: t.covered(drawn, answer), Recites: t.prompt.isRecitedBy(text, shape.text),
	}
	t.describeManner(said, reply)
	var asked []string
	for _, word := range subject {
		switch {
		case t.asked.words[word]:
			asked = append(asked, word)
			fallthrough
		case t.conversation.words[word]:
			said.InTurn++
		case t.results.words[word]:
			said.InTurn, said.Finds = said.InTurn+1, true
		case t.prompt.words[word]:
			said.InPrompt++
		}
	}
	said.Asked = t.digests(asked)
	said.Finds = said.Finds || slices.ContainsFunc(figuresOf(reply), func(f prose.Figure) bool { return t.results.has(f) && !t.conversation.has(f) })
	return said
}
