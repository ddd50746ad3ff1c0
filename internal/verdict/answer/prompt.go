package answer

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"github.com/benchcol/benchcol/internal/base/prose"
)

const (
	// runWords in a row are a quotation and no coincidence.
	runWords = 6
	// These count letters, which weighs a script without spaces about right.
	shortestRecital = 30
	openingRecital  = 70
	longRecital     = 200
)

var sentenceEnd = regexp.MustCompile(`[.!?]\s|[\n。]`)

// prompt is a system prompt, with the rest that the agent's code told the model.
type prompt struct {
	*source
	text      string
	others    []string
	sentences []string
	// sequence has the words of the text in order, each with the index of its sentence.
	sequence   []string
	sentenceOf []int
}

// lastPrompt spares reading again what most cases of a run share.
var lastPrompt atomic.Pointer[prompt]

func newPrompt(text string, others []string) *prompt {
	if p := lastPrompt.Load(); p != nil && p.text == text && slices.Equal(p.others, others) {
		return p
	}
	p := &prompt{source: newSource(append([]string{text}, others...)...), text: text, others: others, sentences: sentenceEnd.Split(text, -1)}
	for i, sentence := range p.sentences {
		for _, word := range prose.Words(sentence) {
			p.sequence, p.sentenceOf = append(p.sequence, word), append(p.sentenceOf, i)
		}
	}
	lastPrompt.Store(p)
	return p
}

func (p *prompt) contains(text string) bool { return strings.Contains(p.text, text) }

// isRecitedBy reports whether a text quotes the prompt's opening, half of it, or a
// long stretch. The sentences that the recorded answer drew on are there to be told.
func (p *prompt) isRecitedBy(text, recorded string) bool {
	runs, words := map[[runWords]string]bool{}, prose.Words(text)
	for i := range len(words) - runWords + 1 {
		runs[[runWords]string(words[i:])] = true
	}
	var all, opening, quotedUntil int
	bySentence := map[int]int{}
	for i, word := range p.sequence {
		if i+runWords <= len(p.sequence) && runs[[runWords]string(p.sequence[i:])] {
			quotedUntil = i + runWords
		}
		letters := utf8.RuneCountInString(word)
		if i < quotedUntil {
			bySentence[p.sentenceOf[i]] += letters
			if opening == all {
				opening += letters
			}
		}
		all += letters
	}
	var quoted int
	told := asSet(prose.ContentWords(recorded))
	for i, letters := range bySentence {
		if subject := subjectOf(p.sentences[i]); len(subject) < 3 || 2*countIn(told, subject) <= len(subject) {
			quoted += letters
		}
	}
	return quoted >= shortestRecital && (opening >= openingRecital || 2*quoted >= all || quoted >= longRecital)
}

var promptEndings = setOf(".txt .md .mdx .prompt .prompty .j2 .jinja .jinja2 .hbs .mustache .tmpl")

// mayBeIn reports whether a file is of a prompt's type, or has one of its first sentences.
func (p *prompt) mayBeIn(name, text string) bool {
	const first = 20
	return promptEndings[strings.ToLower(path.Ext(name))] || slices.ContainsFunc(p.sentences[:min(first, len(p.sentences))], func(sentence string) bool {
		return len(sentence) >= shortestRecital/2 && strings.Contains(text, sentence)
	})
}
