package pin

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"unicode"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/world"
)

// likeness is the same for two cases that test the same thing.
type likeness [sha256.Size]byte

// likenessOf covers what the user said and which tools then worked or failed.
// Letter case, punctuation, numbers and surrogates are set aside, so "Cancel
// order 17" is like "cancel order 52!".
func likenessOf(stratum string, recording *benchmark.Sealed) likeness {
	messages, err := recording.DecodeMessages()
	if err != nil {
		return sha256.Sum256(recording.Bytes) // like no other
	}
	invented := setOf(wordsOf(strings.Join(recording.Redaction.Surrogates, " ")))
	digest := sha256.New()
	fmt.Fprintf(digest, "%q %t", stratum, len(recording.Gaps()) > 0) // one that cannot block stands for none that can
	for _, message := range messages {
		if message.Role != benchmark.RoleUser {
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
	for _, step := range recording.AllSteps() {
		if step.Kind == benchmark.StepTool || step.Kind == benchmark.StepHandOff {
			fmt.Fprintf(digest, "%q %t", step.Tool, world.Failed(*step.Step))
		}
	}
	return likeness(digest.Sum(nil))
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

func toolsOf(recording *benchmark.Sealed) (tools []string) {
	for _, step := range recording.AllSteps() {
		if step.Kind == benchmark.StepTool {
			tools = append(tools, step.Tool)
		}
	}
	return tools
}

// actionOf names what a turn did, for a stratum.
func actionOf(recording *benchmark.Sealed, manifest *benchmark.Manifest) string {
	action := "no tools"
	for _, tool := range toolsOf(recording) {
		if kind := world.KindOf(tool, manifest); kind == benchmark.Write || kind == benchmark.NeverFakeable {
			return tool
		}
		action = "reads only"
	}
	return action
}
