package detect

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// Shown holds the words of the names and addresses that one span has shown, so
// that they are found again where nothing announces them. The zero value is empty.
type Shown struct {
	index map[uint64]shownAs
	order []uint64
}

type shownAs uint8

const (
	inName shownAs = 1 << iota
	inAddress
	unusualWord // no ordinary word, so its case does not matter
	nameAlone   // distinctive enough to count without another word of the name
)

// Reset empties the set.
func (s *Shown) Reset() {
	if len(s.order) > maxFilteredWords {
		*s = Shown{}
	}
	clear(s.index)
	s.order = s.order[:0]
}

// Empty reports whether nothing has been learnt.
func (s *Shown) Empty() bool { return len(s.order) == 0 }

// Learn adds a value that was found, if it is or spells a name or a street address.
func (s *Shown) Learn(kind Kind, value string) {
	var as shownAs
	switch kind {
	case Name:
		as = inName
	case Address:
		// A town or a postal code alone is no more personal elsewhere than any other.
		if t := count(value); t.spaces == 0 || t.digits == 0 {
			return
		}
		as = inAddress
	case Email:
		// ida.lovell@… spells a name, whose words count only together.
		value, _, _ = strings.Cut(value, "@")
		first := wordAt(value, 0)
		second := wordAt(value, first.end+1)
		second.end = skipBack(value, second.end, second.length(), isDigit)
		if first.length() < 2 || second.length() < 2 || first.listed(ordinary) && !first.listed(givenName) {
			return
		}
		value, as = value[:second.end], inName
	default:
		return
	}
	if s.index == nil {
		s.index = map[uint64]shownAs{}
	}
	for w := range words(value) {
		old, known := s.index[w.hash]
		if w.cue()&cueTitle != 0 && kind == Name {
			continue
		}
		if !known {
			s.order = append(s.order, w.hash)
		}
		lists := lexicon()[w.hash]
		if kind == Name && w.length() > 2 && lists&calendar == 0 && !nameParticles.has(w) {
			old |= nameAlone
		}
		if lists&ordinary == 0 {
			old |= unusualWord
		}
		s.index[w.hash] = old | as
	}
}

// maxFilteredWords is how many words are worth testing against a filter one by one.
const maxFilteredWords = 256

// In reports whether a text with this filter may hold a match. If so, equal
// fingerprints mean that Scan finds the same in it.
func (s *Shown) In(filter WordFilter) (fingerprint uint64, ok bool) {
	if len(s.order) > maxFilteredWords {
		return 0, true
	}
	weight := 0
	for _, hash := range s.order {
		if !filter.mayHold(hash) {
			continue
		}
		as := s.index[hash]
		mixed := (hash + uint64(as)) * 0xD6E8FEB86659FD93
		fingerprint += (mixed ^ mixed>>32) * 0xD6E8FEB86659FD93
		weight++
		if as&nameAlone != 0 {
			weight++
		}
	}
	return fingerprint, weight >= 2
}

// Scan appends the runs of shown words in text.
func (s *Shown) Scan(matches []Match, text string) []Match {
	var run shownRun
	for w := range words(text) {
		as := s.index[w.hash]
		if as == 0 || as&unusualWord == 0 && !w.capitalised(text) && run.as&inAddress&as == 0 {
			continue
		}
		if run.as&as == 0 || !joins(text[run.end:w.start], run.as&as) || w.hash == run.last {
			matches = run.appendTo(matches)
			run = shownRun{start: w.start, as: as & (inName | inAddress)}
		}
		run.as &= as
		run.end, run.last, run.words = w.end, w.hash, run.words+1
		run.lettered = run.lettered || !isDigit(text[w.start]) && w.length() > 2
		run.alone = run.alone || as&nameAlone != 0 && (as&unusualWord != 0 || !w.startsSentence(text)) && !w.isCode(text)
	}
	return run.appendTo(matches)
}

// isCode reports whether w is an abbreviation or part of an identifier, so that
// a customer called Mia or Claude leaves MIA and claude-sonnet alone.
func (w word) isCode(text string) bool {
	if isLower(text[w.start]) {
		return isOneOf(at(text, w.end), ".-") && isAlnum(at(text, w.end+1)) || isOneOf(at(text, w.start-1), ".-") && isAlnum(at(text, w.start-2))
	}
	return w.length() == 3 && isUpper(text[w.end-1])
}

// joins reports whether a gap can stand between two words of one name or address.
func joins(gap string, as shownAs) bool {
	switch gap {
	case " ", "-", "'", ".":
		return true
	case ", ", ". ", "., ", "\n":
		return as&inAddress != 0
	}
	return false
}

type shownRun struct {
	start, end, words int
	last              uint64
	as                shownAs
	alone             bool // one of its words is a name even on its own
	lettered          bool
}

func (r shownRun) appendTo(matches []Match) []Match {
	switch {
	case r.as == inAddress && r.words > 1 && r.lettered:
		return append(matches, Match{r.start, r.end, Address})
	case r.alone || r.as&inName != 0 && r.words > 1:
		return append(matches, Match{r.start, r.end, Name})
	}
	return matches
}

// words yields the words of text that are outside markers and base64 data.
func words(text string) iter.Seq[word] {
	return func(yield func(word) bool) {
		var blobs blobSkipper
		for i := 0; i < len(text); {
			if starts[text[i]] != startsWord {
				if text[i] == '[' {
					i += max(MarkerLength(text[i:])-1, 0)
				}
				i++
				continue
			}
			w := wordAt(text, i)
			if w.end == i {
				_, size := utf8.DecodeRuneInString(text[i:])
				i += size
			} else if end := blobs.skip(text, w); end > 0 {
				i = end
			} else if i = w.end; !yield(w) {
				return
			}
		}
	}
}
