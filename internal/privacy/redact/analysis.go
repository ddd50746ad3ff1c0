package redact

import (
	"slices"

	"github.com/benchcol/benchcol/internal/privacy/detect"
)

// analysis is what is known of one value before any record is applied.
type analysis struct {
	text     string
	key      Key
	before   detect.Dialogue
	pieces   []piece
	withheld Kind // the limit that it is past, if any
}

func (a analysis) isWellFormed() bool {
	return !slices.ContainsFunc(a.pieces, func(p piece) bool { return !p.wellFormed })
}

// lend gives the nth part of a text a's own nth, if the two are the same.
func (a *analysis) lend(to *part, n int, text string) {
	if n+1 < len(a.pieces) {
		if p := &a.pieces[n+1]; a.text[p.start:p.end] == text[to.start:to.end] {
			to.digest, to.known = p.id.text, a.pieces[n+1:n+2]
		}
	}
}

// piece is the unit of caching. A value's first piece is all of it but its
// parts; the others are the parts, such as the messages of a history, which
// later spans repeat though the value as a whole is new.
type piece struct {
	start, end int
	id         cacheKey // without a text digest if the piece is too short to cache
	findings   []finding
	filter     detect.WordFilter
	after      detect.Dialogue
	tooDeep    bool
	wellFormed bool // all of it is JSON, so no marker can change its structure
}

// analyse finds what the detectors and rules find in a value.
func (s *Scope) analyse(text string, key Key) analysis {
	if key.Follows() != (detect.Dialogue{}) {
		s.dialogue = key.Follows()
	}
	value := analysis{text: text, key: key, before: s.dialogue}
	if len(text) > MaxValueBytes {
		value.withheld = KindSize
		return value
	}
	first := len(s.pieces)
	if key.IsProse() {
		s.analysePiece(text, 0, cacheKey{key: key, whole: true})
	} else {
		s.analyseMetadata(text, key)
	}
	value.pieces = s.pieces[first:]
	for i := range value.pieces {
		if value.pieces[i].tooDeep {
			value.withheld, value.pieces = KindDepth, nil
			break
		}
	}
	return value
}

// analysePart takes what is known of a part, if that was found under the same conditions.
func (s *Scope) analysePart(text string, part *part) {
	id := cacheKey{text: part.digest, key: part.key}
	if part.known != nil && part.known[0].id == (cacheKey{text: id.text, key: id.key, before: s.dialogue, rules: s.active}) {
		s.appendKnown(part.known, part.start, part.end)
		return
	}
	s.longest = part.longest.shifted(-part.start)
	part.known = s.analysePiece(text[part.start:part.end], part.start, id)
	s.longest = stringToken{}
	part.digest = s.pieces[len(s.pieces)-1].id.text
}

func (s *Scope) appendKnown(pieces []piece, start, end int) {
	first := len(s.pieces)
	s.pieces = append(s.pieces, pieces...)
	s.pieces[first].start, s.pieces[first].end, s.dialogue = start, end, pieces[0].after
}

// analysePiece appends to s.pieces the piece for a text at offset, and its parts.
// If they were in the cache, it returns them as they are there.
func (s *Scope) analysePiece(text string, offset int, id cacheKey) (cached []piece) {
	first, cache := len(s.pieces), s.redactor.cache
	id.before = s.dialogue
	cacheable := cache != nil && len(text) >= minPartBytes
	if cacheable {
		if id.rules = s.active; id.text == (digest{}) {
			id.text = digestOf(text)
		}
		if pieces, ok := cache.get(id); ok {
			s.appendKnown(pieces, offset, offset+len(text))
			return pieces
		}
	}
	var filter detect.WordFilter
	if id.key.IsProse() { // nothing else is searched for shown words
		filter = s.newFilter(len(text))
	}
	s.scanner.Filter = filter
	findings := s.detect(text, id)
	s.pieces = append(s.pieces, piece{offset, offset + len(text), id, findings, filter, s.dialogue, s.tooDeep, !s.metProse})
	if id.whole && len(s.parts) > 0 {
		parts := s.parts
		s.parts, s.dialogue = nil, id.before
		for i := range parts {
			s.lastRound.lend(&parts[i], i, text)
			s.analysePart(text, &parts[i])
		}
		if len(parts) > 1 && !s.replacing {
			s.history.text, s.history.parts, parts = text, parts, s.history.parts
		}
		s.parts, s.pieces[first].after = parts, s.dialogue
	}
	switch {
	case !cacheable:
	case !id.whole && s.history.repeats && id.key.IsProse():
		cache.add(id, s.pieces[first:]) // a message is likely to come again
	default:
		cache.offer(id, s.pieces[first:])
	}
	return nil
}

// detect walks a piece for the detectors and rules. A list of tools seldom holds
// a finding and does not grow as a history does, so it is first tried in one go.
func (s *Scope) detect(text string, id cacheKey) []finding {
	if id.whole && !id.key.IsProse() && byteAt(text, 0) == '[' {
		findings := s.walk(detected, text, cacheKey{key: id.key})
		if len(findings) == 0 && !s.tooDeep && !s.metProse {
			return nil
		}
	}
	return s.walk(detected, text, id)
}

func (s *Scope) newFilter(textBytes int) detect.WordFilter {
	start := len(s.filters)
	s.filters = append(s.filters, make([]uint64, detect.FilterSize(textBytes))...)
	return s.filters[start:]
}

// walk returns the findings of one piece, valid until the scope's next span.
func (s *Scope) walk(quarry quarry, text string, id cacheKey) []finding {
	w := &s.walker
	mark := len(w.findings)
	w.quarry, w.splitting, w.parts, w.tooDeep, w.metProse = quarry, id.whole, w.parts[:0], false, false
	w.value(text, id.key)
	return w.findings[mark:]
}

// shownIn returns where a piece repeats the names and addresses that the span has shown.
func (s *Scope) shownIn(p *piece, text string) []finding {
	if s.shown.Empty() || !p.id.key.IsProse() {
		return nil
	}
	id, possible := p.id, false
	if id.shown, possible = s.shown.In(p.filter); !possible {
		return nil
	}
	if id.text == (digest{}) || id.shown == 0 {
		return s.walk(shownWords, text, id)
	}
	if pieces, ok := s.redactor.cache.get(id); ok {
		return pieces[0].findings
	}
	findings := s.walk(shownWords, text, id)
	s.redactor.cache.offer(id, []piece{{findings: findings}})
	return findings
}
