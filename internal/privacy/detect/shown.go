package detect

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"
	"unicode/utf8"
)

// Shown holds the names, addresses and other values that one span has shown, so
// that they are found again where nothing announces them. The zero value is empty.
type Shown struct {
	index       map[uint64]shownAs
	order       []uint64
	present     [4]uint64 // a bit for each word, which spares most lookups
	names       []string  // the words that are long enough to be known when misspelt
	lone        string    // the last name of one word
	values      []shownValue
	ideographic []string // names in Chinese characters
}

type shownAs uint8

const (
	inName shownAs = 1 << iota
	inAddress
	unusualWord // no ordinary word, so its case does not matter
	nameAlone   // distinctive enough to count without another word of the name
	inHandle    // a user name, or a name's words written together
	opensValue  // the first word of a value that counts only as it was written
)

// Reset empties the set.
func (s *Shown) Reset() {
	if len(s.order) > maxFilteredWords {
		*s = Shown{}
	}
	clear(s.index)
	s.present, s.lone, s.values = [4]uint64{}, "", s.values[:0]
	s.order, s.names, s.ideographic = s.order[:0], s.names[:0], s.ideographic[:0]
}

// Empty reports whether nothing has been learnt.
func (s *Shown) Empty() bool { return len(s.order) == 0 }

// Learn adds a value that was found.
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
	case Secret, Phone, Card, BankAccount, NationalID, MemberID, BirthDate:
		s.learnValue(kind, value)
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
		if as&(nameAlone|inHandle|opensValue) != 0 {
			weight++
		}
	}
	if weight >= 2 {
		for _, name := range s.names {
			fingerprint += hashWord(name)
		}
		for _, v := range s.values {
			fingerprint += v.hash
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
