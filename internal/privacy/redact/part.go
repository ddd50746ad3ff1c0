package redact

import "strings"

// part is an object in an outermost array, such as a message of a history. It is analysed and cached on its own.
type part struct {
	start, end int
	key        Key
	digest     digest      // zero until it is known
	longest    stringToken // which need not be read again, if it has been
	known      []piece     // an earlier analysis of the same text, if one is at hand
}

// minPartBytes is the size from which an object is worth a cache entry of its own.
const minPartBytes = 64

// lastHistory is the last text that had several parts. The next span's history
// usually begins with it, and comparing bytes is quicker than parsing them.
type lastHistory struct {
	text  string
	parts []part
	// repeats says that one of this batch's histories began with another.
	repeats bool
}

// splitOff passes over the object at p.i if it is to be a part.
func (p *parser) splitOff(key Key) bool {
	if !p.splitting || p.depth > 1 || byteAt(p.text, p.i) != '{' {
		return false
	}
	next := part{start: p.i, key: key}
	if n := len(p.parts); n < len(p.history.parts) && !p.replacing {
		if last := p.history.parts[n]; strings.HasPrefix(p.text[p.i:], p.history.text[last.start:last.end]) {
			next.end, next.digest, next.known = p.i+last.end-last.start, last.digest, last.known
			p.history.repeats = p.history.repeats || n == 0 && last.digest != digest{}
		}
	}
	if next.end == 0 {
		if next.end, next.longest = objectEnd(p.text, p.i); next.end < 0 {
			p.splitting = false // each object inside it would search to the end again
			return false
		}
		// A short message is a part too, since parts are read in their order.
		if object := p.text[p.i:next.end]; len(object) < minPartBytes && !strings.Contains(object, "content") && !strings.Contains(object, "text") {
			return false
		}
	}
	p.parts, p.i = append(p.parts, next), next.end
	return true
}
