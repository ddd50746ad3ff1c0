package detect

import (
	"embed"
	"iter"
	"strings"
	"sync"
)

//go:embed lexicon/*.txt
var lexiconFiles embed.FS

// listing says which of the word lists hold a word, or a pair of words.
type listing uint16

const (
	ordinary listing = 1 << iota // an everyday English word
	rareWord
	givenName
	rareGivenName
	surname
	rareSurname
	place
	properNoun // capitalised, and neither a listed name nor a place
	brand
	calendar // a month or weekday: capitalised anywhere, and some are names too
	englishGrammar
	foreignGrammar
	filler
	thingNoun

	dictionary   = ordinary | rareWord
	anyGivenName = givenName | rareGivenName
	anySurname   = surname | rareSurname
	anyName      = anyGivenName | anySurname
	noPerson     = place | properNoun | brand | calendar
	// glue is the words around names, which are seldom part of one.
	glue = englishGrammar | foreignGrammar | filler
)

func (l listing) has(lists listing) bool { return l&lists != 0 }

// lexiconTable is open-addressed. A slot holds the upper bits of a hash, and the listing.
type lexiconTable [1 << lexiconBits]uint64

const lexiconBits = 18

func (t *lexiconTable) slot(hash uint64) *uint64 {
	for i := hash >> (64 - lexiconBits); ; i = (i + 1) % uint64(len(t)) {
		if t[i] == 0 || (t[i]^hash)>>16 == 0 {
			return &t[i]
		}
	}
}

func (t *lexiconTable) add(entry string, as listing) {
	hash := hashEntry(entry)
	*t.slot(hash) |= hash>>16<<16 | uint64(as)
}

func listedIn(file string) iter.Seq[string] {
	text, _ := lexiconFiles.ReadFile("lexicon/" + file + ".txt") // it is embedded
	return strings.SplitSeq(strings.TrimSpace(string(text)), "\n")
}

var lexicon = sync.OnceValue(func() *lexiconTable {
	table := new(lexiconTable)
	add := func(list []string, as listing) {
		for _, entry := range list {
			table.add(entry, as)
		}
	}
	// The common words go in first, and so are found at the first try.
	for _, list := range []struct {
		file string
		as   listing
	}{
		{"words", ordinary}, {"given-names", givenName}, {"surnames", surname}, {"places", place}, {"rare-words", rareWord},
		{"proper-nouns", properNoun}, {"rare-given-names", rareGivenName}, {"rare-surnames", rareSurname},
	} {
		for entry := range listedIn(list.file) {
			table.add(entry, list.as)
		}
	}
	for heading, as := range map[string]listing{
		"word": ordinary, "calendar": ordinary | calendar, "brand": brand, "filler": filler, "thing": thingNoun,
	} {
		add(entries(heading), as)
	}
	for language, headings := range languages {
		if language == english {
			add(headings["function"], ordinary|englishGrammar)
		} else {
			add(headings["function"], foreignGrammar)
			add(headings["greeting"], filler)
		}
	}
	return table
})

// Load reads the word lists, which the first scan would otherwise wait for.
func Load() { lexicon() }

func lookUp(hash uint64) listing { return listing(*lexicon().slot(hash)) }

// recentWords holds slots of the lexicon, which is too large for the processor's cache.
type recentWords [1024]uint64

// lists is w.lists for the words that every text repeats.
func (r *recentWords) lists(w word) listing {
	slot := &r[w.hash>>16%uint64(len(r))]
	if (*slot^w.hash)>>16 != 0 {
		*slot = w.hash>>16<<16 | uint64(w.lists())
	}
	return listing(*slot)
}

func (w word) lists() listing { return lookUp(w.hash) }

func (w word) listed(as listing) bool { return w.lists().has(as) }

// IsOrdinary reports whether text is an everyday English word, in any case.
func IsOrdinary(text string) bool { return lookUp(hashWord(text)).has(ordinary) }
