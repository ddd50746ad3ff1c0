package benchmark

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"unicode"
)

// Likeness is the same for two cases that test the same thing.
type Likeness [sha256.Size]byte

// Likeness covers what the user said and which tools then worked or failed.
// Letter case, punctuation, numbers and surrogates are set aside, so "Cancel
// order 17" is like "cancel order 52!".
func (s *Sealed) Likeness(stratum string) Likeness {
	messages, err := s.DecodeMessages()
	if err != nil {
		return sha256.Sum256(s.Bytes) // like no other
	}
	invented := map[string]bool{}
	for _, word := range wordsOf(strings.Join(s.Redaction.Surrogates, " ")) {
		invented[word] = true
	}
	digest := sha256.New()
	fmt.Fprintf(digest, "%q %t", stratum, len(s.Gaps()) > 0) // one that cannot block stands for none that can
	for _, message := range messages {
		if message.Role != RoleUser {
			continue
		}
		for _, part := range message.Content {
			var words []string
			for _, word := range wordsOf(part.Text) {
				if !invented[word] && !isNumbered(word) {
					words = append(words, word)
				}
			}
			fmt.Fprintf(digest, "%q %q %q", words, part.Image, part.Data)
		}
	}
	for _, step := range s.AllSteps() {
		if step.Kind == StepTool || step.Kind == StepHandOff {
			fmt.Fprintf(digest, "%q %t", step.Tool, step.Failed())
		}
	}
	return Likeness(digest.Sum(nil))
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsPunct(r)
	})
}

// isNumbered recognises a number or an id. In a script without spaces a whole
// sentence is one word, and a digit does not make it an id.
func isNumbered(word string) bool {
	return strings.ContainsAny(word, "0123456789") && !strings.ContainsFunc(word, func(r rune) bool {
		return r > unicode.MaxASCII && unicode.IsLetter(r)
	})
}

// ToolsCalled names the tool of each call in order, those of sub-agents too.
func (r *Recording) ToolsCalled() (tools []string) {
	for _, step := range r.AllSteps() {
		if step.Kind == StepTool {
			tools = append(tools, step.Tool)
		}
	}
	return tools
}
