package detect

import (
	"cmp"
	"hash/maphash"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

// Shown holds the words of the names and addresses that one span has shown, so
// that they are found again where nothing announces them. The zero value is empty.
type Shown struct {
	index       map[uint64]shownAs
	order       []uint64
	present     [4]uint64 // a bit for each word, which spares most lookups
	names       []string  // the words that are long enough to be known when misspelt
	lone        string    // the last name of one word
	ideographic []string  // names in Chinese characters
}

type shownAs uint8

const (
	inName shownAs = 1 << iota
	inAddress
	unusualWord // no ordinary word, so its case does not matter
	nameAlone   // distinctive enough to count without another word of the name
	inHandle    // a user name, or a name's words written together
)

// Reset empties the set.
func (s *Shown) Reset() {
	if len(s.order) > maxFilteredWords {
		*s = Shown{}
	}
	clear(s.index)
	s.present, s.lone = [4]uint64{}, ""
	s.order, s.names, s.ideographic = s.order[:0], s.names[:0], s.ideographic[:0]
}

// Empty reports whether nothing has been learnt.
func (s *Shown) Empty() bool { return len(s.order) == 0 }

// Learn adds a value that was found, if it is or spells a name, a user name or a street address.
func (s *Shown) Learn(kind Kind, value string) {
	switch kind {
	case Name:
		s.learnName(value)
	case Address:
		// A town or a postal code alone is no more personal elsewhere than any other.
		if t := count(value); t.spaces > 0 && t.digits > 0 {
			s.learnWords(value, inAddress)
		}
	case Username:
		s.learnHandle(value)
	case Email:
		local, _, _ := strings.Cut(value, "@")
		s.learnHandle(local)
		// ida.lovell@… spells a name, whose words count only together.
		first := wordAt(local, 0)
		second := wordAt(local, first.end+1)
		second.end = skipBack(local, second.end, second.length(), isDigit)
		if first.length() >= 2 && second.length() >= 2 && (!first.listed(ordinary) || first.listed(givenName)) {
			s.learnWords(local[:second.end], inName)
		}
	}
}

func (s *Shown) add(hash uint64, as shownAs) (isNew bool) {
	if s.index == nil {
		s.index = map[uint64]shownAs{}
	}
	old, known := s.index[hash]
	if !known {
		s.order = append(s.order, hash)
	}
	s.index[hash] = old | as
	s.present[hash>>62] |= 1 << (hash & 63)
	return old&as != as
}

func (s *Shown) lookUp(hash uint64) shownAs {
	if s.present[hash>>62]&(1<<(hash&63)) == 0 {
		return 0
	}
	return s.index[hash]
}

func (s *Shown) learnWords(value string, as shownAs) {
	for w := range words(value) {
		s.add(w.hash, as|unusualIf(w.lists()))
	}
}

func unusualIf(lists listing) shownAs {
	if lists.has(ordinary|glue) || lists.has(rareWord) && !lists.has(givenName|surname) {
		return 0
	}
	return unusualWord
}

// maxSpeltNames bounds the names with which each word is compared.
const maxSpeltNames = 16

func (s *Shown) learnName(value string) {
	if r, _ := runeAt(value, 0); isHan(r) && len(value) > utf8.UTFMax && len(s.ideographic) < maxSpeltNames && !slices.Contains(s.ideographic, value) {
		s.ideographic = append(s.ideographic, value)
		s.add(hashCharacter(r), nameAlone)
		return
	}
	var first, last string
	learnt := false
	for w := range words(value) {
		if w.cue().has(cueTitle) {
			continue
		}
		lists := w.lists()
		as := inName | unusualIf(lists)
		if w.length() > 2 && !lists.has(calendar) && !nameParticles.has(w) {
			as |= nameAlone
		}
		last = value[w.start:w.end]
		first = cmp.Or(first, last)
		if s.add(w.hash, as) {
			if learnt = true; w.length() >= minNearSpelling && len(s.names) < maxSpeltNames {
				s.names = append(s.names, last)
			}
		}
	}
	switch {
	case !learnt:
	case first != last:
		s.learnJoined(first, last)
	case s.lone != "": // a first and a last name under keys of their own
		s.learnJoined(s.lone, last)
		s.learnJoined(last, s.lone)
		s.lone = ""
	default:
		s.lone = last
	}
}

func (s *Shown) learnJoined(first, last string) {
	_, initial := runeAt(first, 0)
	s.learnHandle(first + last)
	s.learnHandle(first[:initial] + last)
}

// learnHandle adds a user name of one word, unless it is a word of the language too.
func (s *Shown) learnHandle(handle string) {
	if w := wordAt(handle, 0); w.end == len(handle) && w.length() >= minSpelt && !isDigit(handle[0]) && !w.listed(dictionary|glue|noPerson) && !sharedAccounts.has(w) {
		s.add(w.hash, inHandle|unusualWord)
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
		if as&(nameAlone|inHandle) != 0 {
			weight++
		}
	}
	if weight >= 2 {
		for _, name := range s.names {
			fingerprint += hashWord(name)
		}
		for _, name := range s.ideographic {
			fingerprint += maphash.String(keySeed, name)
		}
	}
	return fingerprint, weight >= 2
}

// MayBeIn reports whether a plain name, such as "gen_ai.usage", has a word that was shown.
func (s *Shown) MayBeIn(name string) bool {
	for i := 0; i < len(name) && !s.Empty(); {
		w := wordAt(name, i)
		if s.lookUp(w.hash) != 0 {
			return true
		}
		i = w.end + 1
	}
	return false
}

// Scan appends the runs of shown words in text.
func (s *Shown) Scan(matches []Match, text string) []Match {
	var run shownRun
	for w := range words(text) {
		as := s.lookUp(w.hash)
		if as == 0 {
			as = s.variant(text, w)
		}
		if as&(inHandle|inName|inAddress) == inHandle && !isOneOf(at(text, w.end), "@") {
			matches = append(matches, Match{w.start, w.end, handleKind(text, w)})
			continue
		}
		if as&(inName|inAddress) == 0 || as&unusualWord == 0 && !w.capitalised(text) && run.as&inAddress&as == 0 && !s.inLowerCaseName(text, w, as) {
			continue
		}
		if run.as&as == 0 || !joins(text[run.end:w.start], run.as&as) || w.hash == run.last {
			matches = run.appendTo(matches)
			run = shownRun{start: w.start, as: as & (inName | inAddress)}
		}
		run.as &= as
		run.end, run.last, run.words = w.end, w.hash, run.words+1
		run.lettered = run.lettered || !isDigit(text[w.start]) && w.length() > 2
		run.alone = run.alone || as&nameAlone != 0 && (as&unusualWord != 0 || w.capitalised(text) && !w.startsSentence(text) || isVocative(text, w)) && !w.isCode(text)
	}
	for _, name := range s.ideographic {
		for i := 0; ; i += len(name) {
			n := strings.Index(text[i:], name)
			if n < 0 {
				break
			}
			i += n
			matches = append(matches, Match{i, i + len(name), Name})
		}
	}
	return run.appendTo(matches)
}

// variant returns what a word that was not shown is of one that was: a user name that spells it, or a misspelling.
func (s *Shown) variant(text string, w word) shownAs {
	token := text[w.start:w.end]
	if isDigit(text[w.end-1]) {
		if !w.isNumberedHandle(text) {
			return 0
		}
		parts := 0
		for part, whole := range handleParts(token) {
			as := s.index[hashWord(part)]
			if whole && as&inName != 0 {
				parts++
			}
			if parts > 1 || as&(nameAlone|inHandle) != 0 && len(part) >= minSpelt && (as&unusualWord != 0 || !strings.Contains(token, "_")) {
				return inHandle
			}
		}
		return 0
	}
	for _, name := range s.names {
		if name[0]|0x20 == token[0]|0x20 && NearSpelling(token, name) {
			return inName | nameAlone | unusualWord
		}
	}
	return 0
}

// handleKind tells Kavya from kavya, where only kavya@… has been shown.
func handleKind(text string, w word) Kind {
	if w.titleCase(text) {
		return Name
	}
	return Username
}

// inLowerCaseName reports whether an everyday word stands beside another word of the name, or is said to its bearer.
func (s *Shown) inLowerCaseName(text string, w word, as shownAs) bool {
	before, after := wordBefore(text, w.start-1), wordAfter(text, w)
	return as&inName != 0 && (s.index[after.hash]&inName != 0 || at(text, w.start-1) == ' ' && s.index[before.hash]&inName != 0 || isVocative(text, w))
}

// isVocative reports whether w stands as the name of the person who is spoken to.
func isVocative(text string, w word) bool {
	gap := skipBack(text, w.start, 2, func(c byte) bool { return c == ' ' || c == ',' })
	before := wordBefore(text, gap)
	greeted := before.cue().has(cueGreeting|cueTitle) || before.is(text, "you") && wordBefore(text, before.start-1).cue().has(cueGreeting)
	return greeted && !startsClause(text, w) || (at(text, gap) == ',' || w.startsSentence(text)) && isOneOf(at(text, w.end), ",.!?") ||
		at(text, gap) == ',' && w.end == len(text)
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
