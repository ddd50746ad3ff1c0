package harness

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/benchcol/benchcol/internal/base/textfile"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// DefaultWindow is how many consecutive words of a case make a leak.
const DefaultWindow = 12

// largestSearched is the size of the largest file that is searched for text.
const largestSearched = 64 << 20

// Match names a case and the harness files that hold its text or surrogates.
type Match struct {
	CaseID string
	Paths  []string
}

// Search finds the cases that were pasted into the harness. Its time is linear
// in the sizes of the harness and the cases, and it keeps no case's text.
type Search struct {
	paths      []string
	texts      []string
	phrases    *phraseIndex
	surrogates *surrogateIndex
	cases      []suspect
}

// suspect is what is left of a case once it has been added.
type suspect struct {
	id         string
	files      map[int]bool
	surrogates []*surrogateEntry
}

// NewSearch indexes the harness for runs of window words.
func (h *Harness) NewSearch(ctx context.Context, window int) (*Search, error) {
	s := &Search{paths: h.paths(), phrases: newPhraseIndex(window), surrogates: newSurrogateIndex()}
	for file, path := range s.paths {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		text, err := h.searchable(path)
		if err != nil {
			return nil, fmt.Errorf("read the harness: %w", err)
		}
		s.texts = append(s.texts, text)
		s.phrases.add(file, text)
	}
	return s, nil
}

// Add takes in one case.
func (s *Search) Add(id string, recording *benchmark.Recording) error {
	texts, prompts, err := textsOf(recording)
	if err != nil {
		return fmt.Errorf("case %s: its recording's messages are damaged", id) // err may quote them
	}
	s.cases = append(s.cases, suspect{
		id:         id,
		files:      s.phrases.find(texts, prompts),
		surrogates: s.surrogates.add(recording.Redaction.Surrogates, texts, prompts),
	})
	return nil
}

// Finish returns the matches, in the order in which the cases were added.
func (s *Search) Finish() []Match {
	for file, text := range s.texts {
		s.surrogates.scan(file, text)
	}
	var matches []Match
	for _, c := range s.cases {
		for _, surrogate := range c.surrogates {
			for _, file := range surrogate.files {
				c.files[file] = true
			}
		}
		match := Match{CaseID: c.id}
		for _, file := range slices.Sorted(maps.Keys(c.files)) {
			match.Paths = append(match.Paths, s.paths[file])
		}
		if match.Paths != nil {
			matches = append(matches, match)
		}
	}
	return matches
}

// searchable returns a file's text, or "" for a binary file.
func (h *Harness) searchable(path string) (string, error) {
	info, err := os.Stat(h.abs(path))
	if err != nil {
		return "", err
	}
	if info.Size() > largestSearched {
		h.warn("%s is over %d MiB, and was not searched for case text", path, largestSearched>>20)
		return "", nil
	}
	data, err := textfile.Read(h.abs(path))
	if err != nil || isBinary(data) {
		return "", err
	}
	return unescape(string(data)), nil
}

// textsOf returns what was said and looked up in a case, and apart from it the
// system prompts that the agent had at the time.
func textsOf(recording *benchmark.Recording) (texts, prompts []string, err error) {
	messages, err := recording.DecodeMessages()
	texts = []string{string(recording.Trigger), string(recording.Output)}
	for _, step := range recording.AllSteps() {
		texts = append(texts, string(step.Args), string(step.Result), step.Error)
		if step.Response != nil {
			messages = append(messages, *step.Response)
		}
		if step.System != "" && !slices.Contains(prompts, step.System) {
			prompts = append(prompts, step.System)
		}
	}
	for _, message := range messages {
		for _, part := range message.Content {
			texts = append(texts, part.Text, string(part.Input))
			if part.Output != nil {
				texts = append(texts, string(part.Output.Value))
			}
		}
	}
	for i, text := range texts {
		texts[i] = unescape(text)
	}
	return texts, prompts, err
}
