package surrogate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/privacy/detect"
	"github.com/benchcol/benchcol/internal/privacy/redact"
)

// stored holds the surrogates of a conversation that was protected before.
type stored struct {
	// surrogates has the longest first.
	surrogates []string
	essences   []string
	words      map[string]bool
}

// LearnStored names surrogates that stay as they are, and must come before Learn.
// It works the names and mailboxes back from them, to find what else gives those away.
func (c *Conversation) LearnStored(surrogates []string) {
	c.stored = stored{surrogates: slices.Clone(surrogates), words: map[string]bool{}}
	slices.SortFunc(c.stored.surrogates, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	for _, surrogate := range c.stored.surrogates {
		c.stored.essences = append(c.stored.essences, essence(surrogate))
		for t := range tokens(surrogate) {
			c.stored.words[fold(t.in(surrogate))] = true
		}
		c.phones.avoid(surrogate)
		if local, _, isEmail := strings.Cut(surrogate, "@"); isEmail {
			if local, ok := c.Key.restore(local[:max(0, strings.LastIndexByte(local, '.'))]); ok {
				c.learnMailbox(local)
			}
		} else if name, ok := c.Key.restore(surrogate); ok && digitsOf(name) == "" {
			c.learn(detect.Name, name)
		}
	}
}

// restore undoes words, and reports false for what that did not make.
func (k Key) restore(invented string) (value string, ok bool) {
	ok = invented != ""
	return eachToken(invented, func(word string) string {
		if titles[fold(word)] {
			return word
		}
		original, isInvented := k.originalWord(word)
		ok = ok && isInvented
		return original
	}), ok
}

func isWordForWord(kind detect.Kind) bool {
	return kind == detect.Name || kind == detect.Address || kind == detect.Username
}

// around replaces what is not yet a surrogate in a value. It reports false if no part of the value is one.
func (s *stored) around(found redact.Found, replace func(string) string) (string, bool) {
	if len(s.surrogates) == 0 {
		return "", false
	}
	value, plain := found.Value, essence(found.Value)
	if isWordForWord(found.Kind) {
		touched := false
		for t := range tokens(value) {
			word := fold(t.in(value))
			touched = touched || (s.words[word] && !isGeneric(word))
		}
		if !touched {
			return "", false
		}
		return eachToken(value, func(word string) string {
			// An everyday word beside a surrogate looks like a name only because of it.
			if s.words[fold(word)] || isGeneric(fold(word)) || (found.Kind == detect.Name && word == fold(word) && detect.IsOrdinary(word)) {
				return word
			}
			return replace(word)
		}), true
	}
	if slices.ContainsFunc(s.essences, func(whole string) bool {
		return whole == plain || (len(plain) >= subscriberDigits && strings.Contains(whole, plain))
	}) {
		return value, true
	}
	for _, surrogate := range s.surrogates {
		at := strings.Index(value, surrogate)
		if at < 0 || len(surrogate) < subscriberDigits || !standsAlone(value, at, at+len(surrogate)) {
			continue
		}
		rest := func(part string) string {
			if len(essence(part)) < shortestPhrase {
				return part
			}
			if replaced, ok := s.around(redact.Found{Kind: found.Kind, Value: part}, replace); ok {
				return replaced
			}
			return replace(part)
		}
		return rest(value[:at]) + surrogate + rest(value[at+len(surrogate):]), true
	}
	return "", false
}

// Explains reports whether this or an older release could have made a surrogate
// of a value in this conversation, every text of which must have been rewritten.
func (c *Conversation) Explains(surrogate string) bool {
	if c.explained == nil {
		c.explained = map[string]bool{}
		for found, invented := range c.invented {
			for t := range tokens(invented) {
				c.explained[fold(t.in(invented))] = true
			}
			former := c.Key.formerly(found.Kind, found.Value)
			for t := range tokens(former) {
				c.explained[fold(t.in(former))] = true
			}
		}
		for text := range c.texts {
			for t := range tokens(text) {
				c.explained[fold(t.in(text))] = true
			}
		}
	}
	// The second undoes code.
	return c.explainsWords(surrogate) || c.explainsWords(laidOutAs(surrogate, c.Key.shift("word", essence(surrogate), -1)))
}

func (c *Conversation) explainsWords(text string) bool {
	for t := range tokens(text) {
		if word := fold(t.in(text)); !c.explained[word] {
			if original, ok := c.Key.originalWord(word); !ok || !c.explained[original] {
				return false
			}
		}
	}
	return true
}
