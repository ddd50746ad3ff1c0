package redact

import (
	"strings"

	"github.com/benchcol/benchcol/internal/privacy/detect"
)

// Key is what the names above a value say about it. The zero value says nothing.
type Key struct {
	detect.Key
	rule uint8 // 1 + the index of a rule that names it, or 0
}

// Unnamed returns the key for a text that stands beside k's value, such as a member's name.
func (k Key) Unnamed() Key { return Key{Key: k.Key.Unnamed()} }

// IsNamed reports whether a detector or rule takes k's value for its name alone.
func (k Key) IsNamed() bool { return k.rule != 0 || k.IsSensitive() }

// Child returns the key of the member called name of a value whose key is parent.
func (w *walker) Child(parent Key, name string) Key {
	key := Key{w.scanner.Child(parent.Key, name), parent.rule}
	if w.active != 0 && key.rule == 0 && !key.IsEvidence() {
		for i := range w.active.all() {
			if w.rules[i].names(name) {
				key.rule = uint8(i + 1)
			}
		}
	}
	return key
}

// maxKeyInValue bounds a string that is read as the name of another.
const maxKeyInValue = 96

// AfterItem returns the key of what follows item in a list whose key is list:
// in a command line, "--password" names the next item.
func (w *walker) AfterItem(list Key, item string) Key {
	if strings.HasPrefix(item, "--") && len(item) <= maxKeyInValue && !strings.Contains(item, "=") {
		return w.Child(list, item)
	}
	return list
}

// Siblings is what the members of one object say about each other.
type Siblings struct {
	person bool // there is an e-mail address or the like, so a bare "name" is a person's
	pair   Key  // what {"name": "password"} says about "value"
}

// Note adds a member, with its value if that is a string.
func (w *walker) Note(siblings *Siblings, parent Key, name, value string) {
	w.note(siblings, w.Child(parent, name), name, value)
}

func (w *walker) note(siblings *Siblings, key Key, name, value string) {
	siblings.person = siblings.person || key.ShowsPerson()
	if (key.IsBareName() || name == "key") && value != "" && len(value) <= maxKeyInValue {
		siblings.pair = w.Child(key.Unnamed(), value)
	}
}

// Refine returns a member's key in the light of its siblings.
func (s Siblings) Refine(key Key) Key {
	switch {
	case key.IsValue() && key.rule == 0 && s.pair.IsNamed():
		return s.pair
	case key.IsBareName() && s.person:
		key.Key = key.OfPerson()
	}
	return key
}
