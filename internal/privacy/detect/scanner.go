package detect

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode/utf8"
)

// Scanner finds values in one text after another. The zero value is ready, and
// is not safe for concurrent use.
type Scanner struct {
	// NameList takes a listed name for a person's on less evidence, as in the name of a place or a product.
	NameList bool
	// Filter, if set, receives the words of each text that is scanned.
	Filter WordFilter

	recentWords
	keys *keyMemo
	message
	matches []Match
	position
}

// chatBytes is the length up to which a message is read as typed in a hurry, without capitals.
const chatBytes = 160

// position is the state of one scan.
type position struct {
	text          string
	key           Key
	chat          bool
	words         int32
	previous      uint64 // hash of the last word
	recent        recentCues
	blobs         blobSkipper
	cellKey       Key // the key that the last table cell spelt, for the next cell
	turn          turn
	register      register
	registerUntil int
}

// Scan returns the matches in text, which stood under key. They are valid until the next call.
func (s *Scanner) Scan(text string, key Key) []Match {
	s.matches = s.matches[:0]
	if (key.holdsIDs() || key.role == roleVersion) && strings.ContainsAny(text, " \n") {
		key = Key{flags: key.flags &^ digests} // such a key excuses one token, not a sentence
	}
	s.position = position{text: text, key: key, chat: key.has(speech) && len(text) <= chatBytes}
	s.remember(key.role.cue())
	for i := 0; i < len(text); {
		switch c := text[i]; starts[c] {
		case startsNothing:
			i++
		case startsWord:
			w := s.plainWords(i)
			if w.length() > 0 {
				i = s.word(w)
			} else if i = w.start; starts[text[i]] == startsWord {
				i = s.anyWord(i)
			}
			if i < len(text) && text[i] == ' ' {
				i++
			}
		default:
			i = max(i+1, s.punctuation(c, i))
		}
	}
	s.readTurn()
	if asked := key.Follows(); asked.open != 0 && s.readsProse() {
		s.reply(0, len(text), asked)
	}
	s.text = ""
	return s.matches
}

const (
	startsNothing = iota
	startsWord
	startsDetector
)

var starts = func() (table [256]uint8) {
	for c := range table {
		if isAlnum(byte(c)) || c >= 0xC0 {
			table[c] = startsWord
		}
	}
	for _, c := range "@:=>[" {
		table[c] = startsDetector
	}
	return table
}()

// Each detector returns where the scan goes on, or 0 if it found nothing.

func (s *Scanner) found(start, end int, kind Kind) int {
	s.matches = append(s.matches, Match{start, end, kind})
	if kind == Name && strings.Contains(s.text[start:end], " ") {
		s.answered |= topicsOf(cueName)
	} else if kind == Username {
		s.answered |= topicsOf(cueUsername)
	}
	return end
}

func (s *Scanner) punctuation(c byte, i int) int {
	switch c {
	case '@':
		if end := s.email(i); end > 0 {
			return end
		}
		return s.mentionedHandle(i)
	case '[':
		n := MarkerLength(s.text[i:])
		if n > 0 {
			s.recent = recentCues{} // whatever they announced has been dealt with
		}
		return i + n
	case '>':
		return s.element(i)
	case ':':
		if at(s.text, i+1) == '/' {
			return max(s.urlPassword(i), s.webhook(i), s.profileURL(i))
		}
		if end := s.ipv6(i); end > 0 {
			return end
		}
	}
	return s.assignment(i)
}

// longWord is the length from which a word may be a key, an IBAN or encoded data.
const longWord = 15

// plainWords passes over what most of a text is: words of a to z that are no cues. It does what
// anyWord would, in fewer steps. It returns the word that it stops at if that is as simple
// but for a capital or a meaning, and otherwise an empty one.
func (s *Scanner) plainWords(i int) word {
	text, filter := s.text, s.Filter
	for i+16 < len(text) {
		block := text[i:][:16]
		eight, w := binary.LittleEndian.Uint64([]byte(block[:8]))|0x20, word{start: i, end: i}
		n := lowerLetterBits(eight)
		if n == 64 {
			w.hash, w.end = mix(0, eight), i+8
			eight = binary.LittleEndian.Uint64([]byte(block[8:]))
			if n = lowerLetterBits(eight); n > 48 {
				break
			}
		} else if n == 0 {
			break
		}
		next := byte(eight >> (n & 63))
		if next != ' ' && (next >= utf8.RuneSelf || folded[next] != 0) {
			break
		}
		if n > 0 {
			w.hash, w.end = mix(w.hash, eight&(1<<(n&63)-1)), w.end+n/8
		}
		filter.add(w.hash)
		if block[0] < 'a' || cues.mayHold(w.hash) || next == '-' || s.chat {
			return w
		}
		s.words, s.previous, i = s.words+1, w.hash, w.end
		if starts[next] == startsNothing {
			i++
		}
	}
	return word{start: i, end: i}
}

func (s *Scanner) anyWord(i int) int {
	w := wordAt(s.text, i)
	s.Filter.add(w.hash)
	if !s.isPlain(w) {
		return s.word(w)
	}
	s.words, s.previous = s.words+1, w.hash
	return w.end
}

// lowerLetterBits returns how many bits at the start of eight bytes are letters from a to z.
func lowerLetterBits(eight uint64) int {
	ascii := eight &^ highBits
	return bits.TrailingZeros64((^(ascii+(0x80-'a')*eachByte)|(ascii+(0x7F-'z')*eachByte)|eight)&highBits) &^ 7
}

// isPlain reports whether no detector can start at w.
func (s *Scanner) isPlain(w word) bool {
	text := s.text
	return uint(w.length()-1) < longWord-1 && isLower(text[w.start]) && text[w.end-1] > '9' && at(text, w.end) != '-' && !s.chat && !cues.mayHold(w.hash)
}

func (s *Scanner) word(w word) int {
	if w.length() == 0 {
		return s.character(w.start)
	}
	s.words++
	first, meaning, previous := s.text[w.start], w.cue(), s.previous
	s.previous = w.hash
	if meaning&cueEndsPair != 0 {
		meaning |= cues.of(hashPair(previous, w.hash))
	}
	if s.mayBeToken(w) {
		if end := s.token(w); end > 0 {
			return end
		}
	}
	if meaning&^(cueEndsPair|cueGivenName) != 0 && !s.key.has(evidence) {
		s.remember(meaning)
		if end := s.cued(w, meaning); end > 0 {
			return end
		}
		if meaning.has(askableCues|cueWho) && s.readsProse() {
			s.mention(w, meaning)
		}
	}
	if w.length() == 1 && s.chat && s.readsProse() {
		if end := s.speltName(w); end > 0 {
			return end
		}
	}
	if (meaning.has(cueGivenName) || s.chat || !isLower(first)) && s.readsProse() && w.alphabetic(s.text) {
		return max(w.end, s.uncuedName(w))
	}
	return w.end
}

// mayBeToken is false of the usual word: a few letters, with no digit near its start or at its end.
func (s *Scanner) mayBeToken(w word) bool {
	text := s.text
	next := at(text, w.end)
	if w.length() <= 2 {
		return next == '-' || next == '.' || s.near(cueMemberID) || isDigit(text[w.start]) || isDigit(at(text, w.start+1)) || isDigit(at(text, w.start+2)) ||
			next == ' ' && isDigit(at(text, w.end+1))
	}
	return next == '-' || next == '.' || w.length() >= longWord || s.near(cueMemberID) ||
		min(text[w.start], text[w.start+1], text[w.start+2], text[w.end-1]) <= '9'
}

// token runs the detectors that know a value by its shape.
func (s *Scanner) token(w word) int {
	text := s.text
	next := at(text, w.end)
	if w.length() == 8 && next == '-' && hasShape(text[w.start:], uuidShape) {
		return w.start + len(uuidShape)
	}
	if w.length() >= longWord || next == '-' || next == '.' {
		if end := s.providerKey(w); end > 0 {
			return end
		}
		if end := s.blobs.skip(text, w); end > 0 {
			return end
		}
	}
	if end := s.memberID(w); end > 0 {
		return end
	}
	if isDigit(text[w.start]) {
		return s.number(w)
	}
	if isDigit(at(text, w.start+2)) || isDigit(at(text, w.start+1)) || isDigit(text[w.end-1]) || w.length() == 2 && next == ' ' {
		if end := s.iban(w); end > 0 {
			return end
		}
		if end := max(s.lettersAndDigits(w), s.labelledNumber(w), s.postalCode(w)); end > 0 || !s.readsProse() {
			return end
		}
		return s.numberedHandle(w)
	}
	return 0
}

const uuidShape = "hhhhhhhh-hhhh-hhhh-hhhh-hhhhhhhhhhhh"

// cued runs the detectors that a word starts.
func (s *Scanner) cued(w word, meaning cue) int {
	switch {
	case meaning&cuePassword != 0:
		return s.statedPassword(w)
	case meaning&cueSecurityAnswer != 0:
		return s.statedAnswer(w)
	case meaning&cueToken != 0:
		return s.statedToken(w)
	case meaning&cueBearer != 0:
		return s.bearerToken(w)
	case meaning&cueBegin != 0:
		return s.privateKey(w)
	case !s.readsProse():
		return 0
	case meaning&cueUsername != 0:
		return s.statedUsername(w)
	case meaning&cueMonth != 0:
		return s.birthDate(w.start)
	case meaning&cueStreetFirst != 0:
		if end := s.streetAfterType(w); end > 0 || !meaning.has(cueStreetLast) {
			return end
		}
		fallthrough
	case meaning&cueStreetLast != 0:
		return s.streetWithoutNumber(w)
	case meaning&cueMailHost != 0:
		return s.spokenEmail(w)
	case meaning&cueUnit != 0:
		return s.loneUnit(w)
	case meaning&cueNumeral != 0:
		return s.spokenNumber(w)
	case meaning&cueBox != 0:
		return s.postBox(w)
	}
	return s.cuedName(w, meaning)
}

// readsProse reports whether names, addresses and birth dates are looked for.
// In a tool's schema they are illustrations.
func (s *Scanner) readsProse() bool { return !s.key.has(evidence | documentation) }

// blobSkipper passes over base64 data, in which any short shape occurs by chance.
type blobSkipper struct{ rejectedUntil int }

const minBlobLength = 96

func isBase64(c byte) bool { return isAlnum(c) || c == '+' || c == '/' }

func (b *blobSkipper) skip(text string, w word) int {
	if w.length() < longWord || w.start < b.rejectedUntil {
		return 0
	}
	start := max(b.rejectedUntil, skipBack(text, w.start, minBlobLength, isBase64))
	end := skip(text, w.start, len(text), isBase64)
	b.rejectedUntil = end
	if end-start < minBlobLength {
		return 0
	}
	// Encoded data is about two fifths capitals; a URL's path or a hex dump is not.
	if t := count(text[start:end]); t.upper*5 < end-start || t.lower*20 < end-start {
		return 0
	}
	return end
}
