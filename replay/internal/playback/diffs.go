package playback

import (
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/base/prose"
	"github.com/benchcol/benchcol/internal/format/suite"
	"github.com/benchcol/benchcol/internal/privacy/policy"
	"github.com/benchcol/benchcol/internal/privacy/redact"
	"github.com/benchcol/benchcol/internal/privacy/surrogate"
	"github.com/benchcol/benchcol/internal/telemetry/recipe"
)

// volatileMark stands in a prompt's diff for what is no divergence there.
const volatileMark = "[date-or-id]"

// change is a path that differs, with its texts as they are. Nothing of it may
// leave this package but through Diffs.
type change struct {
	path string
	// A side has a text for each message, since JSON is redacted by its keys.
	recorded, sent []string
	// isPrompt marks the agent's own words, which hold real values and today's date.
	isPrompt bool
}

func changed(path, recorded, sent string) change {
	return change{path: path, recorded: []string{recorded}, sent: []string{sent}}
}

func (c change) inPrompt() change {
	c.isPrompt = true
	return c
}

type finding struct {
	suite.Finding
	change
}

func (p *Playback) note(step int, kind suite.Kind, changes ...change) {
	for _, c := range changes {
		p.findings = append(p.findings, finding{suite.Finding{Step: step, Kind: kind, Path: c.path}, c})
	}
}

// Diffs gives the text behind the findings of a playback that has finished, under a
// policy. Erased values, which may be nil, are kept out too.
func (p *Playback) Diffs(rules *policy.Policy, erased *surrogate.Erased) (diffs []suite.Diff) {
	p.mu.Lock()
	defer p.mu.Unlock()
	surrogates := p.recording.Redaction.Surrogates
	var shown []finding
	for _, f := range p.findings {
		isRepeat := func(other finding) bool {
			return f.Subject() == other.Subject() && slices.Equal(f.recorded, other.recorded) && slices.Equal(f.sent, other.sent)
		}
		if len(shown) == suite.MaxDiffs || len(f.recorded)+len(f.sent) == 0 || slices.ContainsFunc(shown, isRepeat) {
			continue
		}
		shown = append(shown, f)
		sent := slices.Clone(f.sent)
		if f.isPrompt {
			for i := range sent {
				sent[i] = p.withSurrogates(rules.Redactor(), sent[i], strings.Join(f.recorded, "\n"))
			}
		}
		texts := rules.Together(slices.Concat(f.recorded, sent), surrogates)
		join := func(texts []string) string {
			text := strings.TrimSpace(strings.Join(texts, "\n\n"))
			if erased != nil && !erased.Empty() {
				text = erased.Rewrite(text)
			}
			if f.isPrompt {
				text = recipe.Masked(strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n"), volatileMark)
			}
			return text
		}
		hidden := redactedValues(rules.Redactor(), f.recorded, surrogates)
		redactedDiffers := len(hidden) > 0 && !slices.Equal(hidden, redactedValues(rules.Redactor(), sent, surrogates))
		d := suite.NewDiff(f.Finding, join(texts[:len(f.recorded)]), join(texts[len(f.recorded):]), redactedDiffers, prose.NewPhrases(surrogates))
		if !slices.ContainsFunc(diffs, func(other suite.Diff) bool { return other.Edit == d.Edit }) {
			diffs = append(diffs, d)
		}
	}
	return diffs
}

// withSurrogates spells the real values in a prompt as the recording does, so that they
// show as no change. A new value is redacted first: with one of its words replaced, it
// might no longer be found.
func (p *Playback) withSurrogates(redactor *redact.Redactor, sent, recorded string) string {
	if !p.hasSurrogatesFor(recorded, sent) {
		return sent
	}
	known, ok := redactor.Substitute(redact.Substitution{
		Detects: func(redact.Found) bool { return true },
		Replace: func(found redact.Found) string {
			if strings.Contains(recorded, found.Value) || strings.Contains(recorded, p.key.AsRecorded(found.Value, recorded)) {
				return found.Value
			}
			return found.Kind.Marker()
		},
	}, sent, redact.Key{})
	if !ok {
		return sent
	}
	return p.key.AsRecorded(known, recorded)
}

func redactedValues(redactor *redact.Redactor, texts, surrogates []string) (values []string) {
	for _, text := range texts {
		for _, found := range redactor.Find(text, redact.Key{}) {
			if !slices.Contains(surrogates, found.Value) {
				values = append(values, found.Value)
			}
		}
	}
	return values
}
