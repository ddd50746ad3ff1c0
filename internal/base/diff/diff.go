// Package diff says where two values differ: by path in JSON, and by word in prose.
// It is for showing a difference to a person, and decides no verdict. Its cost grows
// in step with the values: where they have little in common, a change is wider than
// it need be.
package diff

import (
	"strings"

	"github.com/benchcol/benchcol/internal/base/prose"
)

// The bounds of what Changes returns.
const (
	maxChanges = 20
	// maxChanged and maxContext are in bytes.
	maxChanged = 400
	maxContext = 40
)

// Comparison is two values, laid out to be read side by side, and where they differ.
type Comparison struct {
	// Before and After are the values as given, but for JSON, which is indented and has its keys sorted.
	Before, After string
	IsJSON        bool
	// Edits are in the order of the text. Two values that are the same have none.
	Edits []Edit

	changes []Change
	whole   *prose.Phrases
}

// Edit is one difference, as a place in each text. One of the two may be empty.
type Edit struct {
	Path          string
	Before, After Range
}

// Range is a stretch of a text, in bytes.
type Range struct{ Start, End int }

// Of returns the stretch.
func (r Range) Of(text string) string { return text[r.Start:r.End] }

// Change is one difference, in a form that stands without the two values. Text that
// was cut short has an ellipsis there.
type Change struct {
	// Path is a place in JSON, such as items[1].quantity. It counts an array's items
	// as they are now, and a removed one as it was.
	Path string `json:"path,omitempty"`
	// Old and New are words of a text, or else JSON. Old is empty for what was
	// added, and New for what was removed.
	Old string `json:"old,omitempty"`
	New string `json:"new,omitempty"`
	// Lead and Trail are the words around a change in a text.
	Lead  string `json:"lead,omitempty"`
	Trail string `json:"trail,omitempty"`
}

// String spells the change on one line, as `git diff --word-diff` would.
func (c Change) String() string {
	around := func(open, text, end string) string {
		if text == "" {
			return ""
		}
		return open + text + end
	}
	line := around("", c.Path, ": ") + c.Lead + around("[-", c.Old, "-]") + around("{+", c.New, "+}") + c.Trail
	return lineBreaks.Replace(line)
}

var lineBreaks = strings.NewReplacer("\n", `\n`, "\r", `\r`, "\t", `\t`)

// Compare goes by structure if both values are JSON objects or arrays, and otherwise
// by words. The order of keys and the spelling of a number are no difference, also in
// JSON that a string holds. No edit or cut splits a word, a label in square brackets
// or a phrase of whole, which may be nil.
func Compare(before, after string, whole *prose.Phrases) *Comparison {
	c := &Comparison{Before: before, After: after, whole: whole}
	if a, b := parse(before), parse(after); a != nil && b != nil {
		w := &walk{Comparison: c}
		w.compare("", a, b, 0)
		c.Before, c.After, c.IsJSON = w.before.String(), w.after.String(), true
		return c
	}
	c.Edits = c.compareWords("", before, after)
	return c
}

// Changes lists the first 20 differences, in at most 1 KB each beside the path, and counts the rest.
func (c *Comparison) Changes() (first []Change, more int) {
	return c.changes, len(c.Edits) - len(c.changes)
}

// note spells a change out only if it is among the first.
func (c *Comparison) note(spell func() Change) {
	if len(c.changes) < maxChanges {
		c.changes = append(c.changes, spell())
	}
}
