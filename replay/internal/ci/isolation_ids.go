package ci

import (
	"crypto/sha256"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/world"
)

type digest [sha256.Size]byte

// shortestUnique is the length from which two equal ids are taken for one thing.
// Shorter ones are counters, and every table has a row 1.
const shortestUnique = 5

// sighting is an id, and the field that held it. The field is empty unless its
// name is plainly the code's own, since a key can be case text too.
type sighting struct {
	text  string
	field string
}

func (s sighting) id() digest { return sha256.Sum256([]byte(s.text)) }

func (s sighting) isUnique() bool { return len(s.text) >= shortestUnique }

var (
	word      = regexp.MustCompile(`[\pL\pN]+(?:[-_][\pL\pN]+)*`)
	dateStart = regexp.MustCompile(`^\d{4}-\d\d-\d\d(T|$)`)
	fieldName = regexp.MustCompile(`^[A-Za-z_-]{1,40}$`)
	idWords   = []string{"id", "ids", "uuid", "guid", "key", "keys", "ref", "reference", "slug", "handle"}
)

// idsIn finds the values of id fields, and what looks like an id in any other
// text or key.
func idsIn(raw []byte) (found []sighting) {
	add := func(text, field string) {
		if !fieldName.MatchString(field) {
			field = ""
		}
		found = append(found, sighting{text, field})
	}
	addWords := func(text string) {
		for _, candidate := range word.FindAllString(text, -1) {
			if looksLikeID(candidate) {
				add(candidate, "")
			}
		}
	}
	var walk func(value any, key string)
	walk = func(value any, key string) {
		value, _ = jsonvalue.Unwrap(value)
		switch value := value.(type) {
		case map[string]any:
			for name, member := range value {
				addWords(name)
				walk(member, name)
			}
		case []any:
			for _, item := range value {
				walk(item, key)
			}
		case json.Number:
			if namesID(key) {
				add(value.String(), key)
			}
		case string:
			if value != "" && namesID(key) {
				add(value, key)
			} else {
				addWords(value)
			}
		}
	}
	value, _ := jsonvalue.Parse(raw) // a call that failed has no result
	walk(value, "")
	return found
}

func namesID(key string) bool {
	words := world.Words(key)
	return len(words) > 0 && slices.Contains(idWords, words[len(words)-1])
}

// looksLikeID takes note-7 and 8f3a2c, and leaves words, amounts and dates.
func looksLikeID(text string) bool {
	const digits = "0123456789"
	return len(text) >= shortestUnique && strings.ContainsAny(text, digits) && strings.Trim(text, digits+"-") != "" && !dateStart.MatchString(text)
}
