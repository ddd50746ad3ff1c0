package surrogate

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/benchcol/benchcol/internal/privacy/detect"
	"github.com/benchcol/benchcol/internal/privacy/redact"
)

// The words of an erased name are other people's too. So they are erased only
// in the conversations that hold both the first and the last of them.

// namePart is one word of an erased name.
type namePart struct {
	// name is a keyed hash of the whole.
	name  string
	place placeInName
}

type placeInName uint8

const (
	inTheMiddle placeInName = iota
	atTheStart
	atTheEnd
	atBothEnds = atTheStart | atTheEnd
)

const (
	partSeparator = ":part:"
	maxNameWords  = 6
)

// partDigests returns a digest for each word of a full name, and for its
// surrogate. To an older release they are digests that match nothing.
func (k Key) partDigests(value string) (digests []string) {
	var words []string
	for t := range tokens(value) {
		if word := fold(t.in(value)); utf8.RuneCountInString(word) > 1 && !titles[word] {
			words = append(words, word)
		}
	}
	if len(words) < 2 || len(words) > maxNameWords || !strings.Contains(value, " ") || strings.ContainsAny(value, "@0123456789") || namesStreet(value) {
		return nil
	}
	name := k.Sum("erased name", []byte(essence(value)))
	for i, word := range words {
		place := inTheMiddle
		if i == 0 {
			place = atTheStart
		} else if i == len(words)-1 {
			place = atTheEnd
		}
		for _, form := range []string{word, k.word(word)} {
			digests = append(digests, fmt.Sprintf("%s%s%d %x", k.digest(form), partSeparator, place, name[:8]))
		}
	}
	return digests
}

func readPartDigest(digest string) (word string, part namePart, ok bool) {
	word, rest, ok := strings.Cut(digest, partSeparator)
	_, err := fmt.Sscan(rest, &part.place, &part.name)
	return word, part, ok && err == nil
}

// partsAt returns what a token is of erased names, unless it reads as an everyday word there.
func (e *Erased) partsAt(text string, t token) []namePart {
	word := fold(t.in(text))
	if !e.sieves[e.key.sieveOf(word)] {
		return nil
	}
	if parts := e.parts[e.key.digest(word)]; len(parts) > 0 && readsAsName(text, t) {
		return parts
	}
	return nil
}

// HasNames reports whether a full name was erased, so that Sightings are worth gathering.
func (e *Erased) HasNames() bool { return len(e.parts) > 0 }

// Sightings says which ends of each erased name a conversation holds.
type Sightings map[string]placeInName

// Sight adds what a text holds.
func (e *Erased) Sight(sightings Sightings, text string) {
	redact.Substitution{Find: func(matches []detect.Match, leaf string) []detect.Match {
		// In the full name, a word counts however it reads alone.
		full := e.find(nil, leaf)
		for t := range tokens(leaf) {
			parts := e.partsAt(leaf, t)
			for len(full) > 0 && full[0].End <= t.start {
				full = full[1:]
			}
			if len(full) > 0 && full[0].Start <= t.start {
				parts = e.parts[e.key.digest(fold(t.in(leaf)))]
			}
			for _, part := range parts {
				sightings[part.name] |= part.place
			}
		}
		return matches
	}}.Apply(text)
}

// Given returns an Erased for one conversation, which also destroys the words of the names that it holds.
func (e *Erased) Given(sightings Sightings) *Erased {
	own := *e
	own.held = map[string]bool{}
	for name, places := range sightings {
		if places == atBothEnds {
			own.held[name] = true
		}
	}
	return &own
}
