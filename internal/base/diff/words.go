package diff

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/benchcol/benchcol/internal/base/prose"
)

// maxWord is the length in bytes past which a word is data, such as base64, and may be split.
const maxWord = 200

// tokens is a text in words, runs of space and single signs.
type tokens struct {
	text string
	all  []string
	// starts has each token's offset, and then the text's length.
	starts []int
}

func split(text string, whole *prose.Phrases) tokens {
	t := tokens{text: text}
	for at := 0; at < len(text); {
		end := tokenEnd(text, at, whole)
		t.all, t.starts, at = append(t.all, text[at:end]), append(t.starts, at), end
	}
	t.starts = append(t.starts, len(text))
	return t
}

func tokenEnd(text string, start int, whole *prose.Phrases) int {
	at := start
	for isWord := false; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		next, _ := utf8.DecodeRuneInString(text[at+size:])
		phrase := whole.At(text, at)
		switch {
		case phrase > 0 && (at == start || isWord):
			size = phrase
			last, _ := utf8.DecodeLastRuneInString(text[:at+size])
			isWord = isOfWord(last)
		case unicode.IsMark(r):
		case isOfWord(r) && (at == start || isWord):
			isWord = true
		case isWord && strings.ContainsRune(".,:'’-/@+", r) && isOfWord(next):
		case at > start:
			return at
		case r == '-' && (unicode.IsDigit(next) || unicode.Is(unicode.Sc, next)):
			isWord = true
		case unicode.IsSpace(r):
			return len(text) - len(strings.TrimLeftFunc(text[at:], unicode.IsSpace))
		case r == '[':
			rest := text[at+1 : min(len(text), at+maxWord)]
			if end := strings.IndexAny(rest, "[] \n\",{"); end > 0 && rest[end] == ']' {
				return at + end + 2
			}
		}
		at += size
	}
	return at
}

// isOfWord leaves out the scripts that put no space between words: each of their letters stands alone.
func isOfWord(r rune) bool {
	if r == '_' || r == '%' || unicode.IsDigit(r) || unicode.Is(unicode.Sc, r) {
		return true
	}
	return unicode.IsLetter(r) && (r < utf8.RuneSelf || !prose.IsUnspaced(string(r)))
}

// sentences gives the text's sentences and lines, and the token that starts each.
func (t tokens) sentences() (all []string, firsts []int) {
	firsts = []int{0}
	for i, token := range t.all {
		endsOne := strings.Contains(token, "\n") || token == "。" || token == " " && i > 0 && slices.Contains([]string{".", "!", "?"}, t.all[i-1])
		if endsOne || i == len(t.all)-1 {
			all, firsts = append(all, t.text[t.starts[firsts[len(firsts)-1]]:t.starts[i+1]]), append(firsts, i+1)
		}
	}
	return all, firsts
}

func (t tokens) bytes(r Range) Range { return Range{t.starts[r.Start], t.starts[r.End]} }

// compareWords first lines up the sentences, so that a long insertion hides no change beyond it.
func (c *Comparison) compareWords(path, before, after string) (edits []Edit) {
	if before == after {
		return nil
	}
	a, b := split(before, c.whole), split(after, c.whole)
	sentencesA, firstsA := a.sentences()
	sentencesB, firstsB := b.sentences()
	var found []gap
	for _, g := range gaps(sentencesA, sentencesB) {
		words := gap{Range{firstsA[g.before.Start], firstsA[g.before.End]}, Range{firstsB[g.after.Start], firstsB[g.after.End]}}
		found = search(found, a.all, b.all, words, maxSearches)
	}
	for _, g := range joinNeighbours(found, a) {
		edit := narrow(Edit{path, a.bytes(g.before), b.bytes(g.after)}, before, after)
		edits = append(edits, edit)
		c.note(func() Change {
			return Change{
				Path: path, Old: a.head(edit.Before, maxChanged), New: b.head(edit.After, maxChanged),
				Lead: b.tail(edit.After.Start, maxContext), Trail: b.head(Range{edit.After.End, len(after)}, maxContext),
			}
		})
	}
	return edits
}

// joinNeighbours makes one change of words that only a space keeps apart.
func joinNeighbours(found []gap, before tokens) (joined []gap) {
	for _, g := range found {
		if len(joined) > 0 {
			last := &joined[len(joined)-1]
			if strings.Trim(before.bytes(Range{last.before.End, g.before.Start}).Of(before.text), " ") == "" {
				last.before.End, last.after.End = g.before.End, g.after.End
				continue
			}
		}
		joined = append(joined, g)
	}
	return joined
}

// narrow finds the change inside data that has no words.
func narrow(e Edit, before, after string) Edit {
	a, b := e.Before.Of(before), e.After.Of(after)
	lead, trail := 0, 0
	for lead < min(len(a), len(b)) && a[lead] == b[lead] {
		lead++
	}
	for lead > 0 && lead < len(a) && !utf8.RuneStart(a[lead]) {
		lead--
	}
	for lead+trail < min(len(a), len(b)) && a[len(a)-1-trail] == b[len(b)-1-trail] {
		trail++
	}
	for trail > 0 && !utf8.RuneStart(a[len(a)-trail]) {
		trail--
	}
	if lead+trail <= maxWord || strings.Contains(a[:lead]+a[len(a)-trail:], " ") {
		return e
	}
	return Edit{e.Path, Range{e.Before.Start + lead, e.Before.End - trail}, Range{e.After.Start + lead, e.After.End - trail}}
}

// head is the start of a stretch, up to the end of a word.
func (t tokens) head(r Range, limit int) string {
	if r.length() <= limit {
		return strings.ToValidUTF8(r.Of(t.text), "\uFFFD")
	}
	end := r.Start + limit
	if i, isStart := slices.BinarySearch(t.starts, end); !isStart && len(t.all[i-1]) <= maxWord {
		end = max(r.Start, t.starts[i-1])
	}
	return strings.ToValidUTF8(t.text[r.Start:end], "") + "…"
}

// tail is the end of the text before an offset, from the start of a word.
func (t tokens) tail(end, limit int) string {
	if end <= limit {
		return strings.ToValidUTF8(t.text[:end], "\uFFFD")
	}
	start := end - limit
	if i, isStart := slices.BinarySearch(t.starts, start); !isStart && len(t.all[i-1]) <= maxWord {
		start = min(end, t.starts[i])
	}
	return "…" + strings.ToValidUTF8(t.text[start:end], "")
}
