package detect

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"
)

// word is a run of letters, digits and underscores. Its hash ignores case, and
// stands for the word in every table.
type word struct {
	start, end int
	hash       uint64
}

func (w word) length() int { return w.end - w.start }

// folded maps each ASCII byte that can be inside a word to its lower case, and the others to 0.
var folded = func() (table [256]byte) {
	for c := range byte(utf8.RuneSelf) {
		if isAlnum(c) || c == '_' {
			table[c] = c | 0x20
		}
	}
	return table
}()

// isWordRune reports whether a non-ASCII rune is part of a word. Scripts that
// are written without spaces are not: their letters may touch any value.
func isWordRune(r rune) bool {
	const thai, georgian, hangulJamo, latinExtended, punctuation = 0x0E00, 0x10A0, 0x1100, 0x1E00, 0x2000
	spaced := r < thai || georgian <= r && r < hangulJamo || latinExtended <= r && r < punctuation
	return spaced && (unicode.IsLetter(r) || unicode.IsMark(r))
}

// wordAt reads the word that starts at i. It is empty if none does.
func wordAt(text string, i int) word {
	start, hash := i, uint64(0)
	for ; i < len(text); i += 8 {
		var eight uint64
		if i+8 <= len(text) {
			eight = binary.LittleEndian.Uint64([]byte(text[i : i+8]))
		} else {
			eight = lastBytes(text[i:])
		}
		n := bits.TrailingZeros64(outsideWord(eight)) &^ 7
		if n == 64 {
			hash = mix(hash, eight|lowerBits)
			continue
		}
		if byte(eight>>(n&63)) >= utf8.RuneSelf {
			break
		}
		if n > 0 {
			hash = mix(hash, (eight|lowerBits)&(1<<(n&63)-1))
		}
		return word{start, i + n/8, hash}
	}
	return restOfWord(text, min(start, len(text)), min(i, len(text)), hash)
}

// lastBytes reads from one to seven bytes, in pieces that may overlap.
func lastBytes(text string) uint64 {
	n := len(text)
	if n < 4 {
		return uint64(text[0]) | uint64(text[n/2])<<(n/2*8&63) | uint64(text[n-1])<<((n-1)*8&63)
	}
	return uint64(binary.LittleEndian.Uint32([]byte(text[:4]))) | uint64(binary.LittleEndian.Uint32([]byte(text[n-4:])))<<((n-4)*8&63)
}

const (
	eachByte  = 0x0101010101010101
	highBits  = 0x80 * eachByte
	lowerBits = 0x20 * eachByte
)

// outsideWord sets the high bit of each of eight bytes that is no ASCII letter, digit or underscore.
func outsideWord(eight uint64) uint64 {
	// Adding to a byte carries into its high bit if it is at least some value.
	const a, z, zero, nine, line = (0x80 - 'a') * eachByte, (0x7F - 'z') * eachByte, (0x80 - '0') * eachByte, (0x7F - '9') * eachByte, '_' * eachByte
	ascii := eight &^ highBits
	lower := ascii | lowerBits
	return (^((lower+a)&^(lower+z)|(ascii+zero)&^(ascii+nine))&((ascii^line)+0x7F*eachByte) | eight) & highBits
}

// restOfWord goes on one character at a time, beyond ASCII.
func restOfWord(text string, start, i int, hash uint64) word {
	eight, n := uint64(0), 0
	for i < len(text) {
		c, size := uint64(folded[text[i]]), 1
		if c == 0 {
			if text[i] < utf8.RuneSelf {
				break
			}
			var r rune
			if r, size = utf8.DecodeRuneInString(text[i:]); !isWordRune(r) {
				break
			}
			hash, c = mix(hash, uint64(unicode.ToLower(r))), utf8.RuneSelf
		}
		eight, n, i = eight|c<<(n&63), n+8, i+size
		if n == 64 {
			hash, eight, n = mix(hash, eight), 0, 0
		}
	}
	if n > 0 {
		hash = mix(hash, eight)
	}
	return word{start, i, hash}
}

// mix adds a piece to a hash. All of its bits depend on all of the piece's.
func mix(hash, piece uint64) uint64 {
	high, low := bits.Mul64(hash^piece, 0x9E3779B97F4A7C15)
	return high ^ low
}

const maxWordLookBack = 48

// wordBefore reads the word that ends at i, or the tail of a very long one.
func wordBefore(text string, i int) word {
	if i <= 0 {
		return word{}
	}
	start := i
	for i-start < maxWordLookBack {
		size := wordRuneBefore(text, start)
		if size == 0 {
			break
		}
		start -= size
	}
	return wordAt(text[:i], start)
}

// wordRuneBefore returns the size of the word character that ends at i, or 0.
func wordRuneBefore(text string, i int) int {
	if c := at(text, i-1); c < utf8.RuneSelf {
		return int(min(folded[c], 1))
	}
	if r, size := utf8.DecodeLastRuneInString(text[:i]); isWordRune(r) {
		return size
	}
	return 0
}

// InsideWord reports whether position i falls between two letters or digits.
func InsideWord(text string, i int) bool {
	if i >= len(text) || wordRuneBefore(text, i) == 0 || text[i-1] == '_' {
		return false
	}
	if text[i] < utf8.RuneSelf {
		return isAlnum(text[i])
	}
	r, _ := utf8.DecodeRuneInString(text[i:])
	return isWordRune(r)
}

// wordAfter reads the word that follows w after exactly one space.
func wordAfter(text string, w word) word {
	if at(text, w.end) != ' ' {
		return word{w.end, w.end, 0}
	}
	return wordAt(text, w.end+1)
}

func hashWord(text string) uint64 { return wordAt(text, 0).hash }

// wordSet is a small fixed vocabulary: an open-addressed table of hashes, mostly empty.
type wordSet []uint64

func newWordSet(words string) wordSet {
	list := strings.Fields(words)
	set := make(wordSet, 4<<bits.Len(uint(len(list))))
	for _, text := range list {
		hash := hashWord(text)
		set[set.find(hash)] = hash
	}
	return set
}

func (s wordSet) find(hash uint64) int {
	i := int(hash) & (len(s) - 1)
	for s[i] != 0 && s[i] != hash {
		i = (i + 1) & (len(s) - 1)
	}
	return i
}

func (s wordSet) has(w word) bool { return s[s.find(w.hash)] != 0 }

func (w word) is(text, lower string) bool {
	return w.length() == len(lower) && strings.EqualFold(text[w.start:w.end], lower)
}

func (w word) capitalised(text string) bool {
	if w.start >= w.end {
		return false
	}
	if text[w.start] < utf8.RuneSelf {
		return isUpper(text[w.start])
	}
	r, _ := utf8.DecodeRuneInString(text[w.start:])
	return unicode.IsUpper(r)
}

// alphabetic reports whether w is made of letters alone.
func (w word) alphabetic(text string) bool {
	for i := w.start; i < w.end; i++ {
		if isDigit(text[i]) || text[i] == '_' {
			return false
		}
	}
	return w.start < w.end
}

// titleCase reports whether w is capitalised like a name, not like an acronym or an id.
func (w word) titleCase(text string) bool {
	if !w.capitalised(text) || !w.alphabetic(text) {
		return false
	}
	// One more capital can follow a prefix, as in McCain and DeLuca.
	_, size := utf8.DecodeRuneInString(text[w.start:])
	rest := text[w.start+size : w.end]
	if inner := strings.IndexFunc(rest, unicode.IsUpper); inner >= 0 {
		return (inner == 1 || inner == 2) && len(rest)-inner > 2 && strings.IndexFunc(rest[inner+1:], unicode.IsUpper) < 0 &&
			isOneOf(text[w.start], "MDLV")
	}
	return rest != ""
}

// startsSentence reports whether w's capital letter could be mere grammar.
func (w word) startsSentence(text string) bool {
	i := skipBack(text, w.start, 8, func(c byte) bool { return isOneOf(c, " \t\"'*#(-") })
	return i == 0 || isOneOf(text[i-1], ".!?\n")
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
