package surrogate

import (
	"regexp"
	"strings"

	"github.com/benchcol/benchcol/internal/privacy/detect"
	"github.com/benchcol/benchcol/internal/privacy/redact"
)

// identifierForm matches what a user's own pattern is likely to have found.
var identifierForm = regexp.MustCompile(`[\pL\d]+(?:[-_./][\pL\d]+)*`)

// kindUnknown sorts last, so that a detector's kind for the same range wins.
const kindUnknown detect.Kind = "~"

// AsRecorded gives the text that recording made of text, so that the two can be
// compared. What recording found depends on its release and its policy, so a
// value changes only into a surrogate of it that recorded holds.
func (k Key) AsRecorded(text, recorded string) string {
	held := map[string]bool{}
	for t := range tokens(recorded) {
		held[t.in(recorded)] = true
	}
	wordForWord := func(value string) string {
		return eachToken(value, func(word string) string {
			if invented := k.word(word); held[invented] {
				return invented
			}
			return word
		})
	}
	isNew := func(value string) bool {
		for t := range tokens(value) {
			if !held[t.in(value)] {
				return true
			}
		}
		return false
	}
	conversation := NewConversation(Settings{Key: k})
	conversation.Learn(text)
	rewritten, _ := redact.Substitution{
		Find: func(matches []detect.Match, leaf string) []detect.Match {
			for _, at := range identifierForm.FindAllStringIndex(leaf, -1) {
				if isNew(leaf[at[0]:at[1]]) {
					matches = append(matches, detect.Match{Start: at[0], End: at[1], Kind: kindUnknown})
				}
			}
			return conversation.find(matches, leaf)
		},
		Detects: func(redact.Found) bool { return true },
		Replace: func(found redact.Found) string {
			for _, form := range []string{
				found.Value, conversation.surrogateOf(found), k.formerly(found.Kind, found.Value), k.Of(kindUnknown, found.Value),
			} {
				if !isNew(form) && strings.Contains(recorded, form) {
					return form
				}
			}
			return wordForWord(found.Value)
		},
	}.Apply(text)
	return rewritten
}
