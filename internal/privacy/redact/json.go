package redact

import (
	"strconv"
	"strings"

	"github.com/benchcol/benchcol/internal/privacy/detect"
)

// parser reads JSON, or Python's rendering of it, for as long as it is well
// formed. A library's decoder will not do: the text may be cut off or turn into
// prose at any byte, and what came before must still count.
type parser struct {
	*walker
	text string
	i    int
	// columns is the header that an earlier member of the enclosing object gave,
	// and cells the header of the row that is about to be read.
	columns, cells []Key
}

// json walks the value at start, and returns where the text stops being part of it.
func (w *walker) json(text string, start int, key Key) int {
	p := parser{walker: w, text: text, i: start}
	p.value(key)
	return p.i
}

// value reports whether the value at p.i was complete. If not, p.i is where prose takes over.
func (p *parser) value(key Key) bool {
	switch c := byteAt(p.text, p.i); c {
	case '{', '[':
		if c == '[' && detect.MarkerLength(p.text[p.i:]) > 0 {
			return false
		}
		if p.nesting == MaxNesting {
			p.tooDeep, p.i = true, len(p.text)
			return false
		}
		p.nesting++
		p.i++
		complete := c == '{' && p.object(key) || c == '[' && p.array(key)
		p.nesting--
		return complete
	case '"', '\'':
		token := p.longest
		if token.start != p.i+1 || p.depth > 1 {
			token = readString(p.text, p.i)
		}
		if !endsValue(p.text, token.next) {
			return false
		}
		p.string(token, key)
		p.i = token.next
		return true
	}
	return p.literal(key)
}

// object is what is known of the object being read.
type object struct {
	key      Key
	siblings Siblings
	name     stringToken // a bare "name", which a later member may show to be a person's
	nameKey  Key
}

func (p *parser) object(key Key) (complete bool) {
	o, outerColumns := object{key: key}, p.columns
	for index := 0; ; index++ {
		p.i = skipSpace(p.text, p.i)
		if complete = byteAt(p.text, p.i) == '}'; complete {
			p.i++
			break
		}
		if !p.member(&o, index) {
			break
		}
		if p.i = skipSpace(p.text, p.i); byteAt(p.text, p.i) == ',' {
			p.i++
		}
	}
	p.columns = outerColumns
	if refined := o.siblings.Refine(o.nameKey); refined != o.nameKey && p.quarry == detected {
		p.string(o.name, refined)
	}
	return complete
}

func (p *parser) member(o *object, index int) bool {
	start := p.i
	if !isQuote(byteAt(p.text, start)) {
		return false
	}
	token := readString(p.text, start)
	colon := skipSpace(p.text, token.next)
	if colon < len(p.text) && p.text[colon] != ':' {
		return false
	}
	mark := len(p.findings)
	name, key := p.memberName(token, o.key, index)

	p.i = skipSpace(p.text, min(colon+1, len(p.text)))
	valueStart, short := p.i, ""
	if (key.IsBareName() || name == "key") && isQuote(byteAt(p.text, valueStart)) {
		if value := readString(p.text, valueStart); value.end-value.start <= maxKeyInValue && endsValue(p.text, value.next) {
			short = p.text[value.start:value.end]
			if key.IsBareName() {
				o.name, o.nameKey = value, key
			}
		}
	}
	p.note(&o.siblings, key, name, short)
	if namesColumns(name) {
		p.columns = p.header(o.key)
	}
	if p.value(o.siblings.Refine(key)) {
		return true
	}
	if p.i == valueStart && p.i < len(p.text) {
		p.findings, p.i = p.findings[:mark], start // as prose, the name is still a cue
	}
	return false
}

// memberName walks the name of an object's member, and returns it decoded with its value's key.
func (p *parser) memberName(token stringToken, parent Key, index int) (string, Key) {
	name := p.text[token.start:token.end]
	key, dismissed := parent, false
	if p.quarry == shownWords {
		key.Key, dismissed = p.scanner.UnshownMember(parent.Key, name, &p.shown)
	} else if p.quarry == detected && p.active == 0 {
		key.Key, dismissed = p.scanner.Member(parent.Key, name)
	}
	if dismissed {
		return name, key
	}
	mark := len(p.findings)
	name = p.string(token, parent.Unnamed())
	for i := mark; i < len(p.findings); i++ {
		p.findings[i].member = int32(index + 1)
	}
	return name, p.Child(parent, name)
}

func (p *parser) array(key Key) bool {
	next, columns, cells := key, p.columns, p.cells
	p.cells = nil
	for index := 0; ; index++ {
		p.i = skipSpace(p.text, p.i)
		start := p.i
		if byteAt(p.text, start) == ']' {
			p.i++
			return true
		}
		if index < len(cells) {
			next = cells[index]
		}
		if byteAt(p.text, start) == '[' {
			if p.cells = columns; columns == nil && index == 0 {
				columns = p.header(key)
			}
		}
		if !p.splitOff(next) && !p.value(next) {
			return false
		}
		p.cells, next = nil, p.AfterItem(key, p.text[start+1:p.i])
		if p.i = skipSpace(p.text, p.i); byteAt(p.text, p.i) == ',' {
			p.i++
		}
	}
}

// string walks a string's content and returns it decoded, valid until the next call.
func (p *parser) string(token stringToken, key Key) string {
	if token.next == token.end {
		key.Key = key.CutShort()
	}
	mark, content := len(p.findings), p.text[token.start:token.end]
	// Under such a key, as in most of a tool's schema, only the text itself can hold a match.
	bare := !key.IsProse() && !token.escaped && p.quarry == detected && p.active == 0 && !key.IsNamed()
	if bare && p.scanner.Dismiss(content, key.Key) || p.quarry == shownWords && !key.IsProse() && !token.escaped {
		return content
	}
	if token.escaped {
		layer := &p.layers[p.depth]
		layer.unescapeJSON(content)
		p.inside(layer, key, (*walker).value)
		content = asString(layer.bytes)
	} else {
		outer := p.encodings
		if p.encodings = outer.push(jsonString); bare {
			p.walker.text(content, key)
		} else {
			p.walker.value(content, key)
		}
		p.encodings = outer
	}
	p.shift(mark, token.start)
	return content
}

// literal reads a number or a word such as null.
func (p *parser) literal(key Key) bool {
	start, end := p.i, p.i
	for end < len(p.text) && (isBase64(p.text[end]) || p.text[end] == '-' || p.text[end] == '.') {
		end++
	}
	token := p.text[start:end]
	if !endsValue(p.text, end) {
		return false
	}
	switch token {
	case "null", "true", "false", "None", "True", "False", "NaN":
	default:
		if !isNumber(token) {
			return false
		}
		if end == len(p.text) {
			key.Key = key.CutShort()
		}
		mark := len(p.findings)
		p.number(token, key)
		for i := mark; i < len(p.findings); i++ {
			f := &p.findings[i]
			f.start, f.end, f.number = int32(start), int32(end), true
		}
	}
	p.i = end
	return true
}

func (w *walker) number(token string, key Key) {
	// A card that has been through a float may come back as 4.012888888881881e15.
	if len(token) > len("1.234567e10") && strings.ContainsAny(token, "eE") {
		if n, err := strconv.ParseFloat(token, 64); err == nil && n >= 1e9 && n < 1e19 {
			token = strconv.FormatFloat(n, 'f', -1, 64)
		}
	}
	if match, ok := w.keyed(token, key); ok {
		w.add(token, append(w.matches[:0], match))
	} else if w.quarry != detected || w.active != 0 || !w.scanner.Dismiss(token, key.Key) {
		w.add(token, w.search(token, key))
	}
}
