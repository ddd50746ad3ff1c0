package redact

import "github.com/benchcol/benchcol/internal/privacy/detect"

// cleanValues holds recent values in which nothing was found, until the scope is closed.
type cleanValues [128]cleanValue

type cleanValue struct {
	text string
	key  Key
}

func (c *cleanValues) slot(value cleanValue) *cleanValue {
	index := 2 * (5*len(value.text) + int(byteAt(value.text, len(value.text)-1)))
	if value.key.IsEvidence() { // which often repeats another attribute
		index++
	}
	return &c[index%len(c)]
}

// analyseMetadata is analysePiece for a value that holds no message, such as a model's name or a
// hash. It appends nothing for a clean one that comes again, as most do in each span of a batch.
func (s *Scope) analyseMetadata(text string, key Key) {
	value, byDetectorsAlone := cleanValue{text, key}, s.active == 0 && !s.redactor.options.MaskSurrogates
	slot := s.cleanValues.slot(value)
	if byDetectorsAlone && *slot == value {
		return
	}
	first, dialogue := len(s.pieces), s.dialogue
	s.dialogue = detect.Dialogue{} // so that one cache entry serves after any
	s.analysePiece(text, 0, cacheKey{key: key, whole: true})
	s.dialogue = dialogue
	if p := &s.pieces[first]; byDetectorsAlone && len(s.pieces) == first+1 && len(p.findings) == 0 && !p.tooDeep {
		*slot = value
	}
}
