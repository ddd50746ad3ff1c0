package policy

import (
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// AdmitsAll reports whether Recheck changes no text.
func (p *Policy) AdmitsAll() bool { return !p.Withholds() && p.ownRules == nil }

// Admits reports whether Recheck would leave a recording as it is. One that it
// would change cannot be mended on the way, since its id is its hash.
func (p *Policy) Admits(recording *benchmark.Recording) bool {
	if p.Withholds() || p.AdmitsAll() {
		return p.AdmitsAll()
	}
	texts, err := textsOf(recording)
	return err == nil && !slices.ContainsFunc(texts, func(text string) bool {
		return p.Recheck(text, recording.Redaction.Surrogates...) != text
	})
}

// textsOf leaves out the format's own members, which a rule's key may name by chance.
func textsOf(recording *benchmark.Recording) ([]string, error) {
	messages, err := recording.DecodeMessages()
	if err != nil {
		return nil, err
	}
	context, err := json.Marshal(recording.Context, jsonvalue.Lenient)
	texts := []string{string(context), string(recording.Trigger), string(recording.Output)}
	agents := []string{recording.Agent}
	for _, step := range recording.AllSteps() {
		if agents = append(agents, step.To); step.SubAgent != nil {
			messages, agents = append(messages, step.SubAgent.Messages...), append(agents, step.SubAgent.Name)
		}
		texts = append(texts, step.System, string(step.Args), string(step.FilledArgs), string(step.Result), step.Error, string(step.Value), string(step.Command))
		if step.Input != nil {
			messages = append(messages, step.Input.Messages...)
		}
		if step.Response != nil {
			messages = append(messages, *step.Response)
		}
	}
	for _, message := range messages {
		for _, part := range message.Content {
			texts = append(texts, part.Text, part.Filename, string(part.Input))
			if part.Output != nil {
				texts = append(texts, string(part.Output.Value))
			}
		}
	}
	texts = append(texts, slices.DeleteFunc(agents, benchmark.IsCodeName)...)
	slices.Sort(texts)
	return slices.Compact(texts), err
}
