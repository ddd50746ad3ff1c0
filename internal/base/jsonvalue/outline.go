package jsonvalue

import (
	"iter"
	"math"
	"sync"
)

// Outline is where each value of a JSON text starts and ends. One pass checks
// the text and finds them all, so that reading a nested value costs no other.
type Outline struct {
	text string
	// places has the values and member names in the order of the text.
	places []place
	// checkOnly keeps places empty.
	checkOnly bool
}

// place is text[start:end]. What it contains ends before places[next].
type place struct {
	start, end, next int32
	escaped          bool
}

// mostPooledPlaces keeps the pool from holding on to one huge text's memory.
const mostPooledPlaces = 1 << 16

var outlines = sync.Pool{New: func() any { return new(Outline) }}

// Valid reports whether text is one JSON value, as Lenient has it.
func Valid(text string) bool {
	return (&Outline{text: text, checkOnly: true}).scan()
}

// NewOutline returns nil unless text is Valid and under 2 GiB.
func NewOutline(text string) *Outline {
	o := outlines.Get().(*Outline)
	if o.text = text; len(text) > math.MaxInt32 || !o.scan() {
		o.Release()
		return nil
	}
	return o
}

// Release ends the use of the outline and its nodes. Texts taken from them stay good.
func (o *Outline) Release() {
	if cap(o.places) <= mostPooledPlaces {
		o.text, o.places = "", o.places[:0]
		outlines.Put(o)
	}
}

// Root returns the outermost value.
func (o *Outline) Root() Node { return Node{o, 0} }

// Node is a value or a member's name. The zero Node stands for one that is absent.
type Node struct {
	outline *Outline
	index   int32
}

// Raw returns the node as it is written.
func (n Node) Raw() string {
	if n.outline == nil {
		return ""
	}
	p := n.outline.places[n.index]
	return n.outline.text[p.start:p.end]
}

// Kind returns the node's first byte, or 0 if it is absent.
func (n Node) Kind() byte {
	if n.outline == nil {
		return 0
	}
	return n.outline.text[n.outline.places[n.index].start]
}

// Str returns a string's content, and "" for any other node. Half of a
// surrogate pair becomes U+FFFD, and bytes that are not UTF-8 stay.
func (n Node) Str() string {
	if n.Kind() != '"' {
		return ""
	}
	p := n.outline.places[n.index]
	content := n.outline.text[p.start+1 : p.end-1]
	if p.escaped {
		return unescape(content)
	}
	return content
}

// Items yields an array's elements, and nothing for any other node.
func (n Node) Items() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		if n.Kind() != '[' {
			return
		}
		places := n.outline.places
		for i := n.index + 1; i < places[n.index].next && yield(Node{n.outline, i}); {
			i = places[i].next
		}
	}
}

// Members yields an object's names and values, and nothing for any other node.
func (n Node) Members() iter.Seq2[Node, Node] {
	return func(yield func(name, value Node) bool) {
		if n.Kind() != '{' {
			return
		}
		places := n.outline.places
		for i := n.index + 1; i < places[n.index].next && yield(Node{n.outline, i}, Node{n.outline, i + 1}); {
			i = places[i+1].next
		}
	}
}
