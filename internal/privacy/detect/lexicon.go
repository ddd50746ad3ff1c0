package detect

import (
	_ "embed"
	"strings"
	"sync"
)

var (
	//go:embed lexicon/words.txt
	ordinaryWords string
	//go:embed lexicon/given-names.txt
	givenNames string
	//go:embed lexicon/surnames.txt
	surnames string
)

// listing says which of the word lists hold a word.
type listing uint8

const (
	ordinary listing = 1 << iota
	givenName
	surname
	calendar // a month or weekday: capitalised anywhere, and some are names too
)

// computingWords are ordinary in an agent's text, though a general list lacks them.
const computingWords = `admin api app assistant bot boolean chatbot config customer dev email emails
false integer json login logout null online redacted refund refunds reset url username`

const calendarWords = `january february march april may june july august september october november december
monday tuesday wednesday thursday friday saturday sunday`

var lexicon = sync.OnceValue(func() map[uint64]listing {
	words := make(map[uint64]listing, 24_000)
	add := func(list string, as listing) {
		for word := range strings.FieldsSeq(list) {
			words[hashWord(word)] |= as
		}
	}
	add(ordinaryWords, ordinary)
	add(computingWords, ordinary)
	add(calendarWords, ordinary|calendar)
	add(givenNames, givenName)
	add(surnames, surname)
	return words
})

func (w word) listed(as listing) bool { return lexicon()[w.hash]&as != 0 }

// IsOrdinary reports whether text is an everyday English word, in any case.
func IsOrdinary(text string) bool { return lexicon()[hashWord(strings.ToLower(text))]&ordinary != 0 }
