package benchspan

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"unicode"
)

const (
	longestIdentifier = 200
	mostWords         = 6
)

// Identifier lets the name of a tool, agent or model through, and digests
// anything that reads as text: names end up in reports, and a model can put
// whatever it likes where a tool's name goes.
func Identifier(name string) string {
	isOdd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && !strings.ContainsRune("_-./:@ ", r)
	}
	if len(name) > longestIdentifier || strings.Count(name, " ") >= mostWords || strings.ContainsFunc(name, isOdd) {
		return "#" + ShortDigest(name)
	}
	return strings.Clone(name) // or it would pin the content that it was cut from
}

// ShortDigest stands for a text that only needs to be told from others.
func ShortDigest(text string) string {
	if text == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}
