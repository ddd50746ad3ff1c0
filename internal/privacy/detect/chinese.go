package detect

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Chinese has no spaces and no capitals, so its cues are found character by
// character, and a name is a listed family name and one or two more.

type ideographicCue struct {
	text    string
	meaning cue
}

var ideographicCues = func() map[rune][]ideographicCue {
	byFirst := map[rune][]ideographicCue{}
	for heading, meaning := range cueHeadings {
		for _, entry := range entries(heading) {
			if first, _ := utf8.DecodeRuneInString(entry); isHan(first) {
				byFirst[first] = append(byFirst[first], ideographicCue{entry, meaning})
			}
		}
	}
	return byFirst
}()

func characters(heading string) string { return strings.Join(entries(heading), "") }

var (
	familyNames      = characters("family name")
	noNameCharacters = characters("no name")
	streetCharacters = characters("street character")
	houseCharacters  = characters("house character")
	unitCharacters   = characters("unit character")
)

func isHan(r rune) bool { return r >= 0x3400 && unicode.Is(unicode.Han, r) }

func runeAt(text string, i int) (rune, int) { return utf8.DecodeRuneInString(text[min(i, len(text)):]) }

// character reads the one at i, which is in no spaced word.
func (s *Scanner) character(i int) int {
	text := s.text
	r, size := runeAt(text, i)
	if !isHan(r) {
		return i + size
	}
	s.Filter.add(hashCharacter(r))
	s.words += int32(i & 1) // a word has about two
	for _, c := range ideographicCues[r] {
		if !strings.HasPrefix(text[i:], c.text) || s.key.has(evidence) {
			continue
		}
		s.remember(c.meaning)
		s.mentioned |= topicsOf(c.meaning)
		return max(i+len(c.text), s.afterIdeographicCue(i, i+len(c.text), c.meaning))
	}
	return i + size
}

func hashCharacter(r rune) uint64 { return mix(0, uint64(r)) }

func (s *Scanner) afterIdeographicCue(start, end int, meaning cue) int {
	text := s.text
	ahead := text[end:min(len(text), end+len("是： "))]
	value := end + len(ahead) - len(strings.TrimLeft(ahead, "是为為:： "))
	switch {
	case meaning.has(cuePassword):
		if stop := skip(text, value, maxPersonalValue, func(c byte) bool { return c > ' ' && c < utf8.RuneSelf && c != ',' && c != '"' }); stop-value >= 4 && isSecret(text[value:stop]) {
			return s.found(value, stop, Secret)
		}
	case !s.readsProse():
	case meaning.has(cueUsername):
		return s.username(value, true)
	case meaning.has(cueName | cueSelfNaming | cueIntroduction):
		if stop := ideographicNameEnd(text, value); stop > 0 && (meaning.has(cueSelfNaming) || endsPhrase(text, stop)) {
			return s.found(value, stop, Name)
		}
	case meaning.has(cueTitle):
		for length := 3; length > 0; length-- {
			if from := start - 3*length; from >= 0 && ideographicNameEnd(text[:start], from) == start {
				s.found(from, start, Name)
				break
			}
		}
	}
	return 0
}

// ideographicNameEnd returns the end of the name at i, or 0.
func ideographicNameEnd(text string, i int) int {
	r, size := runeAt(text, i)
	if !strings.ContainsRune(familyNames, r) {
		return 0
	}
	i += size
	for range 2 {
		if r, size = runeAt(text, i); !isHan(r) || strings.ContainsRune(noNameCharacters, r) || startsTitle(text[i:], r) {
			break
		}
		i += size
	}
	return i
}

func startsTitle(text string, first rune) bool {
	for _, c := range ideographicCues[first] {
		if c.meaning.has(cueTitle) && strings.HasPrefix(text, c.text) {
			return true
		}
	}
	return false
}

func endsPhrase(text string, i int) bool {
	r, _ := runeAt(text, i)
	return !isHan(r) || strings.ContainsRune(noNameCharacters, r) || len(ideographicCues[r]) > 0
}

// ideographicReply accepts a name that is a clause of its own.
func (s *Scanner) ideographicReply(start, end int) {
	opens := true
	for i, r := range s.text[start:end] {
		if opens && isHan(r) {
			stop := ideographicNameEnd(s.text[:end], start+i)
			if next, _ := runeAt(s.text[:end], stop); stop > start+i+utf8.RuneLen(r) && !isHan(next) {
				s.found(start+i, stop, Name)
			}
		}
		opens = !isHan(r)
	}
}

// ideographicAddress accepts 朝阳区建国路88号 and its unit, for the house number.
func (s *Scanner) ideographicAddress(number word) int {
	const longest = 24
	text := s.text
	house, size := runeAt(text, skip(text, number.end, 1, isBlank))
	street, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(text[:number.start], " "))
	if !strings.ContainsRune(houseCharacters+streetCharacters, house) || !strings.ContainsRune(streetCharacters+"段", street) || !s.readsProse() {
		return 0
	}
	start := skipBack(text, number.start, 1, isBlank)
	for range longest {
		r, size := utf8.DecodeLastRuneInString(text[:start])
		if !isHan(r) || strings.ContainsRune("在是到往址为為于於住", r) {
			break
		}
		start -= size
	}
	end := skip(text, number.end, 1, isBlank) + size
	for i, n := end, 0; n < longest; n++ {
		r, size := runeAt(text, i)
		if i += size; strings.ContainsRune(unitCharacters+houseCharacters, r) || r < utf8.RuneSelf && isAlnum(byte(r)) {
			end = i
		} else if r != '-' {
			break
		}
	}
	return s.found(start, end, Address)
}

// isChineseID reports whether text starts with a resident's 18 characters, by their checksum.
func isChineseID(text string) bool {
	if !hasShape(text, "99999999999999999") || len(text) < 18 || isAlnum(at(text, 18)) || text[6:8] != "19" && text[6:8] != "20" {
		return false
	}
	sum := 0
	for i := range 17 {
		sum = (sum + int(text[i]-'0')) * 2 % 11
	}
	return "10X98765432"[sum] == text[17]&^0x20 || "10X98765432"[sum] == text[17]
}
