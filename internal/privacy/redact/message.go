package redact

import "github.com/benchcol/benchcol/internal/privacy/detect"

// A message is read as the reply to those before it. The walker knows no
// dialect: a message is any text under a key such as "content", and the order
// is that of the span's attributes and of the JSON inside them.

// ReplyTo returns the key of a message that follows these, the last of which is nearest.
func ReplyTo(earlier ...string) Key {
	var w walker
	w.detectors = true
	for _, text := range earlier {
		w.value(text, Key{Key: detect.MessageKey()})
	}
	return Key{Key: detect.MessageKey().After(w.dialogue)}
}

// holdsMessages reports whether a text under a message's key is JSON, and so no message itself.
func holdsMessages(text string) bool {
	first := skipSpace(text, 0)
	if first == len(text) {
		return true
	}
	next := byteAt(text, skipSpace(text, first+1))
	return startsDocument(text, first) && (text[first] == '"' || isQuote(next) || next == '{' || next == '[' || next == ']' || next == '}')
}

func (w *walker) message(text string, key Key) {
	before, mark := w.dialogue, len(w.findings)
	key.Key = key.After(before)
	w.scanner.StartMessage()
	w.text(text, key)
	for i := mark; i < len(w.findings); i++ {
		w.findings[i].said = true
	}
	if w.quarry == detected {
		w.dialogue = w.scanner.EndMessage(before, text)
	}
}
