package surrogate

import (
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/privacy/detect"
)

// towns finds the towns and regions that a conversation also names outside an
// address. There they stay, since the agent may have to know where a flight or
// a shop is. So they stay in the address too, or the two would disagree.
type towns struct {
	// outside counts each town's occurrences, less those in an address.
	outside map[string]int
	counted bool
}

// townWord keeps the case of a short word, so that the state OR is not "or".
func townWord(word string) string {
	if len(word) < shortestPhrase {
		return word
	}
	return strings.ToLower(word)
}

func (w *towns) learn(address string) {
	for i, line := range linesOf(address) {
		digits := len(digitsOf(line))
		hasHouseNumber := digits > 0 && (i == 0 || digits <= shortestPhrase)
		if hasHouseNumber || namesStreet(line) {
			continue
		}
		for t := range tokens(line) {
			if word := t.in(line); !isDigit(rune(word[0])) {
				w.outside[townWord(word)]--
			}
		}
	}
}

// stays must not be asked before every text was learned.
func (w *towns) stays(word string, texts map[string]*reading) bool {
	if !w.counted && len(w.outside) > 0 {
		w.counted = true
		for text := range texts {
			for t := range tokens(text) {
				if n, isTown := w.outside[townWord(t.in(text))]; isTown {
					w.outside[townWord(t.in(text))] = n + 1
				}
			}
		}
	}
	return w.outside[townWord(word)] > 0
}

func linesOf(address string) []string {
	return strings.FieldsFunc(address, func(r rune) bool { return r == ',' || r == '\n' })
}

var streetWords = setOf("street road avenue lane drive boulevard way court place terrace highway rue calle")

var streetAbbreviations = setOf("st rd ave ln dr blvd ct pl hwy")

func endsStreet(word string) bool {
	return streetWords[essence(word)] || streetAbbreviations[essence(word)]
}

func namesStreet(line string) bool {
	words := strings.Fields(fold(line))
	return len(words) > 1 && slices.ContainsFunc(words, func(word string) bool { return streetWords[word] })
}

// address returns an address's surrogate, with the towns that stay.
func (c *Conversation) address(value string) string {
	staying := map[string]bool{}
	for t := range tokens(value) {
		if word := t.in(value); c.towns.stays(word, c.texts) && !c.names.words[fold(word)] {
			staying[fold(word)] = true
		}
	}
	if len(staying) == 0 {
		return c.Key.Of(detect.Address, value)
	}
	return eachToken(value, func(word string) string {
		if staying[fold(word)] || addressWords[fold(word)] {
			return word
		}
		return c.Key.word(word)
	})
}
