package observe

import (
	"slices"
	"strings"
	"unicode"
)

// unnamedTool stands for a tool whose spans do not name it.
const unnamedTool = "(unnamed tool)"

func orUnnamed(name string) string {
	if name == "" {
		return unnamedTool
	}
	return name
}

// plainName makes lookupOrder, lookup_order and lookup-order agree.
func plainName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// unprefixed lists the plain names left when a server's or namespace's prefix
// is taken off, as in mcp__shop__lookupOrder and shop.lookupOrder, longest first.
func unprefixed(name string) []string {
	var names []string
	for i, r := range name {
		if strings.ContainsRune("_-./:", r) {
			if rest := plainName(name[i:]); rest != "" {
				names = append(names, rest)
			}
		}
	}
	return slices.Compact(names)
}

func sameTool(a, b string) bool {
	return plainName(a) == plainName(b) || slices.Contains(unprefixed(a), plainName(b)) || slices.Contains(unprefixed(b), plainName(a))
}

// toolNames settles on one name for a tool that two instrumentations spell
// differently. Two names from one instrumentation are always two tools.
type toolNames map[string]spelling

type spelling struct {
	name, reporter string
	isSuffix       bool
}

func (known toolNames) resolve(name, reporter string) string {
	plain := plainName(name)
	if other, ok := known[plain]; ok && (other.reporter != reporter || other.name == name) {
		return other.name
	}
	for _, rest := range unprefixed(name) {
		other, ok := known[rest]
		if ok && other.reporter != reporter && !other.isSuffix {
			return other.name
		}
		if !ok {
			known[rest] = spelling{name, reporter, true}
		}
	}
	known[plain] = spelling{name: name, reporter: reporter}
	return name
}
