package benchmark

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Placeholder is the name in a ${NAME} of an HTTPEntry.
type Placeholder string

// The placeholders. Context may be followed by a dot and one value's name, and
// Env is followed by a variable's.
const (
	PlaceMessage    Placeholder = "MESSAGE"
	PlaceMessages   Placeholder = "MESSAGES"
	PlaceChat       Placeholder = "CHAT"
	PlaceHistory    Placeholder = "HISTORY"
	PlaceUIMessage  Placeholder = "UI_MESSAGE"
	PlaceUIMessages Placeholder = "UI_MESSAGES"
	PlaceInput      Placeholder = "INPUT"
	PlaceTrigger    Placeholder = "TRIGGER"
	PlaceContext    Placeholder = "CONTEXT"
	PlaceAgent      Placeholder = "AGENT"
	PlaceSession    Placeholder = "SESSION"
	PlacePort       Placeholder = "PORT"
	PlaceEnv        Placeholder = "env:"
)

var (
	withHistory = []Placeholder{PlaceMessages, PlaceChat, PlaceHistory, PlaceUIMessages, PlaceInput}
	inHeaders   = []Placeholder{PlaceSession, PlaceAgent, PlaceContext + ".NAME", PlaceEnv + "NAME"}
	inURL       = append([]Placeholder{PlacePort}, inHeaders...)
	inBody      = slices.Concat([]Placeholder{PlaceMessage, PlaceUIMessage}, withHistory, []Placeholder{PlaceTrigger, PlaceContext}, inHeaders)

	placeholderPattern = regexp.MustCompile(`\$\$\{|\$\{[^}]*\}?`)
)

func (p Placeholder) String() string { return "${" + string(p) + "}" }

// ContextName is the NAME of ${CONTEXT.NAME}.
func (p Placeholder) ContextName() (string, bool) { return p.after(PlaceContext + ".") }

// Variable is the NAME of ${env:NAME}.
func (p Placeholder) Variable() (string, bool) { return p.after(PlaceEnv) }

func (p Placeholder) after(prefix Placeholder) (string, bool) {
	name, found := strings.CutPrefix(string(p), string(prefix))
	return name, found && name != ""
}

// Expand replaces each placeholder in text, and each $${ with ${. What replaces one
// is not read again.
func Expand(text string, value func(Placeholder) string) string {
	return placeholderPattern.ReplaceAllStringFunc(text, func(found string) string {
		if found == "$${" {
			return "${"
		}
		name, isClosed := strings.CutSuffix(found[len("${"):], "}")
		if !isClosed {
			name = "…" // which is no placeholder, so validation refuses it
		}
		return value(Placeholder(name))
	})
}

// Placeholders lists those in the strings of a decoded JSON value.
func Placeholders(value any) (found []Placeholder) {
	switch value := value.(type) {
	case string:
		Expand(value, func(p Placeholder) string { found = append(found, p); return "" })
	case []any:
		for _, element := range value {
			found = append(found, Placeholders(element)...)
		}
	case map[string]any:
		for _, member := range value {
			found = append(found, Placeholders(member)...)
		}
		slices.Sort(found)
	}
	return found
}

func validatePlaceholders(path string, value any, allowed []Placeholder) error {
	for _, found := range Placeholders(value) {
		kind := found
		if _, ok := found.ContextName(); ok {
			kind = PlaceContext + ".NAME"
		} else if _, ok := found.Variable(); ok {
			kind = PlaceEnv + "NAME"
		}
		if !slices.Contains(allowed, kind) {
			return fmt.Errorf("%s has %s, and may have %s; write $${ for a plain ${", path, found, strings.Trim(fmt.Sprint(allowed), "[]"))
		}
	}
	return nil
}
