package surrogate

import (
	"regexp"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/privacy/detect"
	"github.com/benchcol/benchcol/internal/privacy/redact"
)

// towns finds the towns and regions that a conversation also names outside an
// address. There they stay, since the agent may have to know where a flight or
// a shop is. So they stay in the address too, or the two would disagree.
// So does the number of a flat, which says nothing once its street is replaced.
type towns struct {
	// outside says of each word of a town whether it also stands outside an address.
	outside  map[string]bool
	inStreet map[string]bool
	counted  bool
}

// townWord keeps the case of a short word, so that the state OR is not "or".
func townWord(word string) string {
	if len(word) < shortestPhrase {
		return word
	}
	return strings.ToLower(word)
}

var unitWords = setOf("apt apartment suite ste unit flat floor room")

func (w *towns) learn(address string) {
	for i, line := range linesOf(address) {
		first, _ := tokenAt(line, 0)
		digits, isUnit := len(digitsOf(line)), unitWords[fold(first.in(line))]
		hasHouseNumber := digits > 0 && (i == 0 && digitsOf(first.in(line)) != "" || digits <= shortestPhrase && !endsInPostcode.MatchString(line))
		isStreet := !isUnit && (hasHouseNumber || namesStreet(line))
		if isStreet && (i > 0 || endsInTown(line)) {
			continue
		}
		for t := range tokens(line) {
			isUnit = isUnit || unitWords[fold(t.in(line))]
			switch word := townWord(t.in(line)); {
			case isStreet && !isUnit:
				w.inStreet[word] = true
			case isUnit || !isDigit(rune(word[0])):
				w.outside[word] = false
			}
		}
	}
}

var endsInPostcode = regexp.MustCompile(`(?i)\b[a-z]{1,2}\d[a-z\d]? \d[a-z]{2}$`)

// endsInTown reports whether a street's line runs on, with no comma, to a postal code.
func endsInTown(line string) bool {
	words := strings.Fields(line)
	return len(digitsOf(words[len(words)-1])) > shortestPhrase || endsInPostcode.MatchString(line)
}

// townStays must not be asked before every text was learned.
func (c *Conversation) townStays(word string) bool {
	w := &c.towns
	if !w.counted && len(w.outside) > 0 {
		w.counted = true
		withoutAddresses := redact.Substitution{
			Detects: func(found redact.Found) bool { return found.Kind == detect.Address },
			Replace: func(redact.Found) string { return " " },
		}
		for text, known := range c.texts {
			if known.hasAddress {
				text, _ = c.Redactor.Substitute(withoutAddresses, text, known.key)
			}
			for t := range tokens(text) {
				if _, isTown := w.outside[townWord(t.in(text))]; isTown {
					w.outside[townWord(t.in(text))] = true
				}
			}
		}
	}
	return w.outside[townWord(word)] && !w.inStreet[townWord(word)]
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
	return len(words) > 1 && (slices.ContainsFunc(words, func(word string) bool { return streetWords[word] }) ||
		slices.ContainsFunc(words[1:], func(word string) bool { return word != "ct" && endsStreet(word) })) // CT is a state too
}

// address returns an address's surrogate, with the towns that stay.
func (c *Conversation) address(value string) string {
	staying := map[string]bool{}
	for t := range tokens(value) {
		if word := t.in(value); c.townStays(word) && !c.names.words[fold(word)] {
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
