package redact

import (
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/privacy/detect"
)

// Scope redacts one span or log record at a time. After Begin, the caller gives
// every text to Read, so that the names in one are known in all, and then gives
// the same texts in the same order to Replace or Withhold. It is not safe for
// concurrent use.
type Scope struct {
	// Counts adds up over all spans until Close.
	Counts Counts

	walker
	redactor *Redactor
	hasher   *hasher
	cover    cover
	values   []analysis
	cursor   int
	clean    bool

	cleanValues cleanValues
	lastRound   analysis // of the value that Replace is searching again

	// Buffers that are reused from span to span.
	pieces   []piece
	filters  []uint64
	selected []finding
	ends     []int
	largest  int
}

// Counts says what was done. It never holds a value.
type Counts struct {
	Replaced map[Kind]int64
	Withheld map[Kind]int64
	Kept     int64
}

// Scope returns a scope, which the caller must close.
func (r *Redactor) Scope() *Scope {
	if s, ok := r.scopes.Get().(*Scope); ok {
		return s
	}
	return &Scope{
		Counts:   Counts{Replaced: map[Kind]int64{}, Withheld: map[Kind]int64{}},
		redactor: r,
		hasher:   newHasher(r.options.HashKey),
		walker:   walker{detectors: !r.options.NoDetectors, rules: r.rules},
	}
}

// maxPooledBytes bounds the spans whose buffers are worth keeping.
const maxPooledBytes = 1 << 20

// Close ends the use of s.
func (s *Scope) Close() {
	s.Begin(nil, ActiveRules{})
	s.history = lastHistory{parts: s.history.parts[:0]}
	clear(s.cleanValues[:])
	clear(s.Counts.Replaced)
	clear(s.Counts.Withheld)
	s.Counts.Kept = 0
	if s.largest <= maxPooledBytes {
		s.redactor.scopes.Put(s)
	}
}

// Begin forgets the last span, and starts one with these surrogates and rules.
func (s *Scope) Begin(surrogates *Literals, rules ActiveRules) {
	w := &s.walker
	bytes := 0
	for i := range s.values {
		bytes += len(s.values[i].text)
	}
	s.largest = max(s.largest, bytes)
	clear(s.values)
	s.values, s.pieces, s.filters, w.findings = s.values[:0], s.pieces[:0], s.filters[:0], w.findings[:0]
	s.cursor, s.clean = 0, surrogates == nil || !s.redactor.options.MaskSurrogates

	w.shown.Reset()
	w.dialogue, w.replacing = detect.Dialogue{}, false
	w.surrogates, w.active, w.scanner.NameList = surrogates, rules.Finding, false
	for i := range rules.Finding.all() {
		w.scanner.NameList = w.scanner.NameList || w.rules[i].NameList
		if w.rules[i].Kind == KindSpared && rules.Allowing&(1<<i) == 0 {
			w.active &^= 1 << i
		}
	}
	s.cover.reset()
	s.cover.add(surrogates)
	for i := range rules.Allowing.all() {
		s.cover.addRule(&w.rules[i])
	}
}

// Heeds reports whether even a short number under this key can be a finding.
func (s *Scope) Heeds(key Key) bool {
	masks := s.redactor.options.MaskSurrogates && s.surrogates != nil
	return key.IsNamed() || !key.IsEvidence() && (masks || s.active != 0)
}

// Passes reports whether an attribute's name is so plain that it need not go to
// Read, or once all is read, to Replace.
func (s *Scope) Passes(name string, reading bool) bool {
	return s.active == 0 && !s.redactor.options.MaskSurrogates && s.scanner.IsPlainName(name) && (reading || !s.shown.MayBeIn(name))
}

// Read searches a text, and learns the names and addresses that it shows.
func (s *Scope) Read(text string, key Key) {
	value := s.analyse(text, key)
	s.values = append(s.values, value)
	s.clean = s.clean && value.withheld == ""
	for i := range value.pieces {
		findings := value.pieces[i].findings
		for j := range findings {
			f := &findings[j]
			if s.cover.covers(f) {
				s.Counts.Kept++
				continue
			}
			s.clean = false
			s.shown.Learn(f.kind, f.value())
		}
	}
}

// Clean reports whether Replace would change none of the texts that were read.
func (s *Scope) Clean() bool { return s.clean }

// next returns the analysis that Read made of text.
func (s *Scope) next(text string, key Key) analysis {
	if s.cursor < len(s.values) && s.values[s.cursor].key == key && s.values[s.cursor].text == text {
		s.cursor++
		return s.values[s.cursor-1]
	}
	return s.analyse(text, key)
}

// maxRounds bounds how often a value is searched again.
const maxRounds = 8

// Replace returns text with a marker in the place of each finding. A marker
// changes what stands beside its neighbours, which can uncover one of them, so
// the result is searched again until nothing is left.
func (s *Scope) Replace(text string, key Key) string {
	value := s.next(text, key)
	s.replacing = true
	for round := 0; value.withheld == ""; round++ {
		findings := merge(s.uncovered(value))
		if len(findings) == 0 {
			return value.text
		}
		if round == maxRounds {
			value.withheld = KindDepth
			break
		}
		for i := range findings {
			s.Counts.Replaced[findings[i].kind]++
		}
		s.ends = s.ends[:0]
		redacted := splice(value.text, findings, func(out []byte, f finding) []byte {
			out = s.appendMarker(out, f)
			s.ends = append(s.ends, len(out))
			return out
		})
		if value.isWellFormed() && !slices.ContainsFunc(findings, hasNeighbours) || s.partsAreClean(value, findings, redacted) {
			return redacted
		}
		s.dialogue, s.lastRound = value.before, value
		value = s.analyse(redacted, key)
		s.lastRound = analysis{}
	}
	s.Counts.Withheld[value.withheld]++
	return inPlaceOf(text, value.withheld.Marker())
}

// partsAreClean spares a history a whole new round, if only some of its parts
// changed and nothing is left in those. s.ends says where each marker ends.
func (s *Scope) partsAreClean(value analysis, findings []finding, redacted string) bool {
	if s.redactor.options.MaskSurrogates {
		return false
	}
	next, growth := 0, 0
	for i := 1; i < len(value.pieces); i++ {
		part := &value.pieces[i]
		if next == len(findings) {
			break
		}
		if int(findings[next].start) >= part.end {
			continue
		}
		if int(findings[next].start) < part.start || !part.wellFormed {
			return false
		}
		first, start := next, part.start+growth
		for ; next < len(findings) && int(findings[next].start) < part.end; next++ {
			growth = s.ends[next] - int(findings[next].end)
		}
		if !slices.ContainsFunc(findings[first:next], hasNeighbours) {
			continue
		}
		text := redacted[start : part.end+growth]
		s.dialogue = part.id.before
		s.analysePiece(text, 0, cacheKey{key: part.id.key})
		changed := &s.pieces[len(s.pieces)-1]
		if changed.tooDeep || changed.after != part.after || !s.cover.coversAll(changed.findings) || !s.cover.coversAll(s.shownIn(changed, text)) {
			return false
		}
	}
	return next == len(findings)
}

// uncovered returns the findings that must go, valid until the next call.
func (s *Scope) uncovered(value analysis) []finding {
	s.selected = s.selected[:0]
	for i := range value.pieces {
		p := &value.pieces[i]
		s.selectUncovered(p.findings, p.start)
		s.selectUncovered(s.shownIn(p, value.text[p.start:p.end]), p.start)
	}
	if s.redactor.options.MaskSurrogates {
		s.selected = append(s.selected, s.surrogatesIn(value)...)
	}
	return s.selected
}

func (s *Scope) selectUncovered(findings []finding, offset int) {
	for _, f := range findings {
		if !s.cover.covers(&f) {
			s.cover.trim(&f)
			f.start, f.end = f.start+int32(offset), f.end+int32(offset)
			s.selected = append(s.selected, f)
		}
	}
}

func (s *Scope) surrogatesIn(value analysis) []finding {
	if s.surrogates == nil || value.withheld != "" {
		return nil
	}
	return s.walk(surrogateStrings, value.text, cacheKey{key: value.key})
}

// Withhold returns a marker in the place of text, and with it each surrogate
// that text held, unless surrogates are masked.
func (s *Scope) Withhold(text string, key Key) string {
	value := s.next(text, key)
	if text == "" {
		return text
	}
	s.Counts.Withheld[KindContent]++
	marker := KindContent.Marker()
	rest := []string{marker}
	if !s.redactor.options.MaskSurrogates {
		listed := map[string]bool{}
		for _, f := range merge(s.surrogatesIn(value)) {
			if !listed[f.value()] {
				listed[f.value()] = true
				rest = append(rest, f.value(), marker)
			}
		}
	}
	return inPlaceOf(text, strings.Join(rest, " "))
}

// inPlaceOf quotes the replacement of a whole text that looks like JSON, so that it still parses.
func inPlaceOf(text, replacement string) string {
	first := skipSpace(text, 0)
	if c := byteAt(text, first); (c == '{' || c == '[' || c == '"') && detect.MarkerLength(text[first:]) == 0 {
		return `"` + jsonString.encode(replacement) + `"`
	}
	return replacement
}
