package observe

import (
	"regexp"
	"slices"
	"strings"
)

// UnknownTool stands in a report for a name that may be case text.
const UnknownTool = "[an unknown tool]"

var (
	// notOfAName finds what a programmer's name for a tool would not have.
	notOfAName = regexp.MustCompile(`[^\w.:/-]|\d{3}`)
	nameWord   = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\p{Lu}+`)
)

// LooksInvented reports whether a tool's name may be case text. A model writes
// the name of its call, and sometimes runs the arguments into it.
func LooksInvented(name string, surrogates []string) bool {
	words := spacedWords(name)
	return notOfAName.MatchString(name) || slices.ContainsFunc(surrogates, func(value string) bool {
		spaced := spacedWords(value)
		return strings.TrimSpace(spaced) != "" && strings.Contains(words, spaced)
	})
}

func spacedWords(text string) string {
	return " " + strings.ToLower(strings.Join(nameWord.FindAllString(text, -1), " ")) + " "
}
