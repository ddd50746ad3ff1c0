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
	index       []int32 // open-addressed: 1 + a place in order
	order       []shownWord
	names       []string // the words that are long enough to be known when misspelt
	lone        string   // the last name of one word
	values      []shownValue
	ideographic []string // names in Chinese characters
	recentWords
}

type shownWord struct {
	hash uint64
	mask uint64 // its bits in a WordFilter
	as   shownAs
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
	s.lone, s.values = "", s.values[:0]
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
		if first.length() >= 2 && second.length() >= 2 && s.lists(first)&(ordinary|givenName) != ordinary {
			s.learnWords(local[:second.end], inName)
		}
	}
}

// indexSlots for each word keep the index so empty that most lookups end at their first.
const indexSlots = 8

func (s *Shown) add(hash uint64, as shownAs) (isNew bool) {
	if len(s.index) <= indexSlots*len(s.order) {
		s.index = make([]int32, max(256, 2*len(s.index)))
		for i := range s.order {
			*s.slot(s.order[i].hash) = int32(i + 1)
		}
	}
	slot := s.slot(hash)
	if *slot == 0 {
		s.order = append(s.order, shownWord{hash: hash, mask: filterMask(hash)})
		*slot = int32(len(s.order))
	}
	w := &s.order[*slot-1]
	isNew, w.as = w.as&as != as, w.as|as
	return isNew
}

func (s *Shown) slot(hash uint64) *int32 {
	// The secret keeps a sender from choosing words that crowd together.
	for i := int(mix(nameSecret, hash) >> 1); ; i++ {
		if slot := &s.index[i&(len(s.index)-1)]; *slot == 0 || s.order[*slot-1].hash == hash {
			return slot
		}
	}
}

func (s *Shown) lookUp(hash uint64) shownAs {
	if !s.Empty() {
		if place := *s.slot(hash); place != 0 {
			return s.order[place-1].as
		}
	}
	return 0
}

func (s *Shown) learnWords(value string, as shownAs) {
	for w := range words(value) {
		s.add(w.hash, as|unusualIf(s.lists(w)))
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
		lists := s.lists(w)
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
	if w := wordAt(handle, 0); w.end == len(handle) && w.length() >= minSpelt && !isDigit(handle[0]) && !s.lists(w).has(dictionary|glue|noPerson) && !sharedAccounts.has(w) {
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
	for _, w := range s.order {
		if filter[filter.index(w.hash)]&w.mask != w.mask {
			continue
		}
		hash, as := w.hash, w.as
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
