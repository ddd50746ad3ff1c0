package observe

import (
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// unnamedTool stands for a tool whose spans do not name it.
const unnamedTool = "(unnamed tool)"

func orUnnamed(name string) string {
	if name == "" {
		return unnamedTool
	}
	return name
}

// unprefixed lists the plain names left when a server's or namespace's prefix
// is taken off, as in mcp__shop__lookupOrder and shop.lookupOrder, longest first.
func unprefixed(name string) []string {
	var names []string
	for i, r := range name {
		if strings.ContainsRune("_-./:", r) {
			if rest := genai.PlainName(name[i:]); rest != "" {
				names = append(names, rest)
			}
		}
	}
	return slices.Compact(names)
}

// SameTool reports whether two names differ only in spelling, or by a prefix.
func SameTool(a, b string) bool {
	return genai.PlainName(a) == genai.PlainName(b) || slices.Contains(unprefixed(a), genai.PlainName(b)) || slices.Contains(unprefixed(b), genai.PlainName(a))
}

// toolNames settles on one name for a tool that two instrumentations spell
// differently. Two names from one instrumentation are always two tools.
type toolNames map[string]spelling

type spelling struct {
	name, reporter string
	isSuffix       bool
}

func (known toolNames) resolve(name, reporter string) string {
	plain := genai.PlainName(name)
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
