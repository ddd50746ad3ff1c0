// Package prose reads what a text says apart from how it is written: its words
// and its figures, in any script.
package prose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

const stemLetters = 5

// unspaced scripts do not mark where a word ends. Korean does, but joins its
// particles to the word.
var unspaced = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}

// Fold removes the differences of case, width, accents and digits' scripts.
func Fold(text string) string {
	text = plain(text)
	if isASCII(text) {
		return strings.ToLower(text)
	}
	return norm.NFC.String(strings.Map(func(r rune) rune {
		// The marks of later scripts are their vowels. U+0640 stretches Arabic.
		if (r < 0x0900 && unicode.Is(unicode.Mn, r)) || r == '\u0640' {
			return -1
		}
		return r
	}, norm.NFD.String(cases.Fold().String(text))))
}

// plain gives characters their usual width, and numbers their ASCII form.
func plain(text string) string {
	if isASCII(text) {
		return text
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '٫':
			return '.'
		case r == '٬':
			return ','
		case r == '’':
			return '\''
		case r == '‐':
			return '-'
		case unicode.Is(unicode.Cf, r):
			return -1
		case r >= utf8.RuneSelf && unicode.IsDigit(r):
			// Unicode lays out each script's digits from zero to nine.
			zero := r
			for unicode.IsDigit(zero - 1) {
				zero--
			}
			return '0' + (r-zero)%10
		}
		return r
	}, norm.NFKC.String(text))
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

// Words lists a text's words and numbers in order, folded. A script that is
// written without spaces gives each pair of neighbouring characters.
func Words(text string) []string {
	var words []string
	isGap := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) }
	for field := range strings.FieldsFuncSeq(Fold(text), isGap) {
		for field != "" {
			inPairs := startsUnspaced(field)
			end := strings.IndexFunc(field, func(r rune) bool { return isUnspaced(r) != inPairs })
			if end < 0 {
				end = len(field)
			}
			if run := field[:end]; inPairs {
				words = append(words, pairs([]rune(run))...)
			} else {
				words = append(words, run)
			}
			field = field[end:]
		}
	}
	return words
}

func isUnspaced(r rune) bool {
	return r >= 0x0E00 && (r == 'ー' || unicode.In(r, unspaced...))
}

func startsUnspaced(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return isUnspaced(first)
}

func pairs(run []rune) []string {
	var all []string
	for i := range max(len(run)-1, 1) {
		all = append(all, string(run[i:min(i+2, len(run))]))
	}
	return all
}

// ContentWords lists the stems of the words that carry a text's subject, once
// each and in order. It leaves out figures, and words of grammar such as "not".
func ContentWords(text string) []string {
	var stems []string
	seen := map[string]bool{}
	for _, word := range Words(text) {
		if !isContent(word) {
			continue
		}
		if stem := Stem(word); !seen[stem] {
			seen[stem] = true
			stems = append(stems, stem)
		}
	}
	return stems
}

func isContent(word string) bool {
	if startsUnspaced(word) {
		// Japanese writes its grammar in hiragana.
		return utf8.RuneCountInString(word) > 1 && !strings.ContainsFunc(word, func(r rune) bool { return unicode.Is(unicode.Hiragana, r) })
	}
	return utf8.RuneCountInString(word) > 2 && !grammar[word] && !strings.ContainsFunc(word, unicode.IsDigit)
}

// IsGrammar reports whether one of Words is a word of grammar that ContentWords knows.
func IsGrammar(word string) bool { return grammar[word] }

// Stem makes most forms of one of Words alike. Languages mostly inflect a word
// at its end, so it keeps the start.
func Stem(word string) string {
	if startsUnspaced(word) || strings.ContainsFunc(word, unicode.IsDigit) {
		return word
	}
	const shortest = 3
	for _, article := range []string{"وال", "بال", "لل", "ال"} {
		if rest, cut := strings.CutPrefix(word, article); cut && utf8.RuneCountInString(rest) >= shortest {
			word = rest
			break
		}
	}
	for _, ending := range endings {
		if rest, cut := strings.CutSuffix(word, ending); cut && utf8.RuneCountInString(rest) >= shortest {
			word = rest
			break
		}
	}
	letters := slices.Compact([]rune(word))
	return string(letters[:min(len(letters), stemLetters)])
}
