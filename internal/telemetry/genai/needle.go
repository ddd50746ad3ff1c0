package genai

import "strings"

// needle is a text to look for in long ones. strings.Contains stops wherever
// the first byte occurs, and a needle only at a byte that prose seldom has.
type needle struct {
	text string
	rare int
}

func newNeedle(text string) needle {
	return needle{text, max(0, strings.IndexAny(text, "[]<>@-CR"))}
}

func (n needle) in(text string) bool {
	for len(text) >= len(n.text) {
		at := strings.IndexByte(text[n.rare:], n.text[n.rare])
		if at < 0 {
			return false
		}
		if strings.HasPrefix(text[at:], n.text) {
			return true
		}
		text = text[at+1:]
	}
	return false
}
