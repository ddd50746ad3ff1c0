package redact

import (
	"encoding/base64"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/privacy/detect"
)

// quarry is what a walk looks for.
type quarry uint8

const (
	detected         quarry = iota // what the detectors and rules find
	shownWords                     // the names and addresses that the span has shown
	surrogateStrings               // the span's surrogates
	callersOwn                     // what walker.finder finds
)

// walker takes a text apart into decoded leaves, searches each, and collects
// findings. Each method leaves its findings relative to the text it was given.
type walker struct {
	quarry     quarry
	detectors  bool
	scanner    detect.Scanner
	shown      detect.Shown
	dialogue   detect.Dialogue // of the messages so far, in the order of the span
	surrogates *Literals
	finder     Finder
	rules      []compiledRule
	active     RuleSet

	findings []finding
	matches  []detect.Match
	// With splitting, long objects in the outermost arrays go to parts instead of being walked.
	splitting bool
	parts     []part
	replacing bool // the span has been read, and what is walked now is no history that will come again
	history   lastHistory
	longest   stringToken // of the part that is being walked, if it has been read
	tooDeep   bool
	metProse  bool // outside any string

	nesting   int
	depth     int
	encodings encodings
	layers    [MaxEncodings + 1]decoded
}

// value walks a text that is the whole of what its key names.
func (w *walker) value(text string, key Key) {
	if text == "" {
		return
	}
	if match, ok := w.keyed(text, key); ok && !isJSONDocument(text) {
		w.add(text, append(w.matches[:0], match))
		return
	}
	if key.IsMessage() && (w.quarry == detected && w.detectors || w.quarry == shownWords) && !holdsMessages(text) {
		w.message(text, key)
	} else if w.quarry != detected || w.active != 0 || !w.scanner.Dismiss(text, key.Key) {
		w.text(text, key)
	}
}

func (w *walker) keyed(text string, key Key) (detect.Match, bool) {
	switch {
	case w.quarry != detected:
	case key.rule != 0:
		return detect.Match{End: len(text), Kind: w.rules[key.rule-1].Kind}, !detect.OnlyMarkers(text)
	case w.detectors:
		return key.Match(text)
	}
	return detect.Match{}, false
}

func isJSONDocument(text string) bool {
	c := byteAt(text, skipSpace(text, 0))
	return (c == '{' || c == '[' || c == '"') &&
		jsontext.Value(text).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// text walks any mix of JSON, cut-off JSON and prose.
func (w *walker) text(text string, key Key) {
	first := skipSpace(text, 0)
	if first == len(text) {
		return
	}
	if w.depth == MaxEncodings {
		w.tooDeep = true
		return
	}
	w.depth++
	done := 0
	if startsDocument(text, first) {
		done = w.json(text, first, key)
	}
	w.metProse = w.metProse || w.depth == 1 && done < len(text)
	traits := traitsOf(text[done:])
	for done < len(text) && !w.tooDeep {
		next := len(text)
		if traits&mayHoldJSON != 0 {
			next = nextObject(text, done)
		}
		mark := len(w.findings)
		w.prose(text[done:next], key, traits)
		w.shift(mark, done)
		if done = next; done < len(text) {
			done = w.json(text, done, key)
		}
	}
	w.depth--
}

// prose searches a text both as it is and with its escapes undone, since
// either reading can hide a value from the other.
func (w *walker) prose(text string, key Key, traits traits) {
	if traits&mayHoldDataURL != 0 {
		w.dataURLs(text, key)
	}
	mark := len(w.findings)
	if view := &w.layers[w.depth]; traits&mayBeEscaped != 0 && view.unescapeProse(text) {
		w.inside(view, key, (*walker).text)
		w.markPercentEncoded(mark, text, view.encoding)
	}
	matches := w.search(text, key)
	if decoded := w.findings[mark:]; len(decoded) > 0 && len(matches) > 0 {
		matches = dropEchoes(text, matches, decoded)
	}
	w.add(text, matches)
}

// markPercentEncoded adds that encoding to the findings from mark on that stand
// in a token with percent escapes. A link elsewhere in the text says nothing of them.
func (w *walker) markPercentEncoded(mark int, text string, layer encodings) {
	const separators, reach = " \t\r\n\"<>", 512
	for i := mark; i < len(w.findings); i++ {
		f := &w.findings[i]
		from, to := max(0, int(f.start)-reach), min(len(text), int(f.end)+reach)
		from += strings.LastIndexAny(text[from:f.start], separators) + 1
		if n := strings.IndexAny(text[f.end:to], separators); n >= 0 {
			to = int(f.end) + n
		}
		if hasPercentEscape(text[from:to]) {
			f.encodings = f.encodings.replace(w.encodings, layer, percent)
		}
	}
}

// dropEchoes removes the matches in escaped text that only repeat a finding in
// its decoded form, like "nida@example.org" in `\nida@example.org`.
func dropEchoes(text string, matches []detect.Match, decoded []finding) []detect.Match {
	found := merge(slices.Clone(decoded))
	return slices.DeleteFunc(matches, func(m detect.Match) bool {
		i := sort.Search(len(found), func(i int) bool { return int(found[i].end) >= m.End })
		if i == len(found) || int(found[i].start) >= m.End {
			return false
		}
		before := byteAt(text, m.Start-1)
		return int(found[i].start) <= m.Start || before == '\\' || before == '%'
	})
}

// inside walks a decoded layer and maps its findings back.
func (w *walker) inside(layer *decoded, key Key, walk func(*walker, string, Key)) {
	mark, outer := len(w.findings), w.encodings
	w.encodings = outer.push(layer.encoding)
	walk(w, asString(layer.bytes), key)
	w.encodings = outer
	for i := mark; i < len(w.findings); i++ {
		f := &w.findings[i]
		f.start, f.end = layer.original(f.start), layer.original(f.end)
	}
}

// dataURLs walks the text inside each base64 data URL of a textual type. A
// finding in it takes the whole payload.
func (w *walker) dataURLs(text string, key Key) {
	const announcement, maxMediaType = ";base64,", 64
	for i := 0; ; {
		n := strings.Index(text[i:], announcement)
		if n < 0 {
			return
		}
		before, start := text[max(i, i+n-maxMediaType):i+n], i+n+len(announcement)
		for i = start; i < len(text) && isBase64(text[i]); {
			i++
		}
		if !strings.Contains(before, "data:text/") && !strings.Contains(before, "json") {
			continue
		}
		payload, _ := base64.RawStdEncoding.DecodeString(text[start:i]) // what precedes a fault is still read
		for byteAt(text, i) == '=' {
			i++
		}
		mark := len(w.findings)
		w.text(asString(payload), key.Unnamed())
		for j := mark; j < len(w.findings); j++ {
			f := &w.findings[j]
			f.start, f.end, f.number, f.member, f.encodings = int32(start), int32(i), false, 0, w.encodings
		}
	}
}

func isBase64(c byte) bool { return (c|0x20)-'a' < 26 || c-'0' < 10 || c == '+' || c == '/' }

// search returns the quarry's matches in a leaf. They are valid until the next call.
func (w *walker) search(text string, key Key) []detect.Match {
	matches := w.matches[:0]
	switch w.quarry {
	case surrogateStrings:
		matches = w.surrogates.appendMatches(matches, text)
	case callersOwn:
		matches = w.finder(matches, text)
	case shownWords:
		if key.IsProse() {
			matches = w.shown.Scan(matches, text)
		}
	case detected:
		if w.detectors {
			matches = append(matches, w.scanner.Scan(text, key.Key)...)
		}
		if !key.IsEvidence() {
			matches = w.appendCells(matches, text, key)
			for i := range w.active.all() {
				matches = w.rules[i].appendMatches(matches, text)
			}
		}
	}
	w.matches = matches
	return matches
}

// add records the matches of one leaf, which it copies: the text may be a layer's buffer.
func (w *walker) add(text string, matches []detect.Match) {
	if len(matches) == 0 {
		return
	}
	l := &leaf{strings.Clone(text)}
	for _, m := range matches {
		// A position inside a character has no place in the escaped text.
		for m.Start > 0 && !utf8.RuneStart(text[m.Start]) && text[m.Start-1] >= utf8.RuneSelf {
			m.Start--
		}
		for m.End < len(text) && !utf8.RuneStart(text[m.End]) && text[m.End-1] >= utf8.RuneSelf {
			m.End++
		}
		start, end := int32(m.Start), int32(m.End)
		w.findings = append(w.findings, finding{kind: m.Kind, leaf: l, from: start, to: end, start: start, end: end, encodings: w.encodings})
	}
}

// shift moves the findings from mark on by offset.
func (w *walker) shift(mark, offset int) {
	for i := mark; i < len(w.findings); i++ {
		w.findings[i].start += int32(offset)
		w.findings[i].end += int32(offset)
	}
}

// byteAt returns text[i], or 0 outside text.
func byteAt(text string, i int) byte {
	if uint(i) < uint(len(text)) {
		return text[i]
	}
	return 0
}
