package recipe

import (
	"math/bits"
	"slices"
	"strings"
)

// mask stands for a value that changes from one call to the next.
const mask = "\x00"

// shortestSurrogate keeps a value such as "a" or "12" from masking half a prompt.
const shortestSurrogate = 3

// maskWords replaces each surrogate, date, time and UUID that starts at a word.
// Masks that touch, or that only a separator or "at" divides, become one, so
// that a date reads the same with or without its weekday and time.
// It appends the result as far as the last mask, and returns the rest uncopied.
func maskWords(out []byte, text string, surrogates []string) (masked []byte, rest string) {
	values := indexValues(surrogates)
	starts := &startsVolatile
	if values != nil {
		starts = &values.starts
	}
	copied := 0
	for i := 0; i < len(text); {
		if i = nextCandidate(text, i, starts); i == len(text) {
			break
		}
		end := wordEnd(text, i)
		from, to := i, i+volatileAt(text, i, end)
		if valueFrom, valueTo := values.at(text, i, end); valueTo > to && valueFrom >= copied {
			from, to = valueFrom, valueTo
		}
		if to == i {
			i = end
			continue
		}
		if gap := text[copied:from]; copied == 0 || !joinsMasks(gap) {
			out = append(append(out, gap...), mask...)
		}
		copied, i = to, to
	}
	return out, text[copied:]
}

// byteSet has 1 for each of its members.
type byteSet [256]uint8

// next returns the position of the first member from text[i] on, or len(text).
func (s *byteSet) next(text string, i int) int {
	for ; i+8 <= len(text); i += 8 {
		if t := text[i : i+8]; s[t[0]]|s[t[1]]|s[t[2]]|s[t[3]]|s[t[4]]|s[t[5]]|s[t[6]]|s[t[7]] != 0 {
			return i + bits.TrailingZeros8(s[t[0]]|s[t[1]]<<1|s[t[2]]<<2|s[t[3]]<<3|s[t[4]]<<4|s[t[5]]<<5|s[t[6]]<<6|1<<7)
		}
	}
	for i < len(text) && s[text[i]] == 0 {
		i++
	}
	return i
}

// startsVolatile holds the first bytes of numbers, months and weekdays, and the
// hyphen, by which a UUID that starts with a letter is found.
var startsVolatile = func() (table byteSet) {
	for _, c := range []byte("0123456789ADFJMNOSTW-") {
		table[c] = 1
	}
	return table
}()

// nextCandidate returns the start of the first word from text[from] on that
// could be masked. Most of a prompt is passed over here.
func nextCandidate(text string, from int, starts *byteSet) int {
	for i := starts.next(text, from); i < len(text); i = starts.next(text, i+1) {
		start := i
		if text[i] == '-' {
			start -= strings.IndexByte(uuidShape, '-')
		}
		if start == from || (start > from && !isWordByte[text[start-1]]) {
			if text[i] != '-' || startsWithUUID(text[start:]) {
				return start
			}
		}
	}
	return len(text)
}

func joinsMasks(gap string) bool {
	return gap == "" || gap == " " || gap == ", " || gap == " at "
}

// isWordByte holds for ASCII letters and digits only: scripts that put no space
// between words put none around a date either.
var isWordByte = func() (table [256]bool) {
	for c := range table {
		table[c] = isDigit(byte(c)) || ('a' <= c && c <= 'z') || ('A' <= c && c <= 'Z')
	}
	return table
}()

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func wordEnd(text string, i int) int {
	for i < len(text) && isWordByte[text[i]] {
		i++
	}
	return i
}

// values finds surrogates by their first word, at a cost that does not grow
// with their number.
type values struct {
	all    map[string]bool
	byWord map[string][]placement
	// starts adds their first bytes to startsVolatile.
	starts byteSet
}

// placement is a surrogate's length, and where in it its first word starts.
type placement struct{ offset, length int }

func indexValues(surrogates []string) *values {
	if len(surrogates) == 0 {
		return nil
	}
	v := &values{all: map[string]bool{}, byWord: map[string][]placement{}, starts: startsVolatile}
	for _, surrogate := range surrogates {
		start := 0
		for start < len(surrogate) && !isWordByte[surrogate[start]] {
			start++
		}
		if len(surrogate) < shortestSurrogate || start == len(surrogate) {
			continue
		}
		word, place := surrogate[start:wordEnd(surrogate, start)], placement{start, len(surrogate)}
		if !slices.Contains(v.byWord[word], place) {
			v.byWord[word] = append(v.byWord[word], place)
		}
		v.all[surrogate], v.starts[word[0]] = true, 1
	}
	return v
}

// at returns the longest surrogate whose first word is text[start:end].
func (v *values) at(text string, start, end int) (from, to int) {
	if v == nil {
		return 0, 0
	}
	for _, place := range v.byWord[text[start:end]] {
		first, last := start-place.offset, start-place.offset+place.length
		if first < 0 || last > len(text) || last <= to || !v.all[text[first:last]] {
			continue
		}
		if last == len(text) || !isWordByte[text[last]] || !isWordByte[text[last-1]] {
			from, to = first, last
		}
	}
	return from, to
}
