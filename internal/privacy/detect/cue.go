package detect

import (
	"math/bits"
	"slices"
	"strings"
)

// cue is a set of meanings that a word has for the detectors.
type cue uint64

// Lingering cues let a value within the next few words be read more loosely.
const (
	cueCard cue = 1 << iota
	cuePhone
	cueNationalID
	cueMemberID
	cueBank
	cueBirth
	cuePIN
	cuePostalCode
	cueAddress
	cueContact // hints at a phone number, but is common without one
	cueDwelling
	cueReference // announces an id or a time, and so ends the other cues
	cueExample   // what follows is an illustration

	lingeringCues = iota
)

// The other cues start a detector at the word itself.
const (
	cuePassword cue = 1 << (lingeringCues + iota)
	cueSecurityAnswer
	cueUsername
	cueName
	cueWho
	cueToken
	cueBearer
	cueBegin
	cueSelfNaming
	cueTitle
	cueIntroduction
	cueGreeting
	cuePersonRole
	cueGivenName   // spares most words in lower case the lexicon
	cueStreetFirst // the street's type comes before its name
	cueStreetLast
	cueBox
	cueUnit
	cueDigit
	cueNumeral
	cueMailHost
	cueMonth
	cueForeign  // of a language other than English
	cueEndsPair // the second word of a pair
)

var cueHeadings = map[string]cue{
	"card": cueCard, "phone": cuePhone, "national id": cueNationalID, "member id": cueMemberID, "bank": cueBank,
	"birth": cueBirth, "pin": cuePIN, "postal code": cuePostalCode, "address": cueAddress | cueDwelling,
	"contact": cueContact, "dwelling": cueDwelling, "reference": cueReference, "example": cueExample,
	"password": cuePassword, "security answer": cueSecurityAnswer, "username": cueUsername, "name": cueName,
	"who": cueWho, "token": cueToken, "bearer": cueBearer, "begin": cueBegin, "self naming": cueSelfNaming,
	"title": cueTitle, "introduction": cueIntroduction, "greeting": cueGreeting, "person": cuePersonRole,
	"street first": cueStreetFirst, "plain street": cueStreetLast, "box": cueBox, "month": cueMonth, "mail host": cueMailHost,
	"lone unit": cueUnit, "digit": cueDigit | cueNumeral, "numeral": cueNumeral,
}

// cueTable is an open-addressed table of the cue words and pairs.
type cueTable struct {
	slots [1 << 14]struct {
		hash uint64
		cue  cue
	}
	// present is a Bloom filter that is small enough to stay in the processor's cache.
	present [1 << 10]uint64
}

var cues = func() *cueTable {
	table := new(cueTable)
	for heading, meaning := range cueHeadings {
		for _, entry := range entries(heading) {
			if _, second, isPair := strings.Cut(entry, "+"); isPair {
				table.add(hashWord(second), cueEndsPair)
			}
			if wordAt(entry, 0).length() == 0 {
				continue
			}
			table.add(hashEntry(entry), meaning)
			if !slices.Contains(languages[english][heading], entry) {
				table.add(hashEntry(entry), cueForeign)
			}
		}
	}
	for name := range listedIn("given-names") {
		if len(name) > 2 && !slices.Contains(languages[english]["function"], name) {
			table.add(hashWord(name), cueGivenName)
		}
	}
	return table
}()

func (t *cueTable) find(hash uint64) int {
	i := int(hash >> 50)
	for t.slots[i].cue != 0 && t.slots[i].hash != hash {
		i = (i + 1) % len(t.slots)
	}
	return i
}

func presenceMask(hash uint64) uint64 { return 1<<(hash>>48&63) | 1<<(hash>>42&63) }

func (t *cueTable) add(hash uint64, meaning cue) {
	t.present[hash>>54] |= presenceMask(hash)
	slot := &t.slots[t.find(hash)]
	slot.hash, slot.cue = hash, slot.cue|meaning
}

func (t *cueTable) mayHold(hash uint64) bool {
	mask := presenceMask(hash)
	return t.present[hash>>54]&mask == mask
}

func (t *cueTable) of(hash uint64) cue {
	if !t.mayHold(hash) {
		return 0
	}
	return t.slots[t.find(hash)].cue
}

func (w word) cue() cue { return cues.of(w.hash) }

func (c cue) has(meaning cue) bool { return c&meaning != 0 }

// cueReach is how many words a lingering cue carries.
const cueReach = 7

// recentCues holds, for each lingering cue, the last word that it reaches.
type recentCues [lingeringCues]int32

func (s *Scanner) remember(meaning cue) {
	if meaning&cueReference != 0 {
		s.recent = recentCues{}
	}
	for meaning &= 1<<lingeringCues - 1; meaning != 0; meaning &= meaning - 1 {
		s.recent[bits.TrailingZeros64(uint64(meaning))] = s.words + cueReach
	}
}

func (s *Scanner) forget(meaning cue) { s.recent[bits.TrailingZeros64(uint64(meaning))] = 0 }

// near reports whether the cue came within cueReach words.
func (s *Scanner) near(meaning cue) bool { return s.within(meaning, cueReach) }

func (s *Scanner) within(meaning cue, words int32) bool {
	until := s.recent[bits.TrailingZeros64(uint64(meaning))]
	return until != 0 && s.words <= until-cueReach+words
}

// cueAfter returns the meanings of the few words that follow position i in its sentence.
func (s *Scanner) cueAfter(i int) (meaning cue) {
	for range 4 {
		w := wordAt(s.text, skip(s.text, i, 3, func(c byte) bool { return isOneOf(c, " (-") }))
		if !w.alphabetic(s.text) {
			break
		}
		meaning, i = meaning|w.cue(), w.end
	}
	return meaning
}
