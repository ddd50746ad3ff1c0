package surrogate

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/benchcol/benchcol/internal/privacy/detect"
)

// names holds the words of the names in a conversation, in lower case.
type names struct {
	words map[string]bool
	// first holds the words whose variants are looked for. The user's own come early.
	first    []string
	variants map[string]detect.Kind
	// accented maps a word without its accents to the first spelling that had them.
	accented map[string]string
}

// maxVaried keeps a list of a thousand customers from costing the square of its length.
const maxVaried = 32

func (n *names) learn(name string) {
	for t := range tokens(name) {
		word := fold(t.in(name))
		if utf8.RuneCountInString(word) < 2 || titles[word] || isDigit(rune(word[0])) || n.words[word] {
			continue
		}
		if bare := withoutAccents(word); bare != word && n.accented[bare] == "" {
			n.accented[bare], n.words[bare] = word, true
			n.words[strings.ReplaceAll(word, "ß", "ss")] = true
		}
		if n.words[word] = true; len(n.first) < maxVaried {
			n.first = append(n.first, word)
		}
	}
}

func withoutAccents(word string) string {
	if !strings.ContainsFunc(word, func(r rune) bool { return r >= utf8.RuneSelf && unicode.Is(unicode.Latin, r) }) {
		return word
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsMark(r) {
			return -1
		}
		return r
	}, norm.NFD.String(strings.ReplaceAll(word, "ß", "ss")))
}

// inOneSpelling writes Elodie as Élodie, and STRAUSS as STRAUß, where the conversation has both.
func (n *names) inOneSpelling(name string) string {
	if len(n.accented) == 0 {
		return name
	}
	return eachToken(name, func(word string) string {
		if spelling := n.accented[withoutAccents(fold(word))]; spelling != "" && spelling != fold(word) {
			return inCaseOf(word, spelling)
		}
		return word
	})
}

// chineseTitles follow a surname.
var chineseTitles = strings.Fields("先生 女士 小姐 太太 老师")

// learnChinese looks for the given name alone, and for the surname before a title.
func (c *Conversation) learnChinese(name string) {
	runes := []rune(name)
	if len(runes) < 2 || len(runes) > 4 || slices.ContainsFunc(runes, func(r rune) bool { return !unicode.Is(unicode.Han, r) }) {
		return
	}
	if len(runes) > 2 && !slices.Contains(chineseTitles, string(runes[len(runes)-2:])) {
		c.phrases.add(detect.Name, string(runes[len(runes)-2:]))
	}
	for _, title := range chineseTitles {
		c.phrases.add(detect.Name, string(runes[0])+title)
	}
}

// name returns a name's surrogate, with its title.
func (k Key) name(value string) string {
	for _, title := range chineseTitles {
		if name, ok := strings.CutSuffix(value, title); ok && name != "" {
			return k.words(name, titles) + title
		}
	}
	return k.words(value, titles)
}

// at returns where the name ends that starts with this token. Two words of a
// name count in any case and joined in any way, as in ida_lovell_12. One word
// counts unless it reads as something else.
func (n *names) at(text string, t token) (end int, ok bool) {
	if !n.words[fold(t.in(text))] {
		return 0, false
	}
	for end = t.end; ; {
		next, ok := tokenAt(text, end)
		if !ok || next.start-end > 2 || !n.words[fold(next.in(text))] || strings.EqualFold(next.in(text), t.in(text)) {
			break
		}
		end = next.end
	}
	return end, end > t.end || readsAsName(text, t)
}

func readsAsName(text string, t token) bool {
	word := t.in(text)
	first, _ := utf8.DecodeRuneInString(word)
	capitalised, length := unicode.IsUpper(first) && word != strings.ToUpper(word), utf8.RuneCountInString(word)
	switch {
	case length <= 3 && !standsAlone(text, t.start, t.end): // a piece of an id
		return false
	case monthNamed(word) != 0 && besideNumber(text, t):
		return false
	case detect.IsOrdinary(word): // Will and Brown, but not "Will you" or brown
		before := strings.TrimRight(text[max(0, t.start-maxGap):t.start], " *")
		opensSentence := before == "" || strings.ContainsAny(before[len(before)-1:], ".!?\n")
		return capitalised && (!opensSentence || !strings.HasPrefix(text[t.end:], " ") || endsWithTitle(text[:t.start]))
	case length <= 3: // Mia, but not the airport MIA
		return capitalised || (length == 3 && word == strings.ToLower(word))
	}
	return true
}

func endsWithTitle(text string) bool {
	text = strings.TrimRight(text[max(0, len(text)-len(" prof. ")):], ". ")
	return titles[fold(text[strings.LastIndexByte(text, ' ')+1:])]
}

func besideNumber(text string, t token) bool {
	before := strings.TrimRight(text[max(0, t.start-2):t.start], " ")
	after := strings.TrimLeft(text[t.end:min(len(text), t.end+2)], " ")
	return (before != "" && isDigit(rune(before[len(before)-1]))) || (after != "" && isDigit(rune(after[0])))
}

const longestLocalPart = 64

func isLocal(r rune) bool { return isLetter(r) || isDigit(r) || strings.ContainsRune("._+-", r) }

// emailAround returns the e-mail address that a match lies in, or "".
func emailAround(text string, match detect.Match) string {
	inAddress := func(r rune) bool { return isLocal(r) || r == '@' }
	before := text[max(0, match.Start-longestLocalPart):match.Start]
	after := text[match.End:min(len(text), match.End+2*longestLocalPart)]
	start := match.Start - len(before) + len(strings.TrimRightFunc(before, inAddress))
	end := match.End + len(after) - len(strings.TrimLeftFunc(after, inAddress))
	if !strings.Contains(text[start:end], "@") {
		return ""
	}
	return strings.TrimRight(text[start:end], ".-")
}

// beforeEmail ends a name that has run on into an e-mail address, as in
// "Lovell, ida@mail.example", so that the address stays a value of its own.
func beforeEmail(text string, name detect.Match) (end int) {
	after := text[name.End:min(len(text), name.End+longestLocalPart)]
	own := strings.TrimRightFunc(text[name.Start:name.End], isLocal)
	if own == "" || !strings.HasPrefix(strings.TrimLeftFunc(after, isLocal), "@") {
		return name.End
	}
	return name.Start + len(strings.TrimRightFunc(own, func(r rune) bool { return !isLetter(r) }))
}
